//! A value and an interval for every row.

use crate::campaign::row_numbers;
use crate::predictor::Predictor;
use crate::table::{
    self, Column, Input, Inputs, Listing, Note, NoteKind, Place, Sheet, Value, listed, quoted,
};
use crate::wording::TO_CONFIRM;
use crate::{Campaign, Error, Level};
use fewlabel_engine::Results;

/// Rows are encoded this many numbers at a time, so that memory does not grow with the table.
const CHUNK_NUMBERS: usize = 1 << 21;

impl Campaign {
    /// `row`, the table's own columns, then `_predicted`, `_low` and `_high` for each target.
    /// A measured row gets its own value.
    pub fn predict(&self, level: Level) -> Result<Listing<'_>, Error> {
        let rows = Vec::from_iter(0..self.sheet.rows());
        let columns = self.predictions(&self.inputs, &self.results, level)?;
        let before = vec![row_numbers(&self.sheet, &rows)];
        Ok(self.listing(rows, before, columns).with_remarks(self.cautions(&self.inputs)?))
    }

    /// The same for the rows of another sheet, whose columns are matched by name.
    pub fn predict_on<'a>(&self, other: &'a Sheet, level: Level) -> Result<Listing<'a>, Error> {
        let inputs = self.inputs.read_from(other, &self.options.spelling)?;
        let rows = Vec::from_iter(0..other.rows());
        let columns = self.predictions(
            &inputs,
            &vec![Results::new(other.rows()); self.targets.len()],
            level,
        )?;
        let before = vec![row_numbers(other, &rows)];
        let listing = Listing::around(other, rows, before, columns).with_numbers(&inputs, []);
        Ok(listing.with_remarks(
            [self.inputs.remarks(), inputs.remarks(), self.cautions(&inputs)?].concat(),
        ))
    }

    /// Takes the rows to predict, and their own results.
    fn predictions(
        &self,
        inputs: &Inputs,
        results: &[Results],
        level: Level,
    ) -> Result<Vec<Column>, Error> {
        if self.results.iter().all(|results| results.counts().measured == 0) {
            let problem = "no row is measured yet, so there is nothing to predict from";
            return Err(table::Error::at(
                Place::file(self.sheet.name()),
                NoteKind::Missing,
                problem,
            )
            .advise("start with `suggest`")
            .into());
        }
        let predictors = self.predictors()?;
        let names = |name: &str| {
            ["predicted", "low", "high"].map(|part| Column::new(format!("{name}_{part}"), []))
        };
        let mut columns = Vec::from_iter(self.targets.iter().map(|target| names(&target.name)));
        for chunk in Vec::from_iter(0..results[0].rows()).chunks(CHUNK_NUMBERS / inputs.width()) {
            let x = inputs.matrix(chunk);
            for ((predictor, results), columns) in predictors.iter().zip(results).zip(&mut columns)
            {
                for (&row, prediction) in chunk.iter().zip(predictor.predict(x.as_ref(), level)?) {
                    let numbers = results
                        .get(row)
                        .value()
                        .map_or([prediction.value, prediction.low, prediction.high], |value| {
                            [value; 3]
                        });
                    for (column, number) in columns.iter_mut().zip(numbers) {
                        let is_known = number.is_finite() && !predictor.labels.is_empty();
                        column.push(if is_known { Value::Number(number) } else { Value::EMPTY });
                    }
                }
            }
        }
        Ok(columns.into_iter().flatten().collect())
    }

    /// Reasons to doubt the predictions for rows with these inputs.
    fn cautions(&self, predicted: &Inputs) -> Result<Vec<Note>, Error> {
        let sample = self.sample()?;
        let mut notes = Vec::new();
        for (target, predictor) in self.predictors()?.iter().enumerate() {
            let name = &self.targets[target].name;
            let place = Place::file(self.sheet.name()).column(name);
            if !Predictor::is_informed(predictor) {
                let text = format!(
                    "{} has no two different results yet, so there are no intervals and the inputs play no part.",
                    quoted(name)
                );
                notes.push(Note::new(NoteKind::Caution, text).at(place.clone()));
            }
            for &label in predictor.set_aside() {
                let number = self.sheet.row_number(sample.rows[predictor.rows[label]]);
                let text = format!(
                    "In row {number}, {} for {} looks like a typing error, and the model leaves it out. {TO_CONFIRM}",
                    Value::Number(predictor.labels[label]),
                    quoted(name)
                );
                notes.push(Note::new(NoteKind::Assumption, text).at(place.clone().row(number)));
            }
            notes.extend(self.untried_note(target, predicted));
        }
        Ok(notes)
    }

    /// Warns of inputs that have one value in all measured rows, and others in `predicted`.
    pub(crate) fn untried_note(&self, target: usize, predicted: &Inputs) -> Option<Note> {
        let measured =
            Results::rows_where(&self.results[target..=target], |outcome| outcome.is_measured());
        let is_untried = |(own, other): &(&Input, &Input)| {
            let only = own.values()[measured[0]];
            measured.iter().all(|&row| own.values()[row] == only)
                && other.values().iter().any(|&value| value != only)
        };
        let pairs = self.inputs.all().iter().zip(predicted.all()).filter(|_| measured.len() > 2);
        let mut names =
            Vec::from_iter(pairs.filter(is_untried).map(|(input, _)| quoted(input.name())));
        names.sort();
        let text = format!(
            "All results for {} have one value of {}, so errors at other values may be much larger than stated.",
            quoted(&self.targets[target].name),
            listed(&names)
        );
        (!names.is_empty()).then(|| Note::new(NoteKind::Caution, text))
    }
}
