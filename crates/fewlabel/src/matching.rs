//! Finds the table's row for each entry of a labels file: by its ID, or by its inputs.

use crate::Options;
use crate::table::{
    Column, Decimal, Error, Inputs, NoteKind, Place, Remedy, Sheet, Value, folded, listed,
    parse_number, quoted,
};
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// The nearest row to an entry that matches none is looked for among so many.
const MOST_COMPARED_ROWS: usize = 50_000;

/// The columns by which entries name their rows.
pub(crate) enum Keys {
    Id(String),
    Inputs(Vec<String>),
}

/// What is known of the table's inputs.
#[derive(Clone, Copy)]
pub(crate) enum InputNames<'a> {
    Unread,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Read(&'a [String]),
    Ranged(&'a [String]),
}

impl Keys {
    pub(crate) fn of(
        labels: &Sheet,
        table: &Sheet,
        inputs: InputNames<'_>,
        options: &Options,
    ) -> Result<Self, Error> {
        let is_in_labels = |name: &str| labels.position(name).is_some();
        let id = options.roles.id.as_ref().filter(|id| is_in_labels(id));
        match (inputs, id) {
            (InputNames::Ranged(names), _)
                if labels.rows() == 0 || names.iter().all(|name| is_in_labels(name)) =>
            {
                return Ok(Self::Inputs(names.to_vec()));
            }
            (_, Some(id)) => return Ok(Self::Id(id.clone())),
            _ => {}
        }
        let shared = shared_columns(labels, table, options);
        let inputs = match inputs {
            InputNames::Read(names) | InputNames::Ranged(names) => names.to_vec(),
            InputNames::Unread => guess_inputs(table, options),
        };
        let names = Vec::from_iter(shared.iter().filter(|name| inputs.contains(name)).cloned());
        // A file's vectors tell rows apart that no input in the table does.
        let names = if options.embeddings.is_some() || inputs.is_empty() { shared } else { names };
        match &options.roles.id {
            _ if !names.is_empty() => Ok(Self::Inputs(names)),
            Some(id) => labels
                .find(id, "A labels file has the ID column and then the targets.")
                .map(|_| Self::Id(id.clone())),
            None if labels.columns().is_empty() => Ok(Self::Inputs(names)),
            None => {
                let error = Error::at(
                    Place::file(labels.name()),
                    NoteKind::Missing,
                    "labels are matched to rows by their ID or by their inputs",
                );
                Err(error
                    .remedy(Remedy::option("name the ID's column", "id"))
                    .advise("give the file the inputs' columns"))
            }
        }
    }

    /// For each entry, its row in `table`. It is an error if there is none, unless the options allow that.
    pub(crate) fn rows(
        &self,
        labels: &Sheet,
        table: &Sheet,
        options: &Options,
    ) -> Result<Vec<Option<usize>>, Error> {
        let names = match self {
            Self::Id(id) => return rows_by_id(labels, table, id, options),
            Self::Inputs(_) if labels.rows() == 0 => return Ok(Vec::new()),
            Self::Inputs(names) => names,
        };
        // An entry that was copied whole finds its own row among those of equal inputs.
        let mut rows =
            first_matches(labels, table, &shared_columns(labels, table, options), |_, value| {
                value.trimmed()
            })?;
        if rows.contains(&None) {
            let by_inputs = first_matches(labels, table, names, |sheet, value| {
                key(sheet, value, options).into()
            })?;
            rows.iter_mut().zip(by_inputs).for_each(|(row, other)| *row = row.or(other));
        }
        match rows.iter().position(Option::is_none) {
            Some(entry) if !options.allows_unplaced => {
                Err(no_such_row(labels, entry, table, names, options)?)
            }
            _ => Ok(rows),
        }
    }

    /// Gives `table` a row for each set of inputs that only `labels` has.
    pub(crate) fn add_new_rows(
        &self,
        labels: &Sheet,
        table: &mut Sheet,
        options: &Options,
    ) -> Result<(), Error> {
        let Self::Inputs(names) = self else { return Ok(()) };
        if labels.rows() == 0 {
            return Ok(());
        }
        let mut known = HashSet::<Vec<String>>::from_iter(keys_of(table, names, options)?);
        for (entry, key) in keys_of(labels, names, options)?.into_iter().enumerate() {
            if known.insert(key.clone()) {
                let is_target = |name: &str| {
                    options.targets.iter().any(|target| folded(target) == folded(name))
                };
                let cell = |name: &str| {
                    labels
                        .position(name)
                        .filter(|_| !is_target(name))
                        .map_or(Value::EMPTY, |column| labels.columns()[column].get(entry))
                };
                // The two files may have different decimal marks.
                let number = |name: &str| {
                    key[names.iter().position(|own| folded(own) == folded(name))?]
                        .parse()
                        .ok()
                        .filter(|number: &f64| number.is_finite())
                };
                table.push_row(|name| number(name).map_or(cell(name), Value::Number));
            }
        }
        Ok(())
    }

    /// An error unless the entries name every one of the campaign's `inputs`.
    pub(crate) fn check_covers(
        &self,
        labels: &Sheet,
        table: &Sheet,
        inputs: &Inputs,
    ) -> Result<(), Error> {
        let is_by_inputs = matches!(self, Self::Inputs(_)) && labels.rows() > 0;
        for input in inputs
            .all()
            .iter()
            .filter(|input| is_by_inputs && input.position() < table.columns().len())
        {
            let found = labels
                .find(input.column_name(), "An entry with no ID needs all of its row's inputs.");
            found.map_err(|error| {
                error.advise("add it").remedy(Remedy::option("name an ID", "id"))
            })?;
        }
        Ok(())
    }
}

/// Without the results, some columns that they would rule out still count as inputs here. None, if the
/// table cannot be read so.
fn guess_inputs(table: &Sheet, options: &Options) -> Vec<String> {
    let targets = Vec::from_iter(options.targets.iter().map(String::as_str));
    let Ok(inputs) = Inputs::read(table, &targets, &[], &options.roles, &options.spelling) else {
        return Vec::new();
    };
    let texts =
        options.text.iter().filter_map(|name| Some(table.columns()[table.position(name)?].name()));
    inputs.all().iter().map(|input| input.column_name()).chain(texts).map(String::from).collect()
}

/// The table's columns that `labels` has too, and that are no targets.
fn shared_columns(labels: &Sheet, table: &Sheet, options: &Options) -> Vec<String> {
    let is_shared = |name: &&str| {
        labels.position(name).is_some()
            && options.targets.iter().all(|target| folded(target) != folded(name))
    };
    table.columns().iter().map(|column| column.name()).filter(is_shared).map(String::from).collect()
}

/// For each entry, the first row that has the same keys in the columns `names`. Identical rows are
/// repeats of each other anyway.
fn first_matches<'a>(
    labels: &'a Sheet,
    table: &'a Sheet,
    names: &[String],
    key: impl Fn(&Sheet, Value<'a>) -> Cow<'a, str>,
) -> Result<Vec<Option<usize>>, Error> {
    let columns = |sheet: &'a Sheet| {
        names
            .iter()
            .map(|name| Ok(&sheet.columns()[sheet.find(name, "")?]))
            .collect::<Result<Vec<_>, Error>>()
    };
    let (own, theirs) = (columns(labels)?, columns(table)?);
    // Each column rules out most of the rows that are left, so a large table is hardly read.
    let mut candidates = Vec::from_iter(0..table.rows());
    for (own, theirs) in own.iter().zip(&theirs) {
        let wanted = HashSet::<_>::from_iter(own.values().map(|value| key(labels, value)));
        candidates.retain(|&row| wanted.contains(&key(table, theirs.get(row))));
    }
    let keys = |sheet, columns: &[&'a Column], row: usize| {
        Vec::from_iter(columns.iter().map(|column| key(sheet, column.get(row))))
    };
    let mut found = HashMap::<_, Option<usize>>::from_iter(
        (0..labels.rows()).map(|entry| (keys(labels, &own, entry), None)),
    );
    for row in candidates {
        found.entry(keys(table, &theirs, row)).and_modify(|first| *first = first.or(Some(row)));
    }
    Ok((0..labels.rows()).map(|entry| found[&keys(labels, &own, entry)]).collect())
}

