//! The scorers that rate one target at a time.

mod committee;
mod geometric;
mod igs;
mod query;
#[cfg(test)]
mod tests;

use crate::{Error, Scorer};
use committee::{Committee, Disagreement};
use geometric::{Central, Farthest};
pub use query::{Query, Score};
use rand::RngExt;

impl Scorer {
    /// `None` for those that are objectives of the engine, and rate all targets together.
    pub(crate) fn build(self) -> Option<Box<dyn Score>> {
        Some(match self {
            Self::Random => Box::new(Random),
            Self::Central => Box::new(Central),
            Self::Gs => Box::new(Farthest::default()),
            Self::Igs => Box::new(igs::Igs::default()),
            Self::Uncertainty | Self::VarianceReduction => return None,
            Self::Qbc => Box::new(Committee::new(Disagreement::Variance)),
            Self::Emcm => Box::new(Committee::new(Disagreement::ModelChange)),
        })
    }
}

struct Random;

impl Score for Random {
    fn score(&mut self, query: &Query<'_>, candidates: &[usize]) -> Result<Vec<f64>, Error> {
        let mut rng = query.seed.rng();
        Ok(candidates.iter().map(|_| rng.random()).collect())
    }
}
