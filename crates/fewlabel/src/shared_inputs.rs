//! Inputs that have one value in all rows of a batch.
//!
//! A batch shows only one value of such an input, and a model cannot tell that an input matters until
//! it has seen it vary. So the first batches take values that lie far apart.

use crate::table::Input;
use crate::{Campaign, Outcome};
use fewlabel_engine::Results;

/// Three values show a slope and a bend.
const FIRST_VALUES: usize = 3;
/// They lie at least this share of the candidates' range apart.
const GAP: f64 = 0.25;

impl Campaign {
    pub(crate) fn shared_inputs(&self) -> Vec<&Input> {
        let is_shared = |input: &&Input| self.brief.shared.iter().any(|name| name == input.name());
        self.inputs.all().iter().filter(is_shared).collect()
    }

    /// Which of `count` candidates would be a new setting for the batch. None is, once the first values
    /// have all been tried.
    pub(crate) fn new_settings(
        &self,
        results: &[Results],
        count: usize,
        value: impl Fn(&Input, usize) -> f64,
    ) -> Vec<bool> {
        let tried_rows = Results::rows_where(results, |outcome| *outcome != Outcome::Skipped);
        let mut is_new = vec![false; count];
        for input in self.shared_inputs() {
            let mut tried = Vec::from_iter(tried_rows.iter().map(|&row| input.values()[row]));
            tried.sort_by(f64::total_cmp);
            tried.dedup();
            if !(1..FIRST_VALUES).contains(&tried.len()) {
                continue;
            }
            let values = || (0..count).map(|candidate| value(input, candidate));
            let range = values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min);
            let gap = if input.is_categorical() { 0.0 } else { GAP * range };
            for (is_new, value) in is_new.iter_mut().zip(values()) {
                *is_new |= tried.iter().all(|old| (value - old).abs() > gap);
            }
        }
        is_new
    }
}
