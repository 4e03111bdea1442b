//! The jobs: their data, contenders and targets. `docs/performance.md` describes each.

mod choosing;
mod clustering;
mod commands;
mod kernel;
mod papers;

use super::contender::Contender;
use anyhow::Result;
use std::path::Path;
use std::sync::LazyLock;

/// Writes a job's files into a folder, with its size divided by the second argument.
type Prepare = dyn Fn(&Path, usize) -> Result<()> + Send + Sync;

pub(super) struct Job {
    pub(super) name: String,
    /// The least ratio of the fastest peer's time to ours.
    pub(super) target: Option<f64>,
    pub(super) prepare: Box<Prepare>,
    /// Whether to time our side on a tenth of the size too.
    pub(super) grows: bool,
    pub(super) ours: Contender,
    pub(super) peers: Vec<(&'static str, Contender)>,
    /// Takes our answer and a peer's, and says how close they are or fails.
    pub(super) agree: fn(&[f64], &[f64]) -> Result<String>,
}

pub(super) static JOBS: LazyLock<Vec<Job>> = LazyLock::new(|| {
    [clustering::jobs(), kernel::jobs(), papers::jobs(), choosing::jobs(), commands::jobs()]
        .into_iter()
        .flatten()
        .collect()
});

fn script(line: impl Into<String>) -> Contender {
    Contender::Script(line.into())
}
