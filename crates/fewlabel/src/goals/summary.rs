//! What a status says of the goals.

use crate::Verdict;
use serde::Serialize;

/// How far the search for the best row has got.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GoalStatus {
    /// The number that a spreadsheet shows beside the first row of `best`.
    pub best_row: Option<usize>,
    /// The chance that ten more rows beat it by more than the noise. In a trade-off, that they add to
    /// the front; and while no row meets the specification, that one of them does.
    pub improve_chance: Option<f64>,
    /// Whether to go on.
    pub verdict: Verdict,
    /// The same in a sentence.
    pub advice: String,
    /// The best row so far and its figures, in a sentence.
    pub best: String,
    /// The rows that qualify and that no other beats.
    pub front: Vec<usize>,
}
