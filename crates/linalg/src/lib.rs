#![doc = include_str!("../README.md")]

mod codebook;
mod dense;
mod distances;
mod fence;
mod interrupt;
pub mod kernel;
mod leverage;
mod narrow;
mod pca;
mod real;
mod ridge;
mod sparse;
mod standardise;

pub use codebook::{Codebook, Nearest};
pub use dense::{check_matrix, product, select_rows, update_columns};
pub use distances::squared_distances;
pub use faer;
pub use fence::Fence;
pub use interrupt::Interrupt;
pub use leverage::Leverage;
pub use pca::Pca;
pub use real::Real;
pub use ridge::{Penalty, Ridge};
pub use sparse::{Eigenpairs, Sparse};
pub use standardise::Standardiser;

/// Why a matrix or a parameter was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it all.
pub enum Error {
    #[error("the matrix is {rows} x {columns}; it needs at least one row and one column")]
    Empty { rows: usize, columns: usize },
    #[error("row {row}, column {column} (counting from 0) is NaN or infinite; fill or drop it")]
    NotFinite { row: usize, column: usize },
    #[error("the target of row {row} (counting from 0) is NaN or infinite; drop that row")]
    TargetNotFinite { row: usize },
    #[error("expected {expected} {what}, but got {found}")]
    Shape { what: &'static str, expected: usize, found: usize },
    #[error(
        "the ridge penalty must be finite and above 0, not {0}; try 0.01 on standardised columns"
    )]
    Penalty(f64),
    #[error("the values are too large or too collinear to factorise; standardise the columns")]
    IllConditioned,
    #[error("the work was interrupted")]
    Interrupted,
}

impl Error {
    /// An error unless there are as many of `what` as expected.
    pub fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Shape { what, expected, found }) }
    }

    /// An error unless there is one finite target for each of `rows` rows.
    pub fn check_targets(rows: usize, targets: &[f64]) -> Result<(), Self> {
        Self::check_count("targets, one for each row", rows, targets.len())?;
        match targets.iter().position(|target| !target.is_finite()) {
            Some(row) => Err(Self::TargetNotFinite { row }),
            None => Ok(()),
        }
    }
}
