//! Rank tests for treatments that were applied to the same blocks.

use crate::ranks::scatter;
use crate::significance::normal_cdf;
use crate::{Alternative, Error, Omnibus, check_paired, midranks};

/// The most differences for which Wilcoxon's distribution is counted out exactly.
const EXACT_UP_TO: usize = 50;

/// Friedman's test. Each block, such as a data set, holds one value for each treatment.
pub fn friedman(blocks: &[impl AsRef<[f64]>]) -> Result<Omnibus, Error> {
    let first = blocks.first().ok_or(Error::Empty)?.as_ref();
    let (count, treatments) = (blocks.len() as f64, first.len() as f64);
    let (mut rank_sums, mut within) = (vec![0.0; first.len()], 0.0);
    for block in blocks {
        check_paired(first, block.as_ref())?;
        let ranks = midranks(block.as_ref())?;
        rank_sums.iter_mut().zip(&ranks).for_each(|(sum, rank)| *sum += rank);
        within += scatter(&ranks);
    }
    let mean_ranks: Vec<f64> = rank_sums.iter().map(|sum| sum / count).collect();
    let between = count * scatter(&mean_ranks);
    Omnibus::new(between, within / (count * (treatments - 1.0)), mean_ranks)
}

/// What Wilcoxon's test does with a difference of zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Zeros {
    /// Drop it before ranking, as Wilcoxon did.
    #[default]
    Drop,
    /// Rank it, then drop its rank, as Pratt did.
    Pratt,
}

/// Wilcoxon's signed-rank test. By default it is two-sided, drops zeros, and is exact (given the
/// ties) up to 50 differences.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Wilcoxon {
    alternative: Alternative,
    zeros: Zeros,
    asymptotic: bool,
    continuity: bool,
}

/// The result of [`Wilcoxon::test`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SignedRank {
    /// The sum of the ranks of the positive differences.
    pub w_plus: f64,
    /// The sum of the ranks of the negative differences.
    pub w_minus: f64,
    /// The p-value.
    pub p: f64,
}

impl Wilcoxon {
    /// Sets the alternative.
    pub fn alternative(self, alternative: Alternative) -> Self {
        Self { alternative, ..self }
    }

    /// Sets the treatment of zeros.
    pub fn zeros(self, zeros: Zeros) -> Self {
        Self { zeros, ..self }
    }

    /// Uses the normal approximation at any size.
    pub fn asymptotic(self) -> Self {
        Self { asymptotic: true, ..self }
    }

    /// Corrects the normal approximation for continuity.
    pub fn continuity_correction(self) -> Self {
        Self { continuity: true, ..self }
    }

    /// Tests the differences `x − y`.
    pub fn test(self, x: &[f64], y: &[f64]) -> Result<SignedRank, Error> {
        check_paired(x, y)?;
        let mut differences: Vec<f64> = x.iter().zip(y).map(|(x, y)| x - y).collect();
        if differences.iter().all(|&difference| difference == 0.0) {
            return Ok(SignedRank { w_plus: 0.0, w_minus: 0.0, p: 1.0 });
        }
        differences.retain(|&difference| difference != 0.0 || self.zeros == Zeros::Pratt);
        let sizes: Vec<f64> = differences.iter().map(|difference| difference.abs()).collect();
        let signed = differences.iter().zip(midranks(&sizes)?).filter(|&(&d, _)| d != 0.0);
        let w_plus =
            signed.clone().filter(|&(&d, _)| d > 0.0).fold(0.0, |sum, (_, rank)| sum + rank);
        let ranks: Vec<f64> = signed.map(|(_, rank)| rank).collect();
        let w_minus = ranks.iter().sum::<f64>() - w_plus;
        let p = self.alternative.p(self.at_most(w_plus, &ranks), self.at_most(w_minus, &ranks));
        Ok(SignedRank { w_plus, w_minus, p })
    }

    /// The chance that ranks given random signs have a positive sum of at most `w`.
    fn at_most(self, w: f64, ranks: &[f64]) -> f64 {
        if self.asymptotic || ranks.len() > EXACT_UP_TO {
            let mean = ranks.iter().sum::<f64>() / 2.0;
            let variance = ranks.iter().map(|rank| rank * rank).sum::<f64>() / 4.0;
            let correction = if self.continuity { 0.5 } else { 0.0 };
            return normal_cdf((w + correction - mean) / variance.sqrt());
        }
        // Midranks are multiples of a half, so their doubles can index the sums.
        let mut chances = vec![0.0; (2.0 * w) as usize + 1];
        chances[0] = 1.0;
        for step in ranks.iter().map(|rank| (2.0 * rank) as usize) {
            for sum in (0..chances.len()).rev() {
                let included = sum.checked_sub(step).map_or(0.0, |without| chances[without]);
                chances[sum] = (chances[sum] + included) / 2.0;
            }
        }
        chances.iter().sum()
    }
}