fn no_such_row(
    labels: &Sheet,
    entry: usize,
    table: &Sheet,
    names: &[String],
    options: &Options,
) -> Result<Error, Error> {
    let own = keys_of(&labels.select(&[entry]), names, options)?.remove(0);
    let rows = keys_of(
        &table.select(&Vec::from_iter(0..table.rows().min(MOST_COMPARED_ROWS))),
        names,
        options,
    )?;
    let nearest = (0..rows.len())
        .min_by(|&a, &b| distance(&own, &rows[a]).total_cmp(&distance(&own, &rows[b])));
    let offer = nearest.map_or(String::new(), |row| {
        let differing = (0..names.len())
            .filter(|&j| rows[row][j] != own[j])
            .map(|j| format!("{} is {}", quoted(&names[j]), rows[row][j]));
        format!(". The nearest is row {}, where {}", table.row_number(row), listed(differing))
    });
    let place = Place::file(labels.name()).row(labels.row_number(entry));
    Ok(Error::at(
        place,
        NoteKind::Missing,
        format!("no row of {} has these inputs{offer}", table.name()),
    )
    .advise("correct the entry")
    .advise("delete it"))
}

fn rows_by_id(
    labels: &Sheet,
    table: &Sheet,
    id: &str,
    options: &Options,
) -> Result<Vec<Option<usize>>, Error> {
    let in_table = table.rows_by_id(table.id_column(id)?)?;
    let column = labels.id_column(id)?;
    let row = |entry: usize| in_table.get(&labels.columns()[column].get(entry).trimmed()).copied();
    let unknown = Vec::from_iter(
        (0..labels.rows()).filter(|&entry| row(entry).is_none() && !options.allows_unplaced),
    );
    Error::of_cells(&unknown, |&entry| {
        labels
            .cell_error(entry, column, format!("is not an ID in {}", table.name()))
            .advise("correct it")
            .advise("delete the row")
    })?;
    Ok((0..labels.rows()).map(row).collect())
}

