//! What the planner asks of an objective.

use crate::Results;

/// Says what measuring each open row is worth, for all targets together. It may keep state to
/// save work, but its scores must depend on its arguments alone.
pub trait Objective: Send {
    /// Why rows could not be rated.
    type Error: From<crate::Error>;

    /// Scores the sorted rows `open`, or at least one of them. `results` has an entry for each target.
    fn rate(&mut self, results: &[Results], open: Vec<usize>) -> Result<Ratings, Self::Error>;

    /// Whether pending rows shape the scores, which loses its point when hundreds are pending.
    fn plans_ahead(&self) -> bool {
        true
    }
}

/// Rows and their scores. The highest is picked, and of equals the first.
#[derive(Clone, Debug)]
pub struct Ratings {
    pub(crate) rows: Vec<usize>,
    pub(crate) scores: Vec<f64>,
}

impl Ratings {
    /// Takes a score for each row.
    pub fn new(rows: Vec<usize>, scores: Vec<f64>) -> Self {
        Self { rows, scores }
    }

    /// Each row with its score.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> {
        self.rows.iter().copied().zip(self.scores.iter().copied())
    }
}
