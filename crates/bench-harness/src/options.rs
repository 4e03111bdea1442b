//! How to run a study, as opposed to what it is.

use fewlabel_datasets::Store;
use std::num::NonZeroU16;
use std::path::PathBuf;

/// Where results go, and how much of the study to run.
#[must_use]
pub struct Options {
    pub(crate) out: PathBuf,
    pub(crate) store: Store,
    pub(crate) runs: Option<NonZeroU16>,
    pub(crate) quick: bool,
    pub(crate) strict: bool,
    pub(crate) progress: Box<dyn Fn(usize, usize) + Send + Sync>,
}

impl Options {
    /// The whole study, into the folder `out`, with data found as the environment says.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        let progress = Box::new(|_, _| ());
        Self {
            out: out.into(),
            store: Store::from_env(),
            runs: None,
            quick: false,
            strict: false,
            progress,
        }
    }

    /// Finds data through this store.
    pub fn store(self, store: Store) -> Self {
        Self { store, ..self }
    }

    /// Overrides the manifest's number of runs.
    pub fn runs(self, runs: Option<NonZeroU16>) -> Self {
        Self { runs, ..self }
    }

    /// Applies the manifest's `[quick]` section.
    pub fn quick(self, quick: bool) -> Self {
        Self { quick, ..self }
    }

    /// Fails when data that is not optional cannot be had, instead of leaving it out.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Calls `progress(finished, total)` after each run.
    pub fn on_progress(self, progress: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        Self { progress: Box::new(progress), ..self }
    }
}
