#![doc = include_str!("../README.md")]

mod kmeans;
mod lbg;
mod lloyd;
mod plus_plus;

pub use faer;
pub use fewlabel_seed::Seed;
pub use kmeans::{Clustering, KMeans};
pub use lbg::lbg;

/// Why clustering could not start.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it all.
pub enum Error {
    #[error(transparent)]
    Matrix(#[from] fewlabel_linalg::Error),
    #[error("the number of {0} must be at least 1")]
    Zero(&'static str),
    #[error("{clusters} clusters need at least as many rows, but there are {rows}")]
    TooFewRows { clusters: usize, rows: usize },
    #[error("the tolerance must be finite and at least 0, not {0}; try 0.0001")]
    Tolerance(f64),
    #[error(
        "the weight of row {row} (counting from 0) is {weight}; weights must be finite and above 0"
    )]
    Weight { row: usize, weight: f64 },
}
