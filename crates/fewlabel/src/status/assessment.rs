//! One target's model, and the rows on which it is judged.

use crate::predictor::Predictor;
use crate::sample::Sample;
use crate::{Campaign, Error, Level};
use fewlabel_engine::Results;
use fewlabel_linalg::select_rows;
use fewlabel_stats::{expected_rmse, mean, rmse};

/// The error is estimated on this many rows, which the seeded order makes a fair sample.
const MOST_ESTIMATED_ROWS: usize = 5000;

#[derive(Clone, Copy)]
pub(super) struct Assessment<'a> {
    pub(super) campaign: &'a Campaign,
    pub(super) sample: &'a Sample,
    pub(super) target: usize,
    /// Numbered as the sample's rows.
    pub(super) results: &'a Results,
    pub(super) predictor: &'a Predictor,
}

/// Root mean squared errors.
#[derive(Clone, Copy)]
pub(super) struct Errors {
    pub(super) model: f64,
    pub(super) mean_guess: f64,
}

impl Assessment<'_> {
    /// Actively chosen rows are the odd ones, so their errors say little about the rest. The
    /// model's own variance on the rest does; `cargo xtask reproduce beyond` checks it.
    pub(super) fn errors(&self) -> Result<Option<Errors>, Error> {
        let predictor = self.predictor;
        if !predictor.is_informed() {
            return Ok(None);
        }
        let trusted =
            || (0..predictor.labels.len()).filter(|label| !predictor.set_aside().contains(label));
        let labels = Vec::from_iter(trusted().map(|label| predictor.labels[label]));
        let guess = mean(&labels)?;
        let awaited = (0..self.results.rows()).filter(|&row| self.results.get(row).is_awaited());
        let awaited = Vec::from_iter(awaited.take(MOST_ESTIMATED_ROWS));
        if awaited.is_empty() {
            let left_out = predictor.leave_one_out(Level::default())?;
            let predicted = Vec::from_iter(trusted().map(|label| left_out[label].value));
            return Ok(Some(Errors {
                model: rmse(&labels, &predicted)?,
                mean_guess: rmse(&labels, &vec![guess; labels.len()])?,
            }));
        }
        let predictions = predictor
            .predict(select_rows(self.sample.inputs(), &awaited).as_ref(), Level::default())?;
        let values = Vec::from_iter(predictions.iter().map(|prediction| prediction.value));
        let spread = rmse(&values, &vec![guess; values.len()])?;
        Ok(expected_rmse(&predictions)
            .map(|model| Errors { model, mean_guess: model.hypot(spread) }))
    }
}
