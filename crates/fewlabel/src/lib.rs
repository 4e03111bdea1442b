#![doc = include_str!("../README.md")]

mod assembly;
mod bounds;
mod cache;
mod campaign;
mod cautions;
mod classes;
mod classify;
#[cfg(feature = "cli")]
pub mod cli;
mod column_values;
mod encoders;
mod example;
mod figures;
mod goals;
mod labels;
mod matching;
mod options;
mod order;
mod picking;
mod predict;
mod predictor;
mod ranges;
#[cfg(feature = "cli")]
mod reasons;
mod sample;
mod shared_inputs;
mod simulate;
mod stage;
mod status;
mod suggest;
mod target;
mod trust;
mod verdict;
mod wording;

pub use campaign::Campaign;
pub use classes::{ClassCount, ClassStatus, ClassValidation, DoubtfulLabel};
pub use classify::Classifier;
pub use column_values::{ColumnClasses, ColumnRange, ColumnValue, Requirement};
pub use example::Example;
pub use fewlabel_alr_strategies::{Cell, Level, Model, Strategy};
pub use fewlabel_engine::{Outcome, Reading};
pub use fewlabel_table as table;
pub use goals::{GoalStatus, Goals};
pub use options::Options;
pub use simulate::{Simulation, Trial};
pub use status::{
    Effect, EffectPoint, Forecast, Importance, InputValue, Status, Suspect, TargetStatus,
    Validation,
};
pub use verdict::Verdict;

/// Why a job could not be done. The message says where, and what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // Each passes on the error of one crate.
pub enum Error {
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error(transparent)]
    Matrix(#[from] fewlabel_linalg::Error),
    #[error(transparent)]
    Statistics(#[from] fewlabel_stats::Error),
    #[error(transparent)]
    Strategy(#[from] fewlabel_alr_strategies::Error),
    #[error(transparent)]
    Ensemble(#[from] fewlabel_ensemble::Error),
    #[error(transparent)]
    Study(#[from] fewlabel_bench_harness::Error),
    #[error(transparent)]
    Data(#[from] fewlabel_datasets::Error),
}

impl Error {
    /// The kind, the place and the remedies, if this is about the user's files or options.
    pub fn note(&self) -> Option<&table::Note> {
        if let Self::Table(error) = self { Some(error.note()) } else { None }
    }

    /// The message, with options spelt as `face` spells them.
    pub fn worded(&self, face: &dyn table::Face) -> String {
        if let Self::Table(error) = self { error.worded(face) } else { self.to_string() }
    }
}
