//! Which labels the model cannot believe.

use super::assessment::Assessment;
use super::summary::Suspect;
use crate::{Error, Level};

pub(super) const FEWEST_LABELS: usize = 8;
/// The chance that sound labels raise any suspicion, if the model is right.
const FALSE_ALARMS: f64 = 0.01;

impl Assessment<'_> {
    pub(super) fn suspects(&self) -> Result<Vec<Suspect>, Error> {
        let fit = self.predictor;
        let left_out =
            fit.leave_one_out(Level::try_from(1.0 - FALSE_ALARMS / fit.readings.len() as f64)?)?;
        let suspect = |label: usize| {
            let value = fit.readings[label].exact()?;
            let expected = left_out[label];
            let set_aside = fit.set_aside().contains(&label);
            let row = self.campaign.sheet.row_number(self.sample.rows[fit.rows[label]]);
            (set_aside || !(expected.low..=expected.high).contains(&fit.bounds.clamp(value)))
                .then_some(Suspect { row, value, expected: expected.value, set_aside })
        };
        let mut suspects = Vec::from_iter((0..fit.readings.len()).filter_map(suspect));
        suspects.sort_by_key(|suspect| suspect.row);
        Ok(suspects)
    }
}
