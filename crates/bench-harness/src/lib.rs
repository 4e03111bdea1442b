#![doc = include_str!("../README.md")]

mod coded;
pub mod ensemble;
mod manifest;
mod options;
mod output;
mod raw;
pub mod regression;
mod source;

pub use coded::CodedStudy;
pub use manifest::Manifest;
pub use options::Options;
pub use output::{Outcome, Output};

use std::path::{Path, PathBuf};

/// Why a study stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it all.
pub enum Error {
    #[error("{path}: {message}")]
    Manifest { path: PathBuf, message: String },
    #[error("data set {name}: {reason}")]
    Data { name: String, reason: String },
    #[error("no data set could be loaded:\n{0}")]
    NoData(String),
    #[error("{path}: {reason}")]
    Io { path: PathBuf, reason: std::io::Error },
    #[error(transparent)]
    Table(#[from] fewlabel_table::Error),
    #[error(transparent)]
    Strategy(#[from] fewlabel_alr_strategies::Error),
    #[error(transparent)]
    Ensemble(#[from] fewlabel_ensemble::Error),
    #[error(transparent)]
    Matrix(#[from] fewlabel_linalg::Error),
    #[error(transparent)]
    Statistics(#[from] fewlabel_stats::Error),
}

impl Error {
    fn io<E: Into<std::io::Error>>(path: &Path) -> impl FnOnce(E) -> Self {
        move |reason| Self::Io { path: path.into(), reason: reason.into() }
    }

    /// A problem with the data set or study `name`.
    pub fn data(name: &str, reason: impl ToString) -> Self {
        Self::Data { name: name.into(), reason: reason.to_string() }
    }
}
