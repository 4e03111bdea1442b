//! A value and an interval for every row.

use crate::campaign::{TargetColumn, row_numbers};
use crate::sample::Sample;
use crate::table::{Column, Inputs, Listing, Sheet, Value};
use crate::wording::TO_CONFIRM;
use crate::{Campaign, Cell, Error, Level};

/// Rows are encoded this many numbers at a time, so that memory does not grow with the table.
const CHUNK_NUMBERS: usize = 1 << 21;

impl Campaign {
    /// `row`, the table's own columns, then `_predicted`, `_low` and `_high` for each target.
    /// A measured row gets its own value.
    pub fn predict(&self, level: Level) -> Result<Listing<'_>, Error> {
        let rows = Vec::from_iter(0..self.sheet.rows());
        let (columns, notes) =
            self.predictions(&self.inputs, &rows, level, |target, row| target.cells[row])?;
        let before = vec![row_numbers(&self.sheet, &rows)];
        Ok(self.listing(rows, before, columns).with_notes(notes))
    }

    /// The same for the rows of another sheet, whose columns are matched by name.
    pub fn predict_on<'a>(&self, other: &'a Sheet, level: Level) -> Result<Listing<'a>, Error> {
        let (inputs, rows) = (
            self.inputs.read_from(other, &self.options.spelling)?,
            Vec::from_iter(0..other.rows()),
        );
        let (columns, notes) = self.predictions(&inputs, &rows, level, |_, _| Cell::Open)?;
        let before = vec![row_numbers(other, &rows)];
        let listing = Listing::around(other, rows, before, columns).with_numbers(&inputs, []);
        Ok(listing.with_notes(self.inputs.notes().chain(inputs.notes())).with_notes(notes))
    }

    fn predictions(
        &self,
        inputs: &Inputs,
        rows: &[usize],
        level: Level,
        cell: impl Fn(&TargetColumn, usize) -> Cell,
    ) -> Result<(Vec<Column>, Vec<String>), Error> {
        if self.targets.iter().all(|target| target.counts()[0] == 0) {
            return Err(Error::at(
                self.sheet.name(),
                "no row is measured yet, so there is nothing to predict from; start with `fewlabel suggest`",
            ));
        }
        let (sample, mut columns, mut notes) = (Sample::new(self)?, Vec::new(), Vec::new());
        for target in &self.targets {
            let fit = sample.fit(self, target)?;
            let mut own = ["predicted", "low", "high"]
                .map(|part| Column::new(format!("{}_{part}", target.name), []));
            for chunk in rows.chunks(CHUNK_NUMBERS / inputs.width()) {
                for (&row, prediction) in chunk
                    .iter()
                    .zip(fit.model.predict(sample.encode(inputs, chunk).as_ref(), level)?)
                {
                    let numbers = cell(target, row)
                        .value()
                        .map_or([prediction.value, prediction.low, prediction.high], |value| {
                            [value; 3]
                        });
                    for (column, number) in own.iter_mut().zip(numbers) {
                        column.push(if number.is_finite() && !fit.labels.is_empty() {
                            Value::Number(number)
                        } else {
                            Value::EMPTY
                        });
                    }
                }
            }
            if !fit.is_informed() {
                notes.push(format!("\"{}\" has no two different results yet, so there are no intervals and the inputs play no part.", target.name));
            }
            for &label in fit.model.gp().map_or(&[][..], |gp| gp.set_aside()) {
                let (number, value) = (
                    self.sheet.row_number(sample.rows[fit.rows[label]]),
                    Value::Number(fit.labels[label]),
                );
                notes.push(format!("In row {number}, {value} for \"{}\" looks like a typing error, and the model leaves it out. {TO_CONFIRM}", target.name));
            }
            notes.extend(self.untried_note(target, inputs));
            columns.extend(own);
        }
        Ok((columns, notes))
    }
}
