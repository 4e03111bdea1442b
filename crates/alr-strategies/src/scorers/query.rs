//! What a scorer sees, and what it must answer.

use crate::{Cell, Error, Pool, Seed};

/// Rates candidates for one target. A scorer may keep state between queries to save work, but
/// its scores should depend on the query alone.
pub trait Score: Send {
    /// One score of zero or more for each of the sorted rows `candidates`. The highest is picked.
    fn score(&mut self, query: &Query<'_>, candidates: &[usize]) -> Result<Vec<f64>, Error>;
}

/// All that is known of one target at one step. Lists of rows are sorted.
pub struct Query<'a> {
    pub(super) pool: &'a Pool<'a>,
    pub(super) seed: Seed,
    pub(super) measured: Vec<usize>,
    pub(super) labels: Vec<f64>,
    pub(super) pending: Vec<usize>,
    pub(super) chosen: Vec<usize>,
}

impl<'a> Query<'a> {
    pub(crate) fn new(
        pool: &'a Pool<'a>,
        seed: Seed,
        cells: impl IntoIterator<Item = (usize, Cell)>,
    ) -> Self {
        let mut query =
            Self { pool, seed, measured: vec![], labels: vec![], pending: vec![], chosen: vec![] };
        for (row, cell) in cells {
            match cell {
                Cell::Measured(label) => {
                    query.measured.push(row);
                    query.labels.push(label);
                }
                Cell::Pending => query.pending.push(row),
                _ => continue,
            }
            query.chosen.push(row);
        }
        query
    }

    /// The pool.
    pub fn pool(&self) -> &'a Pool<'a> {
        self.pool
    }

    /// The key of this step's random stream.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The rows that have a label.
    pub fn measured(&self) -> &[usize] {
        &self.measured
    }

    /// Their labels.
    pub fn labels(&self) -> &[f64] {
        &self.labels
    }

    /// The rows whose labels are on their way.
    pub fn pending(&self) -> &[usize] {
        &self.pending
    }

    /// The labels over their largest magnitude, so that squares cannot overflow, or `None` while
    /// they are all equal and say nothing about the inputs.
    pub(super) fn informative_labels(&self) -> Option<Vec<f64>> {
        let unit = self.labels.iter().fold(0.0f64, |unit, label| unit.max(label.abs()));
        let differ = self.labels.iter().any(|&label| label != self.labels[0]);
        differ.then(|| self.labels.iter().map(|label| label / unit).collect())
    }
}
