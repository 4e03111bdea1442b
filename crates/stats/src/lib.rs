#![doc = include_str!("../README.md")]

mod independent;
mod measures;
mod normal;
mod paired;
mod prediction;
mod ranks;
mod significance;

pub use independent::{DunnPair, dunn, kruskal_wallis};
pub use measures::{
    auc, correlation, first_reaching, mean, quantile, rmse, standard_deviation, trapezoid,
};
pub use normal::{normal_cdf, normal_log_cdf, normal_log_density};
pub use paired::{SignedRank, Wilcoxon, Zeros, friedman};
pub use prediction::{Level, Prediction, expected_rmse};
pub use ranks::{competition_ranks, midranks};
pub use significance::{
    Alternative, Omnibus, benjamini_hochberg, normal_quantile, student_quantile,
};

/// Why a sample was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it all.
pub enum Error {
    #[error("a sample is empty; each needs at least one value")]
    Empty,
    #[error("value {position} (counting from 0) of a sample is {value}; all must be finite")]
    NotFinite { position: usize, value: f64 },
    #[error("paired samples must be equally long, not {0} and {1}")]
    Unpaired(usize, usize),
    #[error("a comparison needs at least two groups, not {0}")]
    TooFewGroups(usize),
    #[error("a probability must lie between 0 and 1, not {0}")]
    Probability(f64),
    #[error("the level must lie strictly between 0 and 1, not {0}; write 90% as 0.9")]
    Level(f64),
}

fn check(values: &[f64]) -> Result<(), Error> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(position) => Err(Error::NotFinite { position, value: values[position] }),
        None if values.is_empty() => Err(Error::Empty),
        None => Ok(()),
    }
}

fn check_paired(x: &[f64], y: &[f64]) -> Result<(), Error> {
    if x.len() != y.len() {
        return Err(Error::Unpaired(x.len(), y.len()));
    }
    check(x).and(check(y))
}
