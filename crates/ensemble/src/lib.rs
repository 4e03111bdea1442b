#![doc = include_str!("../README.md")]

mod boosting;
mod classifier;
mod difficulty;
mod glvq;
mod patterns;
mod probability;
mod vq;

pub use boosting::{Boosting, Ensemble, Loss};
pub use classifier::{Classifier, Trainer, most_probable};
pub use difficulty::{Difficulty, Threshold, difficulty, divergence};
pub use faer;
pub use fewlabel_seed::Seed;
pub use glvq::Glvq;
pub use patterns::{Labels, Patterns};
pub use probability::{Exponent, ProbabilityMap};
pub use vq::{Vq, VqClassifier};

/// Why training or classifying could not start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it all.
pub enum Error {
    #[error(transparent)]
    Matrix(#[from] fewlabel_linalg::Error),
    #[error(transparent)]
    Clustering(#[from] fewlabel_clustering::Error),
    #[error("the labels hold only one class; a classifier needs examples of at least two")]
    OneClass,
    #[error("class {0} has no pattern; number the classes from 0 without gaps")]
    EmptyClass(usize),
    #[error("the run {start}..{end} is empty or goes past the {frames} frames")]
    Run { start: usize, end: usize, frames: usize },
    #[error("the {name} must be {allowed}, not {value}")]
    Parameter { name: &'static str, allowed: &'static str, value: f64 },
}

impl Error {
    /// `value` if `valid`, which a comparison with NaN never is.
    fn check(
        name: &'static str,
        allowed: &'static str,
        value: f64,
        valid: bool,
    ) -> Result<f64, Self> {
        if valid { Ok(value) } else { Err(Self::Parameter { name, allowed, value }) }
    }
}
