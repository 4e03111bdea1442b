//! Finds the table's row for each entry of a labels file: by its ID, or by its inputs.

use crate::Options;
use crate::table::{
    Decimal, Error, Inputs, NoteKind, Place, Remedy, Sheet, Value, folded, listed, parse_number,
    quoted,
};
use std::collections::HashMap;

/// The columns by which entries name their rows.
pub(crate) enum Keys {
    Id(String),
    Inputs(Vec<String>),
}

impl Keys {
    /// `ranged` are the inputs under ranges.
    pub(crate) fn of(
        labels: &Sheet,
        table: &Sheet,
        ranged: Option<&[String]>,
        options: &Options,
    ) -> Result<Self, Error> {
        let is_in_labels = |name: &str| labels.position(name).is_some();
        let id = options.roles.id.as_ref().filter(|id| is_in_labels(id));
        match (ranged, id) {
            (Some(names), _)
                if labels.rows() == 0 || names.iter().all(|name| is_in_labels(name)) =>
            {
                return Ok(Self::Inputs(names.to_vec()));
            }
            (_, Some(id)) => return Ok(Self::Id(id.clone())),
            _ => {}
        }
        // Without the results, some columns that they would rule out still count as inputs here.
        let targets = Vec::from_iter(options.targets.iter().map(String::as_str));
        let inputs = Inputs::read(table, &targets, &[], &options.roles, &options.spelling);
        let is_input = |name: &str| {
            inputs.as_ref().map_or(!targets.contains(&name), |inputs| {
                inputs.all().iter().any(|input| input.name() == name)
            })
        };
        let names = Vec::from_iter(
            table
                .columns()
                .iter()
                .map(|column| column.name())
                .filter(|name| is_input(name) && is_in_labels(name))
                .map(String::from),
        );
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

    /// For each entry, its row in `table`.
    pub(crate) fn rows(
        &self,
        labels: &Sheet,
        table: &Sheet,
        options: &Options,
    ) -> Result<Vec<usize>, Error> {
        if labels.rows() == 0 && matches!(self, Self::Inputs(_)) {
            return Ok(Vec::new());
        }
        let names = match self {
            Self::Id(id) => return rows_by_id(labels, table, id),
            Self::Inputs(names) => names,
        };
        let rows = keys_of(table, names, options)?;
        // Of identical rows the first gets the results. They are repeats of each other anyway.
        let known = HashMap::<&Vec<String>, usize>::from_iter(
            rows.iter().enumerate().map(|(row, key)| (key, row)).rev(),
        );
        let row = |(entry, key): (usize, Vec<String>)| {
            known.get(&key).copied().ok_or_else(|| {
                let nearest = (0..rows.len())
                    .min_by(|&a, &b| distance(&key, &rows[a]).total_cmp(&distance(&key, &rows[b])));
                let offer = nearest.map_or(String::new(), |row| {
                    let differing = (0..names.len())
                        .filter(|&j| rows[row][j] != key[j])
                        .map(|j| format!("{} is {}", quoted(&names[j]), rows[row][j]));
                    format!(
                        ". The nearest is row {}, where {}",
                        table.row_number(row),
                        listed(differing)
                    )
                });
                let place = Place::file(labels.name()).row(labels.row_number(entry));
                Error::at(
                    place,
                    NoteKind::Missing,
                    format!("no row of {} has these inputs{offer}", table.name()),
                )
                .advise("correct the entry")
                .advise("delete it")
            })
        };
        keys_of(labels, names, options)?.into_iter().enumerate().map(row).collect()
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
        let mut known =
            std::collections::HashSet::<Vec<String>>::from_iter(keys_of(table, names, options)?);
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
    pub(crate) fn check_covers(&self, labels: &Sheet, inputs: &Inputs) -> Result<(), Error> {
        let is_by_inputs = matches!(self, Self::Inputs(_)) && labels.rows() > 0;
        for input in inputs.all().iter().filter(|_| is_by_inputs) {
            let found = labels
                .find(input.column_name(), "An entry with no ID needs all of its row's inputs.");
            found.map_err(|error| {
                error.advise("add it").remedy(Remedy::option("name an ID", "id"))
            })?;
        }
        Ok(())
    }
}

fn rows_by_id(labels: &Sheet, table: &Sheet, id: &str) -> Result<Vec<usize>, Error> {
    let in_table = table.rows_by_id(table.id_column(id)?)?;
    let column = labels.id_column(id)?;
    let row = |entry: usize| in_table.get(&labels.columns()[column].get(entry).trimmed()).copied();
    let unknown = Vec::from_iter((0..labels.rows()).filter(|&entry| row(entry).is_none()));
    Error::of_cells(&unknown, |&entry| {
        labels
            .cell_error(entry, column, format!("is not an ID in {}", table.name()))
            .advise("correct it")
            .advise("delete the row")
    })?;
    Ok((0..labels.rows()).filter_map(row).collect())
}

/// Each row's cells in the columns `names`, spelt so that equal values are equal texts.
fn keys_of(sheet: &Sheet, names: &[String], options: &Options) -> Result<Vec<Vec<String>>, Error> {
    let has_decimal_commas = options.spelling.decimal == Some(Decimal::Comma)
        || sheet.dialect().is_some_and(|dialect| dialect.delimiter() == ';');
    let key = |value: Value<'_>| {
        let text = value.trimmed();
        let number =
            text.replace(',', ".").parse().ok().filter(|_| has_decimal_commas).or_else(|| {
                parse_number(&text).filter(|_| text.ends_with(|c: char| c.is_ascii_digit()))
            });
        let word = || {
            if options.spelling.keep_case || crate::table::is_substance(&text) {
                text.to_string()
            } else {
                folded(&text)
            }
        };
        number.map_or_else(word, |number: f64| {
            Value::Number(crate::wording::tidy(number) + 0.0).to_string()
        })
    };
    let columns: Vec<usize> =
        names.iter().map(|name| sheet.find(name, "")).collect::<Result<_, _>>()?;
    Ok((0..sheet.rows())
        .map(|row| columns.iter().map(|&column| key(sheet.columns()[column].get(row))).collect())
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
