//! How good the model is, and whether more labels will help.

mod advice;
mod diagnosis;
mod page;
mod text;

use crate::campaign::TargetColumn;
use crate::sample::{Fit, Sample};
use crate::{Campaign, Cell, Error, Level};
pub use advice::{Forecast, Verdict};
pub use diagnosis::{Importance, Suspect};
use fewlabel_alr_strategies::Prediction;
use fewlabel_linalg::select_rows;
use fewlabel_stats::{expected_rmse, mean, rmse};
use serde::Serialize;

/// The error is estimated on this many rows, which the seeded order makes a fair sample.
const MOST_ESTIMATED_ROWS: usize = 5000;

/// The state of a campaign.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The table's rows.
    pub rows: usize,
    /// One entry for each target.
    pub targets: Vec<TargetStatus>,
    /// What was done about gaps and spellings, and reasons to doubt the estimates.
    pub notes: Vec<String>,
}

/// The state of one target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TargetStatus {
    /// The column's name.
    pub name: String,
    /// The unit that its values were typed with, or nothing.
    pub unit: String,
    /// Cells with a value.
    pub measured: usize,
    /// Cells that are being measured.
    pub pending: usize,
    /// Cells that cannot be measured.
    pub skipped: usize,
    /// All other cells.
    pub open: usize,
    /// The root mean squared error that the model expects on the open and pending rows. With no
    /// such row, that of the measured rows, left out one at a time. `None` until two labels differ.
    pub rmse: Option<f64>,
    /// The same, for guessing the mean of the labels.
    pub mean_guess_rmse: Option<f64>,
    /// The error after 5, 10 and 20 more labels, as far as there are rows.
    pub forecast: Vec<Forecast>,
    /// Whether to go on.
    pub verdict: Verdict,
    /// The same in a sentence.
    pub advice: String,
    /// The inputs, the most influential first. Empty with too few labels, or above 200 inputs.
    pub inputs: Vec<Importance>,
    /// Measured rows that look like typing errors.
    pub suspects: Vec<Suspect>,
}

impl Campaign {
    /// For each target: the expected error, what more labels would do to it, and advice.
    pub fn status(&self) -> Result<Status, Error> {
        let sample = Sample::new(self)?;
        let target = |target| Assessment::new(self, &sample, target)?.status();
        let targets = self.targets.iter().map(target).collect::<Result<_, _>>()?;
        let untried =
            self.targets.iter().filter_map(|target| self.untried_note(target, &self.inputs));
        let notes = self.inputs.notes().map(String::from).chain(untried).collect();
        Ok(Status { rows: self.sheet.rows(), targets, notes })
    }
}

/// One target's model, and the rows on which it is judged.
struct Assessment<'a> {
    campaign: &'a Campaign,
    sample: &'a Sample,
    target: &'a TargetColumn,
    fit: Fit,
    /// Rows of the pool that have no value and may yet get one.
    unmeasured: Vec<usize>,
}

impl<'a> Assessment<'a> {
    fn new(
        campaign: &'a Campaign,
        sample: &'a Sample,
        target: &'a TargetColumn,
    ) -> Result<Self, Error> {
        let mut unmeasured =
            sample.rows_where(target, |cell| matches!(cell, Cell::Open | Cell::Pending));
        unmeasured.truncate(MOST_ESTIMATED_ROWS);
        Ok(Self { campaign, sample, target, fit: sample.fit(campaign, target)?, unmeasured })
    }

    fn status(&self) -> Result<TargetStatus, Error> {
        let [measured, pending, skipped, open] = self.target.counts();
        let (rmse, mean_guess_rmse) = self.errors(&self.fit)?.unzip();
        let forecast = rmse.map_or(Ok(Vec::new()), |rmse| self.forecast(rmse))?;
        let (verdict, mut advice) =
            advice::advise(self.target, rmse.zip(mean_guess_rmse), &forecast);
        let can_diagnose = rmse.is_some() && measured >= diagnosis::FEWEST_LABELS;
        let inputs = if can_diagnose { self.importances()? } else { Vec::new() };
        let mut suspects = if rmse.is_some() { self.suspects()? } else { Vec::new() };
        suspects.retain(|suspect| can_diagnose || suspect.set_aside);
        if let Some(suspect) = suspects.iter().find(|suspect| suspect.set_aside) {
            advice += &format!(" This assumes that row {} is a typing error.", suspect.row);
        }
        let (name, unit) = (self.target.name.clone(), self.target.unit.clone());
        Ok(TargetStatus {
            name,
            unit,
            measured,
            pending,
            skipped,
            open,
            rmse,
            mean_guess_rmse,
            forecast,
            verdict,
            advice,
            inputs,
            suspects,
        })
    }

    /// The RMSE of the model and that of the labels' mean.
    ///
    /// Actively chosen rows are the odd ones, so their errors say little about the rest. The
    /// model's own variance on the rest does; `cargo xtask reproduce beyond` checks it.
    fn errors(&self, fit: &Fit) -> Result<Option<(f64, f64)>, Error> {
        if !fit.is_informed() {
            return Ok(None);
        }
        let set_aside = fit.model.gp().map_or(&[][..], |gp| gp.set_aside());
        let trusted = || (0..fit.labels.len()).filter(|label| !set_aside.contains(label));
        let labels = Vec::from_iter(trusted().map(|label| fit.labels[label]));
        let guess = mean(&labels)?;
        if self.unmeasured.is_empty() {
            let left_out = fit.model.leave_one_out(Level::default())?;
            let predicted = Vec::from_iter(trusted().map(|label| left_out[label].value));
            return Ok(Some((
                rmse(&labels, &predicted)?,
                rmse(&labels, &vec![guess; labels.len()])?,
            )));
        }
        let predictions = self.predict(fit, &self.unmeasured)?;
        let values = Vec::from_iter(predictions.iter().map(|prediction| prediction.value));
        let spread = rmse(&values, &vec![guess; values.len()])?;
        Ok(expected_rmse(&predictions).map(|error| (error, error.hypot(spread))))
    }

    fn predict(&self, fit: &Fit, rows: &[usize]) -> Result<Vec<Prediction>, Error> {
        Ok(fit
            .model
            .predict(select_rows(self.sample.pool.inputs(), rows).as_ref(), Level::default())?)
    }
}
