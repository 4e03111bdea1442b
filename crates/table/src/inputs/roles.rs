//! What the user says about the columns.

use crate::error::quoted;
use crate::{Error, Sheet};
use glob::{MatchOptions, Pattern};

/// What columns are for. Lists take names, globs and ranges `FIRST..LAST`, also with commas between.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Roles {
    /// The column that names each row.
    pub id: Option<String>,
    /// Columns that are not inputs.
    pub ignore: Vec<String>,
    /// Inputs whose values are categories, even if they are numbers.
    pub categorical: Vec<String>,
    /// If there are any, the inputs are these columns and no others.
    pub inputs: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Target,
    LeftOut(&'static str),
    Input { categorical: bool, named: bool },
}

impl Roles {
    pub(super) fn assign(&self, sheet: &Sheet, targets: &[&str]) -> Result<Vec<Role>, Error> {
        let marked = |list: &[String], option: &str| {
            let mut marks = vec![false; sheet.columns.len()];
            for entry in list {
                select(sheet, entry, &format!("Check {option}."))?
                    .into_iter()
                    .for_each(|column| marks[column] = true);
            }
            Ok::<_, Error>(marks)
        };
        let (ignored, categorical, named) = (
            marked(&self.ignore, "--ignore")?,
            marked(&self.categorical, "--categorical")?,
            marked(&self.inputs, "--inputs")?,
        );
        let id = self.id.as_ref().map(|name| sheet.find(name, "Check --id.")).transpose()?;
        let targets = Vec::from_iter(targets.iter().filter_map(|name| sheet.position(name)));
        if let Some(both) = id.filter(|id| targets.contains(id)) {
            return Err(sheet.column_error(both, "it cannot be both the --id and a --target"));
        }
        let role = |column: usize| match column {
            _ if targets.contains(&column) => Role::Target,
            _ if id == Some(column) => Role::LeftOut("the ID"),
            _ if ignored[column] => Role::LeftOut("--ignore"),
            _ if !self.inputs.is_empty() && !named[column] => Role::LeftOut("not in --inputs"),
            _ => Role::Input {
                categorical: categorical[column],
                named: named[column] || categorical[column],
            },
        };
        Ok((0..sheet.columns.len()).map(role).collect())
    }
}

/// A name comes first, since it may itself hold a comma, dots or brackets.
fn select(sheet: &Sheet, entry: &str, advice: &str) -> Result<Vec<usize>, Error> {
    if let Some(column) = sheet.position(entry) {
        Ok(vec![column])
    } else if entry.contains(',') {
        Ok(entry
            .split(',')
            .map(|part| select(sheet, part, advice))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    } else if let Some((first, last)) = entry.split_once("..") {
        let (first, last) = (sheet.find(first, advice)?, sheet.find(last, advice)?);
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
            Err(Error::new(sheet.name(), format!("no column matches {}. {advice}", quoted(entry))))
        } else {
            Ok(found)
        }
    } else {
        Ok(vec![sheet.find(entry, advice)?])
    }
}
