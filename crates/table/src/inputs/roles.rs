//! What the user says about the columns.

use crate::text::quoted;
use crate::{Error, NoteKind, Place, Remedy, Sheet};
use glob::{MatchOptions, Pattern};

/// What columns are for. Lists take names, globs and ranges `FIRST..LAST`, also with commas between.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Roles {
    /// The column that names each row.
    #[arg(long, value_name = "COL", help_heading = "Columns")]
    pub id: Option<String>,
    /// A column that is not an input; may be repeated.
    #[arg(long, value_name = "COL", help_heading = "Columns")]
    pub ignore: Vec<String>,
    /// An input whose numbers are categories; may be repeated.
    #[arg(long, value_name = "COL", help_heading = "Columns")]
    pub categorical: Vec<String>,
    /// An input whose cells are quantities, though they look like codes; may be repeated.
    #[arg(long, value_name = "COL", help_heading = "Columns")]
    pub numeric: Vec<String>,
    /// The inputs, in place of every guess: names, globs or FIRST..LAST.
    #[arg(long, value_name = "COLS", help_heading = "Columns")]
    pub inputs: Vec<String>,
    /// The columns of a spectrum, as FIRST..LAST, or none; may be repeated.
    #[arg(long, value_name = "COLS", help_heading = "Columns")]
    pub spectrum: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Target,
    LeftOut(&'static str),
    Input(Told),
}

/// What the user has said of an input.
#[derive(Clone, Copy)]
pub(super) struct Told {
    pub(super) categorical: bool,
    pub(super) numeric: bool,
    pub(super) named: bool,
}

impl Roles {
    pub(super) fn assign(&self, sheet: &Sheet, targets: &[&str]) -> Result<Vec<Role>, Error> {
        let marked = |list: &[String], option: &str| {
            let mut marks = vec![false; sheet.columns.len()];
            for entry in list {
                select(sheet, entry)
                    .map_err(|error| error.remedy(Remedy::option("name another", option)))?
                    .into_iter()
                    .for_each(|column| marks[column] = true);
            }
            Ok::<_, Error>(marks)
        };
        let ignored = marked(&self.ignore, "ignore")?;
        let categorical = marked(&self.categorical, "categorical")?;
        let numeric = marked(&self.numeric, "numeric")?;
        let named = marked(&self.inputs, "inputs")?;
        let id = self.id.as_ref().map(|name| sheet.id_column(name)).transpose()?;
        let targets = Vec::from_iter(targets.iter().filter_map(|name| sheet.position(name)));
        if let Some(both) = id.filter(|id| targets.contains(id)) {
            return Err(Error::at(
                sheet.column_place(both),
                NoteKind::Conflict,
                "it cannot be both the ID and a target",
            )
            .remedy(Remedy::option("name another ID", "id")));
        }
        let role = |column: usize| match column {
            _ if targets.contains(&column) => Role::Target,
            _ if id == Some(column) => Role::LeftOut("the ID"),
            _ if ignored[column] => Role::LeftOut("--ignore"),
            _ if !self.inputs.is_empty() && !named[column] => Role::LeftOut("not in --inputs"),
            _ => Role::Input(Told {
                categorical: categorical[column],
                numeric: numeric[column],
                named: named[column] || categorical[column] || numeric[column],
            }),
        };
        Ok((0..sheet.columns.len()).map(role).collect())
    }
}

/// A name comes first, since it may itself hold a comma, dots or brackets.
pub(super) fn select(sheet: &Sheet, entry: &str) -> Result<Vec<usize>, Error> {
    if let Some(column) = sheet.position(entry) {
        Ok(vec![column])
    } else if entry.contains(',') {
        Ok(entry
            .split(',')
            .map(|part| select(sheet, part))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    } else if let Some((first, last)) = entry.split_once("..") {
        let (first, last) = (sheet.find(first, "")?, sheet.find(last, "")?);
        Ok((first.min(last)..=first.max(last)).collect())
    } else if let Some(pattern) =
        Pattern::new(entry.trim()).ok().filter(|_| entry.contains(['*', '?']))
    {
        let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
        let found = Vec::from_iter(
            (0..sheet.columns.len())
                .filter(|&column| pattern.matches_with(sheet.columns[column].name(), options)),
        );
        if found.is_empty() {
            Err(Error::at(
                Place::file(sheet.name()),
                NoteKind::Missing,
                format!("no column matches {}", quoted(entry)),
            ))
        } else {
            Ok(found)
        }
    } else {
        Ok(vec![sheet.find(entry, "")?])
    }
}
