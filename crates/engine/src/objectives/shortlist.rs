//! The rows that a model scores, which all targets share.

use crate::{Outcome, Results, Seed};
use std::collections::HashMap;

const MOST_FAILED: usize = 50;

/// A random sample of the rows that await a result, then the pending rows that it lacks, and some
/// failed ones.
#[derive(Debug)]
pub(super) struct Shortlist {
    pub(super) rows: Vec<usize>,
    /// How many of the rows are the sample.
    pub(super) sampled: usize,
    positions: HashMap<usize, usize>,
}

impl Shortlist {
    /// Picking a row does not change the sample. Each result does.
    pub(super) fn draw(results: &[Results], size: usize, seed: Seed) -> Self {
        let closed = closed_rows(results);
        let count = results.first().map_or(0, Results::rows);
        let mut rng = seed.named("shortlist").numbered(closed.len() as u64).rng();
        let drawn = rand::seq::index::sample(&mut rng, count, count.min(size + closed.len()));
        let awaited = drawn.into_iter().filter(|row| closed.binary_search(row).is_err());
        let mut rows = Vec::from_iter(awaited.take(size));
        let sampled = rows.len();
        let pending = Results::rows_where(results, |outcome| *outcome == Outcome::Pending);
        rows.extend(Vec::from_iter(pending.into_iter().filter(|row| !rows.contains(row))));
        let failed = Results::rows_where(results, |outcome| *outcome == Outcome::Failed);
        rows.extend(Vec::from_iter(
            failed.into_iter().take(MOST_FAILED).filter(|row| !rows.contains(row)),
        ));
        Self { positions: rows.iter().copied().zip(0..).collect(), rows, sampled }
    }

    pub(super) fn position(&self, row: usize) -> Option<usize> {
        self.positions.get(&row).copied()
    }

    /// Those of the sorted rows `open` that are in the sample, with their positions, in order.
    pub(super) fn among(&self, open: &[usize]) -> Vec<(usize, usize)> {
        let sample = self.rows[..self.sampled].iter().copied().zip(0..);
        let mut found = Vec::from_iter(sample.filter(|(row, _)| open.binary_search(row).is_ok()));
        found.sort_unstable();
        found
    }
}

/// The sorted rows in which no target awaits a result.
fn closed_rows(results: &[Results]) -> Vec<usize> {
    let mut rows = Results::rows_where(results, |outcome| !outcome.is_awaited());
    rows.retain(|&row| results.iter().all(|target| !target.get(row).is_awaited()));
    rows
}

/// Whether two states of the results differ only in which rows are open and which pending.
pub(super) fn differ_only_in_pending(before: &[Results], now: &[Results]) -> bool {
    let is_settled = |known: &(usize, &Outcome)| !known.1.is_awaited();
    let are_alike = |(a, b): (&Results, &Results)| {
        a.known().filter(is_settled).eq(b.known().filter(is_settled))
    };
    before.len() == now.len() && before.iter().zip(now).all(are_alike)
}
