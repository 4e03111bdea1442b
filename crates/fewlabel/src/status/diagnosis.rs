//! Which inputs the model leans on, and which labels it cannot believe.

use super::assessment::Assessment;
use super::summary::{Importance, Suspect};
use crate::{Error, Level};
use faer::Mat;
use fewlabel_stats::rmse;

pub(super) const FEWEST_LABELS: usize = 8;
/// Above this, as in spectra, no single input matters and each would cost a round of predictions.
const MOST_INPUTS: usize = 200;
const SHUFFLED_ROWS: usize = 200;
/// The chance that sound labels raise any suspicion, if the model is right.
const FALSE_ALARMS: f64 = 0.01;

impl Assessment<'_> {
    pub(super) fn importances(&self) -> Result<Vec<Importance>, Error> {
        let inputs = self.campaign.inputs.all();
        let x = self.sample.inputs();
        if inputs.len() > MOST_INPUTS {
            return Ok(Vec::new());
        }
        let x = x.subrows(0, x.nrows().min(SHUFFLED_ROWS));
        let plain = self.predictor.values(x)?;
        let mut first = 0;
        let mut changes = Vec::new();
        for input in inputs {
            let columns = first..first + input.width();
            // The rows are in random order, so a rotation is a shuffle.
            let source = |i: usize, j| {
                if columns.contains(&j) { (i + x.nrows() / 2) % x.nrows() } else { i }
            };
            let shuffled = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(source(i, j), j)]);
            changes.push(rmse(&plain, &self.predictor.values(shuffled.as_ref())?)?);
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
        let fit = self.predictor;
        let left_out =
            fit.leave_one_out(Level::try_from(1.0 - FALSE_ALARMS / fit.labels.len() as f64)?)?;
        let suspect = |label: usize| {
            let (value, expected) = (fit.labels[label], left_out[label]);
            let set_aside = fit.set_aside().contains(&label);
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
