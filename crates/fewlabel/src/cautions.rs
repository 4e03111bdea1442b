//! Reasons to doubt a campaign's answers.

use crate::table::{Input, Inputs, Note, NoteKind, Place, Remedy, Value, listed, quoted};
use crate::wording::TO_CONFIRM;
use crate::{Campaign, Error, bounds};
use fewlabel_engine::Results;

impl Campaign {
    /// What every answer should say: far input values, and results that may not be results.
    pub(crate) fn cell_cautions(&self) -> Result<Vec<Note>, Error> {
        let sample = self.sample()?;
        let mut notes = Vec::new();
        let columns =
            self.inputs.all().iter().flat_map(|input| std::iter::repeat_n(input, input.width()));
        for (column, input) in columns.enumerate() {
            let Some(fence) = sample.fences.iter().find(|fence| fence.column() == column) else {
                continue;
            };
            let rows = Vec::from_iter(
                (0..self.sheet.rows())
                    .filter(|&row| !fence.holds(input.encode(input.values()[row]))),
            );
            let Some(&first) = rows.first() else { continue };
            let others = Vec::from_iter(rows[1..].iter().map(|&row| self.sheet.row_number(row)));
            let others = if others.is_empty() {
                String::new()
            } else {
                format!(" So is that in row {}.", listed(others))
            };
            let cell = self.sheet.columns()[input.position()].get(first);
            let number = self.sheet.row_number(first);
            let text = format!(
                "In row {number}, {} under {} is far from all other values.{others} If it is a slip or stands for \"unknown\", such rows cannot be predicted.",
                quoted(cell),
                quoted(input.name())
            );
            let place = Place::file(self.sheet.name()).row(number).column(input.name());
            notes.push(
                Note::new(NoteKind::Caution, text)
                    .at(place)
                    .remedy(Remedy::by_hand("correct or empty the cell")),
            );
        }
        notes.sort_by_key(|note| (note.place.row, note.place.column.clone()));
        for (target, results) in self.targets.iter().zip(&self.results) {
            notes.extend(target.in_table.caution().cloned());
            notes.extend(target.classes.iter().flat_map(|classes| classes.notes()).cloned());
            notes.extend(bounds::check(target, results, &self.sheet)?);
        }
        notes.extend(self.all_pending_note());
        Ok(notes)
    }

    /// A sheet may have been started with "pending" for "not measured yet".
    pub(crate) fn all_pending_note(&self) -> Option<Note> {
        let counts = || self.results.iter().map(Results::counts).filter(|_| self.ranges.is_none());
        let is_stuck = counts().any(|counts| counts.open == 0 && counts.pending > counts.measured);
        let text = "Every row without a result is marked pending, which means that it is being measured now, so there is no row to suggest.";
        is_stuck.then(|| {
            Note::new(NoteKind::Caution, text)
                .remedy(Remedy::by_hand("empty the cells of the rows that you have not started"))
        })
    }

    /// Reasons to doubt the predictions for rows with these inputs.
    pub(crate) fn cautions(&self, predicted: &Inputs) -> Result<Vec<Note>, Error> {
        let sample = self.sample()?;
        let mut notes = self.cell_cautions()?;
        for (target, predictor) in self.predictors()?.iter().enumerate() {
            let name = &self.targets[target].name;
            let place = Place::file(self.sheet.name()).column(name);
            if let Some(fit) = predictor.classes() {
                let text = format!(
                    "{} has no two different classes yet, so there is no confidence and the inputs play no part.",
                    quoted(name)
                );
                notes.extend(
                    (fit.classifier().classes().len() < 2)
                        .then(|| Note::new(NoteKind::Caution, text).at(place.clone())),
                );
            } else if !predictor.is_informed() {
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
                    Value::Number(predictor.readings[label].number()),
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
        let pairs = self
            .inputs
            .all()
            .iter()
            .zip(predicted.all())
            .filter(|(input, _)| measured.len() > 2 && !input.is_embedded());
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
