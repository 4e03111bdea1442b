//! From scores to probabilities.
//!
//! Actively chosen labels are the hard ones, so their share of mistakes says little about the rest. How
//! the mistakes fall off with the score does carry over, and a prior stands in where they cannot show it.

use faer::Mat;

/// The logarithm of the sharpness has this prior deviation.
const LOG_DEVIATION: f64 = 0.35;
/// Fitting a kernel spends about this many labels.
const FITTED_LABELS: f64 = 16.0;
/// Chosen rows agree with each other better than the rest agree with them, by about this share of the sharpness.
const CHOSEN_FLATTERY: f64 = 0.2;
/// Each with its prior weight.
const FLIPS: [(f64, f64); 4] = [(0.002, 0.55), (0.02, 0.25), (0.07, 0.15), (0.2, 0.05)];

/// A softmax of the scores, except that a share of all rows has any class at random.
#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    sharpness: f64,
    flips: f64,
}

impl Calibration {
    pub(super) const USUAL: Self = Self { sharpness: 2.0, flips: 0.01 };

    /// The posterior mean over a grid. Takes a column of left-out scores for each label.
    pub(super) fn fit(scores: &Mat<f64>, labels: &[usize]) -> Self {
        let mut grid = Vec::new();
        for z in (-8..=8).map(|step| f64::from(step) / 2.0) {
            let sharpness = Self::USUAL.sharpness * (LOG_DEVIATION * z).exp();
            let unflipped = Self { sharpness, flips: 0.0 }.chances(scores, labels);
            for (flips, prior) in FLIPS {
                let likelihood = unflipped
                    .iter()
                    .map(|chance| (chance * (1.0 - flips) + flips / scores.nrows() as f64).ln());
                grid.push((
                    prior.ln() - z * z / 2.0 + likelihood.sum::<f64>(),
                    Self { sharpness, flips },
                ));
            }
        }
        let top = grid.iter().fold(f64::MIN, |top, point| top.max(point.0));
        let sum = |of: fn(Self) -> f64| {
            grid.iter().map(|point| (point.0 - top).exp() * of(point.1)).sum::<f64>()
        };
        Self {
            sharpness: sum(|point| point.sharpness) / sum(|_| 1.0),
            flips: sum(|point| point.flips) / sum(|_| 1.0),
        }
    }

    /// Left-out scores flatter a kernel that was itself fitted to the labels, and more so the fewer they
    /// are. `share` is the weight of such kernels.
    pub(super) fn humbled(self, share: f64, labels: usize) -> Self {
        let flattery = CHOSEN_FLATTERY + share * FITTED_LABELS / labels.max(1) as f64;
        Self { sharpness: self.sharpness / (1.0 + flattery), ..self }
    }

    pub(super) fn log_likelihood(self, scores: &Mat<f64>, labels: &[usize]) -> f64 {
        self.chances(scores, labels).iter().map(|chance| chance.ln()).sum()
    }

    fn chances(self, scores: &Mat<f64>, labels: &[usize]) -> Vec<f64> {
        let probabilities = self.probabilities(scores.clone());
        labels.iter().enumerate().map(|(row, &label)| probabilities[(label, row)]).collect()
    }

    /// Takes a column of scores for each row.
    pub(super) fn probabilities(self, mut scores: Mat<f64>) -> Mat<f64> {
        let at_random = self.flips / scores.nrows() as f64;
        for row in 0..scores.ncols() {
            let scores = scores.col_as_slice_mut(row);
            let top = scores.iter().copied().fold(f64::MIN, f64::max);
            scores.iter_mut().for_each(|score| *score = (self.sharpness * (*score - top)).exp());
            let total: f64 = scores.iter().sum();
            scores
                .iter_mut()
                .for_each(|odds| *odds = (1.0 - self.flips) * *odds / total + at_random);
        }
        scores
    }
}
