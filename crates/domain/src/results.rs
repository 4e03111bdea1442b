//! One target's outcomes in all rows. Most rows are open, and take no memory.

use crate::{Outcome, Reading};
use std::collections::BTreeMap;

/// The outcome of one target in each of a number of rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    rows: usize,
    known: BTreeMap<usize, Outcome>,
}

/// How many rows are in each state. They add up to all rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)] // One for each `Outcome`.
pub struct Counts {
    pub measured: usize,
    pub pending: usize,
    pub skipped: usize,
    pub failed: usize,
    pub open: usize,
}

impl Results {
    /// All `rows` open.
    pub fn new(rows: usize) -> Self {
        Self { rows, known: BTreeMap::new() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// One row's outcome.
    pub fn get(&self, row: usize) -> &Outcome {
        self.known.get(&row).unwrap_or(&Outcome::Open)
    }

    /// Replaces one row's outcome.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn set(&mut self, row: usize, outcome: Outcome) {
        assert!(row < self.rows, "there is no row {row} among {}", self.rows);
        match outcome {
            Outcome::Open => self.known.remove(&row),
            _ => self.known.insert(row, outcome),
        };
    }

    /// The rows that are not open, in order.
    pub fn known(&self) -> impl Iterator<Item = (usize, &Outcome)> + Clone {
        self.known.iter().map(|(&row, outcome)| (row, outcome))
    }

    /// Every reading with its row, in order.
    pub fn readings(&self) -> impl Iterator<Item = (usize, Reading)> + Clone {
        self.known().flat_map(|(row, outcome)| {
            outcome.readings().iter().map(move |&reading| (row, reading))
        })
    }

    /// Every class that was given, with its row, in order.
    pub fn votes(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.known()
            .flat_map(|(row, outcome)| outcome.votes().iter().map(move |&class| (row, class)))
    }

    /// The sorted rows in which the outcome of any of `targets` is not open and passes `test`.
    pub fn rows_where(targets: &[Self], test: impl Fn(&Outcome) -> bool) -> Vec<usize> {
        let known = targets.iter().flat_map(Self::known);
        let mut rows = Vec::from_iter(known.filter(|known| test(known.1)).map(|known| known.0));
        rows.sort();
        rows.dedup();
        rows
    }

    /// The outcomes of `rows`, which are numbered afresh in that order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        rows.iter().map(|&row| self.get(row).clone()).collect()
    }

    /// The same outcomes in a table of more rows, or of fewer.
    #[must_use]
    pub fn resized(mut self, rows: usize) -> Self {
        self.known.split_off(&rows);
        Self { rows, ..self }
    }

    /// How many rows are in each state.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts { open: self.rows - self.known.len(), ..Counts::default() };
        for outcome in self.known.values() {
            match outcome {
                Outcome::Open => counts.open += 1,
                Outcome::Pending => counts.pending += 1,
                Outcome::Skipped => counts.skipped += 1,
                Outcome::Failed => counts.failed += 1,
                Outcome::Measured(_) | Outcome::Labelled(_) => counts.measured += 1,
            }
        }
        counts
    }
}

impl FromIterator<Outcome> for Results {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut rows = 0;
        let numbered = outcomes.into_iter().inspect(|_| rows += 1).enumerate();
        let known = numbered.filter(|(_, outcome)| !matches!(outcome, Outcome::Open)).collect();
        Self { rows, known }
    }
}
