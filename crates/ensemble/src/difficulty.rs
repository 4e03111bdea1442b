//! How hard a pattern is: the paper's equations 3 to 5.

use crate::probability::fold_in_strands;
use crate::{Error, most_probable};
use serde::{Deserialize, Serialize};

/// The squared distance from the probabilities to the one-hot target of `class`, from 0 to 2.
pub fn divergence(probabilities: &[f64], class: usize) -> f64 {
    let squares = |others: &[f64]| fold_in_strands(others, |p| p * p, 0.0, |a, b| a + b);
    match probabilities.split_at_checked(class) {
        Some((before, [own, after @ ..])) => squares(before) + (own - 1.0).powi(2) + squares(after),
        _ => squares(probabilities),
    }
}

/// The [`divergence`] below ½, else 1. Every misclassified pattern reaches ½.
///
/// ```
/// use fewlabel_ensemble::difficulty;
///
/// assert_eq!(difficulty(&[0.75, 0.25], 0), 0.125);
/// assert_eq!(difficulty(&[0.75, 0.25], 1), 1.0);
/// ```
pub fn difficulty(probabilities: &[f64], class: usize) -> f64 {
    Difficulty::default().of(probabilities, class)
}

/// The divergence from which a pattern counts as wholly difficult: above 0 and at most 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Threshold(f64);

impl TryFrom<f64> for Threshold {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self, Error> {
        let valid = value > 0.0 && value <= 1.0;
        Error::check("threshold", "above 0 and at most 1, such as 0.5", value, valid).map(Self)
    }
}

/// The other readings of the difficulty. The default is [`difficulty`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Difficulty {
    /// From here up, the difficulty is 1.
    pub threshold: Threshold,
    /// Takes the square root of the divergence.
    pub root: bool,
    /// Gives a misclassified pattern 1 even below the threshold.
    pub force_mistakes: bool,
}

impl Default for Difficulty {
    fn default() -> Self {
        Self { threshold: Threshold(0.5), root: false, force_mistakes: false }
    }
}

impl Difficulty {
    /// The difficulty, from 0 to 1, of a pattern of `class` that got these probabilities.
    pub fn of(self, probabilities: &[f64], class: usize) -> f64 {
        let squared = divergence(probabilities, class);
        let value = if self.root { squared.sqrt() } else { squared };
        let forced = self.force_mistakes && most_probable(probabilities) != class;
        if forced || value >= self.threshold.0 { 1.0 } else { value }
    }
}
