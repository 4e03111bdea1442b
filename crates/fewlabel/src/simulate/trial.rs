//! What to simulate.

use crate::Strategy;
use crate::table::{Error, NoteKind, Place};
use std::num::NonZeroU16;

const MOST_LABELS: u16 = 1000;
const CHECKPOINTS: usize = 9;

/// What to simulate.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Trial {
    /// The strategies to set beside random rows. With none, the campaign's own.
    #[arg(skip)]
    pub strategies: Vec<Strategy>,
    /// How often to replay the campaign, each time on another 80% of the rows.
    #[arg(long, default_value = "20", value_name = "N")]
    pub runs: NonZeroU16,
    /// The labels to spend in each run. By default a tenth of the rows, from 20 to 60.
    #[arg(long, value_name = "N")]
    pub budget: Option<NonZeroU16>,
    /// The rows that are picked at a time, before their results are known.
    #[arg(long, default_value = "1", value_name = "N")]
    pub batch: NonZeroU16,
}

impl Default for Trial {
    fn default() -> Self {
        crate::table::Keywords::default().parse().expect("no option is required")
    }
}

impl Trial {
    /// The label counts at which a run on `pool` rows of `width` numbers is scored. All but the
    /// last, which is the budget, are at the end of a batch.
    pub(super) fn checkpoints(&self, pool: usize, width: usize) -> Result<Vec<usize>, Error> {
        let budget = match self.budget.map(NonZeroU16::get) {
            Some(labels) if labels > MOST_LABELS => {
                let problem = format!("this is past the limit of {MOST_LABELS} labels");
                return Err(Error::at(Place::option("budget"), NoteKind::PastLimit, problem)
                    .advise("ask for fewer"));
            }
            Some(labels) => pool.min(labels.into()),
            // Labelling the whole of a small pool would leave no error to compare.
            None if pool < 32 => (0.6 * pool as f64).round() as usize,
            None => ((pool + 5) / 10).clamp(20, 60),
        };
        let first = width.min(budget / 2).max(1);
        let count = |step: usize| {
            let even = first
                + ((budget - first) as f64 * step as f64 / (CHECKPOINTS - 1) as f64).round()
                    as usize;
            even.next_multiple_of(self.batch.get().into()).min(budget)
        };
        let mut counts = Vec::from_iter((0..CHECKPOINTS).map(count));
        counts.dedup();
        Ok(counts)
    }
}
