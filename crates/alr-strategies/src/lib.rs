#![doc = include_str!("../README.md")]

mod candidates;
mod learner;
mod model;
mod objective;
mod pool;
mod scorers;
mod settings;
mod strategy;

pub use faer;
pub use fewlabel_domain::Cell;
pub use fewlabel_linalg::Penalty;
pub use fewlabel_seed::Seed;
pub use fewlabel_stats::{Level, Prediction};
pub use learner::{Learner, Pick};
pub use model::{Fitted, Model};
pub use pool::Pool;
pub use scorers::{Query, Score};
pub use settings::{Budget, Settings, Share};
pub use strategy::{Candidates, Scorer, Start, Strategy};

/// Why a pool, a label or a setting was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it all.
pub enum Error {
    #[error(transparent)]
    Matrix(#[from] fewlabel_linalg::Error),
    #[error(transparent)]
    Clustering(#[from] fewlabel_clustering::Error),
    #[error("there is no strategy {0:?}; choose from {names}", names = Strategy::names().collect::<Vec<_>>().join(", "))]
    UnknownStrategy(String),
    #[error("there is no model {0:?}; choose from gp, ridge")]
    UnknownModel(String),
    #[error("there is no row {row} in a pool of {rows}, counting from 0")]
    NoSuchRow { row: usize, rows: usize },
    #[error("a share must lie between 0 and 1, not {0}; write 10% as 0.1")]
    Share(f64),
    #[error("the budget needs 1 <= min <= max, not min = {min} and max = {max}")]
    Budget { min: usize, max: usize },
}