/// As the user said, or else as the separator suggests.
pub(crate) fn has_decimal_commas(sheet: &Sheet, options: &Options) -> bool {
    let has_semicolons = sheet.dialect().is_some_and(|dialect| dialect.delimiter() == ';');
    options.spelling.decimal.map_or(has_semicolons, |decimal| decimal == Decimal::Comma)
}

/// A cell of `sheet`, spelt so that equal values are equal texts.
fn key(sheet: &Sheet, value: Value<'_>, options: &Options) -> String {
    let text = value.trimmed();
    let with_comma =
        has_decimal_commas(sheet, options).then(|| text.replace(',', ".").parse().ok()).flatten();
    match with_comma
        .or_else(|| parse_number(&text).filter(|_| text.ends_with(|c: char| c.is_ascii_digit())))
    {
        Some(number) => Value::Number(crate::wording::tidy(number) + 0.0).to_string(),
        None if options.spelling.keep_case || crate::table::is_substance(&text) => text.into(),
        None => folded(&text),
    }
}

/// Each row's keys in the columns `names`.
fn keys_of(sheet: &Sheet, names: &[String], options: &Options) -> Result<Vec<Vec<String>>, Error> {
    let columns: Vec<usize> =
        names.iter().map(|name| sheet.find(name, "")).collect::<Result<_, _>>()?;
    Ok((0..sheet.rows())
        .map(|row| {
            columns
                .iter()
                .map(|&column| key(sheet, sheet.columns()[column].get(row), options))
                .collect()
        })
        .collect())
}

/// The cells that differ, with near numbers counting for less.
fn distance(a: &[String], b: &[String]) -> f64 {
    let of_cells = |(a, b): (&String, &String)| match (a.parse::<f64>(), b.parse::<f64>()) {
        _ if a == b => 0.0,
        (Ok(a), Ok(b)) => 0.5 + (a - b).abs() / (a.abs() + b.abs()) / 2.0,
        _ => 1.0,
    };
    a.iter().zip(b).map(of_cells).sum()
}
