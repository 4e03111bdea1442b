//! Which inputs the model leans on, and which labels it cannot believe.

use super::Assessment;
use crate::{Error, Level};
use faer::Mat;
use fewlabel_stats::rmse;
use serde::Serialize;

pub(super) const FEWEST_LABELS: usize = 8;
/// Above this, as in spectra, no single input matters and each would cost a round of predictions.
const MOST_INPUTS: usize = 200;
const SHUFFLED_ROWS: usize = 200;
/// The chance that sound labels raise any suspicion, if the model is right.
const FALSE_ALARMS: f64 = 0.01;

/// How much one input matters.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Importance {
    /// The column's name.
    pub name: String,
    /// Its share of the squared change in the predictions when each input in turn is shuffled.
    pub share: f64,
}

/// A label that the other labels make very unlikely.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    /// The number that a spreadsheet shows beside the row.
    pub row: usize,
    /// The label.
    pub value: f64,
    /// What the other labels predict.
    pub expected: f64,
    /// Whether it is so far off that the model leaves it out.
    pub set_aside: bool,
}

impl Assessment<'_> {
    pub(super) fn importances(&self) -> Result<Vec<Importance>, Error> {
        let (inputs, x) = (self.campaign.inputs.all(), self.sample.pool.inputs());
        if inputs.len() > MOST_INPUTS {
            return Ok(Vec::new());
        }
        let x = x.subrows(0, x.nrows().min(SHUFFLED_ROWS));
        let (plain, mut first, mut changes) = (self.fit.model.values(x)?, 0, Vec::new());
        for input in inputs {
            let columns = first..first + input.width();
            // The rows are in random order, so a rotation is a shuffle.
            let source = |i: usize, j| {
                if columns.contains(&j) { (i + x.nrows() / 2) % x.nrows() } else { i }
            };
            let shuffled = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(source(i, j), j)]);
            changes.push(rmse(&plain, &self.fit.model.values(shuffled.as_ref())?)?);
            first = columns.end;
        }
        let total = changes.iter().fold(f64::MIN_POSITIVE, |total, &change| total.hypot(change));
        let importance = |(input, change): (&crate::table::Input, f64)| Importance {
            name: input.name().into(),
            share: (change / total).powi(2),
        };
        let mut importances = Vec::from_iter(inputs.iter().zip(changes).map(importance));
        importances.sort_by(|a, b| b.share.total_cmp(&a.share));
        Ok(importances)
    }

    pub(super) fn suspects(&self) -> Result<Vec<Suspect>, Error> {
        let fit = &self.fit;
        let left_out = fit
            .model
            .leave_one_out(Level::try_from(1.0 - FALSE_ALARMS / fit.labels.len() as f64)?)?;
        let suspect = |label: usize| {
            let (value, expected) = (fit.labels[label], left_out[label]);
            let set_aside = fit.model.gp().is_some_and(|gp| gp.set_aside().contains(&label));
            let row = self.campaign.sheet.row_number(self.sample.rows[fit.rows[label]]);
            (set_aside || !(expected.low..=expected.high).contains(&value)).then_some(Suspect {
                row,
                value,
                expected: expected.value,
                set_aside,
            })
        };
        let mut suspects = Vec::from_iter((0..fit.labels.len()).filter_map(suspect));
        suspects.sort_by_key(|suspect| suspect.row);
        Ok(suspects)
    }
}
