//! Results that are kept apart from the table, matched to its rows.
//!
//! The file is a log: a row of the table may have several entries, and they count from the top.

use crate::matching::{InputNames, Keys};
use crate::table::{self, Column, NoteKind, Place, Remedy, Sheet, Spelling, Target, quoted};
use crate::{Error, Options, Outcome};
use fewlabel_engine::Results;

/// The optional column that says how an entry relates to what is known already.
pub(crate) const ENTERED_AS: &str = "entered_as";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EnteredAs {
    Unsaid,
    /// One more measurement.
    Repeat,
    /// It takes the place of all before it.
    Correction,
}

pub(crate) struct Labels<'a> {
    pub(crate) sheet: &'a Sheet,
    /// For each row here, its row in the table, unless that is gone.
    pub(crate) rows: Vec<Option<usize>>,
    pub(crate) entered_as: Vec<EnteredAs>,
    pub(crate) keys: Keys,
}

impl<'a> Labels<'a> {
    pub(crate) fn match_up(
        sheet: &'a Sheet,
        table: &Sheet,
        inputs: InputNames<'_>,
        options: &Options,
    ) -> Result<Self, Error> {
        let keys = Keys::of(sheet, table, inputs, options)?;
        let key_columns = if let Keys::Inputs(names) = &keys { names.len() } else { 1 };
        let labels = Self {
            sheet,
            rows: keys.rows(sheet, table, options)?,
            entered_as: entered_as(sheet)?,
            keys,
        };
        // Under a misspelt header, results would be left out without a word.
        if sheet.columns().len() > key_columns
            && !options.new_target
            && options.targets.iter().all(|name| labels.column(name).is_none())
        {
            let remedy = Remedy::option("say that the file holds other targets only", "new_target");
            let found = options.targets.first().map(|name| sheet.find(name, "")).transpose();
            found.map_err(|error| error.advise("correct its header").remedy(remedy))?;
        }
        Ok(labels)
    }

    pub(crate) fn column(&self, name: &str) -> Option<&'a Column> {
        self.sheet.position(name).map(|position| &self.sheet.columns()[position])
    }

    /// The numbers of the target `name`, if the file has it.
    pub(crate) fn target(&self, name: &str, spelling: &Spelling) -> Result<Option<Target>, Error> {
        let read = |column: &Column| {
            let as_told = || Target::read_outcomes(self.sheet, name, spelling);
            // The file may have been written with decimal points, whatever the table has.
            let mut unprompted = spelling.clone();
            unprompted.decimal = None;
            let has_commas = column.values().any(|value| value.trimmed().contains(','));
            if has_commas {
                as_told()
            } else {
                Target::read_outcomes(self.sheet, name, &unprompted).or_else(|_| as_told())
            }
        };
        Ok(self.column(name).map(read).transpose()?)
    }

    /// Adds the results that are `here` for the target `name` to those of `table`.
    pub(crate) fn merge_into(
        &self,
        results: &mut Results,
        unit: &mut String,
        name: &str,
        table: &Sheet,
        here: &Target,
    ) -> Result<(), Error> {
        if unit.is_empty() {
            *unit = here.unit().into();
        } else if !here.unit().is_empty() && here.unit() != unit {
            let problem = format!(
                "{} is in {} here and in {unit} in {}",
                quoted(name),
                here.unit(),
                table.name()
            );
            return Err(table::Error::at(
                Place::file(self.sheet.name()),
                NoteKind::Conflict,
                problem,
            )
            .advise("write both alike")
            .into());
        }
        let mut in_table = results.clone();
        for (entry, outcome) in here.results().known() {
            let Some(row) = self.rows[entry] else { continue };
            let known = results.get(row);
            let copied = in_table.get(row);
            match self.entered_as[entry] {
                EnteredAs::Correction => {
                    in_table.set(row, Outcome::Open);
                    results.set(row, outcome.clone());
                }
                EnteredAs::Unsaid if copied.is_measured() && copied.includes(outcome) => {}
                EnteredAs::Unsaid if copied.is_measured() => {
                    return Err(self
                        .conflict(entry, name, table)
                        .remedy(Remedy::by_hand(format!(
                            "write repeat or correction beside it, in a column {ENTERED_AS}"
                        )))
                        .into());
                }
                _ if outcome.is_measured() => results.set(row, known.repeated(outcome)),
                _ if stage(outcome) > stage(known) => results.set(row, outcome.clone()),
                _ => {}
            }
        }
        Ok(())
    }

    /// The error for a cell that the table holds too, with another value.
    pub(crate) fn conflict(&self, entry: usize, name: &str, table: &Sheet) -> table::Error {
        let position = |sheet: &Sheet| sheet.position(name).unwrap_or(0);
        let row = self.rows[entry].unwrap_or(0);
        let there = quoted(table.columns()[position(table)].get(row));
        let problem =
            format!("differs from {there} in {}, row {}", table.name(), table.row_number(row));
        self.sheet
            .at_cell(entry, position(self.sheet), NoteKind::Conflict, problem)
            .advise("delete the wrong one")
    }
}

/// Of two states of one cell, the later one in a measurement's life holds.
fn stage(outcome: &Outcome) -> usize {
    match outcome {
        Outcome::Open => 0,
        Outcome::Pending => 1,
        Outcome::Skipped => 2,
        Outcome::Measured(_) | Outcome::Labelled(_) => 4,
        _ => 3,
    }
}

fn entered_as(sheet: &Sheet) -> Result<Vec<EnteredAs>, table::Error> {
    let Some(column) = sheet.position(ENTERED_AS) else {
        return Ok(vec![EnteredAs::Unsaid; sheet.rows()]);
    };
    let read =
        |(row, value): (usize, table::Value<'_>)| match value.trimmed().to_lowercase().as_str() {
            "" => Ok(EnteredAs::Unsaid),
            "repeat" => Ok(EnteredAs::Repeat),
            "correction" => Ok(EnteredAs::Correction),
            _ => Err(sheet
                .cell_error(row, column, "is not a kind of entry")
                .advise("write repeat, correction or nothing")),
        };
    sheet.columns()[column].values().enumerate().map(read).collect()
}
