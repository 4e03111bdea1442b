//! The columns that `predict` gives a target of classes.

use super::guess::{SecondOpinion, difficulty, guess, second_opinions};
use crate::Error;
use crate::sample::Sample;
use crate::table::{Column, Value};
use crate::target::TargetColumn;
use faer::MatRef;
use fewlabel_engine::{ClassFit, Results};
use std::collections::HashMap;

pub(crate) struct ClassColumns {
    pub(crate) columns: [Column; 3],
    names: Vec<String>,
    /// By position in the sheet, and label.
    opinions: HashMap<(usize, usize), SecondOpinion>,
}

impl ClassColumns {
    pub(crate) fn new(
        target: &TargetColumn,
        fit: &ClassFit,
        sample: &Sample,
    ) -> Result<Self, Error> {
        let opinions = second_opinions(fit, sample.inputs())?.into_iter();
        Ok(Self {
            columns: ["predicted", "confidence", "difficulty"]
                .map(|part| Column::new(format!("{}_{part}", target.name), [])),
            names: target.classes.iter().flat_map(|classes| classes.names()).cloned().collect(),
            opinions: opinions
                .map(|opinion| ((sample.rows[opinion.row], opinion.label), opinion))
                .collect(),
        })
    }

    /// Adds the `rows`, whose inputs are `x`. Unless it is to be `fitted`, a labelled row keeps its label.
    pub(crate) fn extend(
        &mut self,
        fit: &ClassFit,
        x: MatRef<'_, f64>,
        rows: &[usize],
        results: &Results,
        fitted: bool,
    ) -> Result<(), Error> {
        let probabilities = fit.classifier().probabilities(x)?;
        for (position, &row) in rows.iter().enumerate() {
            let guess = guess(fit, &probabilities, position);
            let label = results.get(row).class();
            let opinion = label.and_then(|label| self.opinions.get(&(row, label)));
            let (class, confidence) = match (label, opinion.map(|opinion| opinion.guess).or(guess))
            {
                (Some(label), _) if !fitted => (self.names[label].as_str(), 1.0),
                (_, Some(guess)) => (self.names[guess.class].as_str(), guess.confidence),
                (_, None) => ("", f64::NAN),
            };
            let difficulty = match (opinion, label) {
                (Some(opinion), _) => opinion.difficulty,
                // The sample had no room for this label, so the model has not seen it anyway.
                (None, Some(label)) => difficulty(fit, &probabilities, position, label),
                (None, None) => f64::NAN,
            };
            let cells = [Value::Text(class), Value::Number(confidence), Value::Number(difficulty)];
            self.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        }
        Ok(())
    }
}
