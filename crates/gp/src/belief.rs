//! What the model believes of some rows' true values, as further rows are planned.

use crate::kernel::Weighted;
use crate::member::Member;
use crate::model::WIDENING;
use crate::posterior::Posterior;
use crate::{Bounds, Error, Gp};
use faer::{Col, Mat, MatRef};
use fewlabel_linalg::select_rows;
use fewlabel_seed::Seed;
use fewlabel_stats::{normal_cdf, normal_log_density};
use rand::RngExt;
use rayon::prelude::*;

/// Warped values are standardised, and a member gives no weight beyond this.
const FARTHEST: f64 = 50.0;

/// A direction from a threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Higher values.
    Above,
    /// Lower values.
    Below,
}

/// The true values of some rows: under each member, jointly normal once they are warped.
#[derive(Debug)]
pub struct Belief<'a> {
    parts: Vec<Part<'a>>,
    /// Of the labels.
    unit: f64,
    /// As the user gave them.
    bounds: Bounds,
}

#[derive(Debug)]
struct Part<'a> {
    member: &'a Member,
    rows: Weighted,
    means: Vec<f64>,
    /// Over all hyperparameters, before any row was committed.
    deviations: Vec<f64>,
    /// At the mode: V for which V·Vᵀ is the covariance that is explained, and the variances at first and now.
    explained: Mat<f64>,
    first_variances: Vec<f64>,
    variances: Vec<f64>,
}

impl<'a> Belief<'a> {
    /// Takes an [informed](Gp::is_informed) model.
    pub fn new(gp: &'a Gp, x: MatRef<'_, f64>) -> Result<Self, Error> {
        gp.space.check(x)?;
        // The normal that is as wide as Student's distribution.
        let widening = WIDENING * (1.0 + 2.0 / gp.used.readings.len().max(1) as f64).sqrt();
        let part = |member: &'a Member| {
            let mode = &member.posteriors[0];
            let rows = mode.kernel.weigh(member.view.embed(x));
            let (explained, mut variances) = mode.explain(&rows, &mode.covariances(&rows));
            variances.iter_mut().for_each(|variance| *variance = variance.max(1e-12));
            let (means, deviations) = member
                .estimate(x)
                .iter()
                .map(|moments| (moments.mean, widening * moments.variance.max(1e-18).sqrt()))
                .unzip();
            Part {
                member,
                rows,
                means,
                deviations,
                explained,
                first_variances: variances.clone(),
                variances,
            }
        };
        Ok(Self {
            parts: gp.members.par_iter().map(part).collect(),
            unit: gp.used.unit,
            bounds: gp.used.task.bounds(),
        })
    }

    /// Counts `row` as measured, with the result that is expected of it.
    pub fn commit(&mut self, row: usize) {
        for part in &mut self.parts {
            let update =
                part.covariance(row) / (part.variances[row] + part.mode().kernel.noise).sqrt();
            part.variances
                .iter_mut()
                .zip(update.iter())
                .for_each(|(variance, part)| *variance = (*variance - part * part).max(1e-12));
            part.explained.push_col(update.as_ref());
        }
    }

    fn mean(&self, of: impl Fn(&Part<'_>) -> f64) -> f64 {
        self.parts.iter().map(|part| part.member.weight * of(part)).sum()
    }

    /// A row's likeliest value.
    pub fn value(&self, row: usize) -> f64 {
        let value = self.unit * self.mean(|part| part.member.warp.label(part.means[row]));
        self.bounds.clamp(value)
    }

    /// The standard deviation of measuring it.
    pub fn noise(&self, row: usize) -> f64 {
        let noise = |part: &Part<'_>| {
            let deviation = (part.mode().kernel.noise * part.mode().scale()).sqrt();
            let [low, high] = [-deviation, deviation]
                .map(|offset| part.member.warp.label(part.means[row] + offset));
            (high - low) / 2.0
        };
        self.unit * self.mean(noise)
    }

    /// The share of its variance that the committed rows leave.
    pub fn share_left(&self, row: usize) -> f64 {
        self.mean(|part| part.variances[row] / part.first_variances[row])
    }

    fn warped(&self, part: &Part<'_>, value: f64) -> f64 {
        part.member.warp.apply((value / self.unit).clamp(-1e100, 1e100)).clamp(-FARTHEST, FARTHEST)
    }

    /// The chance that a row's value is within `range`, before any row was committed.
    pub fn chance_within(&self, row: usize, range: Bounds) -> f64 {
        if range.low() > self.bounds.high() || range.high() < self.bounds.low() {
            return 0.0;
        }
        let chance = |part: &Part<'_>| {
            let z = |end: f64| (self.warped(part, end) - part.means[row]) / part.deviations[row];
            let low =
                if range.low() <= self.bounds.low() { f64::NEG_INFINITY } else { z(range.low()) };
            let high =
                if range.high() >= self.bounds.high() { f64::INFINITY } else { z(range.high()) };
            // Taking the nearer tail keeps a small chance from being rounded to 0.
            if low > 0.0 {
                normal_cdf(-low) - normal_cdf(-high)
            } else {
                normal_cdf(high) - normal_cdf(low)
            }
        };
        self.mean(chance)
    }

    /// For each of `thresholds`, which go ever farther to one `side`: how far a row's value is
    /// expected to pass it. Between two thresholds, a warp counts as straight.
    pub fn expected_excesses(&self, row: usize, thresholds: &[f64], side: Side) -> Vec<f64> {
        let (sign, bound) =
            if side == Side::Above { (1.0, self.bounds.high()) } else { (-1.0, self.bounds.low()) };
        let mut excesses = vec![0.0; thresholds.len()];
        for part in &self.parts {
            let deviation =
                part.deviations[row] * (part.variances[row] / part.first_variances[row]).sqrt();
            let excess = |warped: f64| {
                deviation * normal_excess(sign * (part.means[row] - warped) / deviation)
            };
            // The value and its warp at the outer end of each stretch, and what lies beyond it.
            let mut outer: Option<[f64; 3]> = None;
            let mut sum = 0.0;
            for (total, &threshold) in excesses.iter_mut().zip(thresholds).rev() {
                let value = self.bounds.clamp(threshold) / self.unit;
                let warped = self.warped(part, value * self.unit);
                let own = excess(warped);
                sum += match outer {
                    Some([outer_value, outer_warped, beyond]) if outer_warped != warped => {
                        (own - beyond) * (outer_value - value) / (outer_warped - warped)
                    }
                    // No value lies beyond the end of a root or a logarithm, so all pass such a stretch or none.
                    Some([outer_value, ..]) => {
                        let is_passed =
                            sign * (part.member.warp.label(part.means[row]) - outer_value) >= 0.0;
                        (outer_value - value).abs() * f64::from(is_passed)
                    }
                    None => {
                        let slope =
                            (part.member.warp.label(warped + 0.25 * sign) - value).abs() / 0.25;
                        slope
                            * (own
                                - if bound.is_finite() {
                                    excess(self.warped(part, bound))
                                } else {
                                    0.0
                                })
                    }
                };
                outer = Some([value, warped, own]);
                // A threshold that is past the other bound is passed for certain.
                *total += part.member.weight
                    * self.unit
                    * (sum + (sign * (value - threshold / self.unit)).max(0.0));
            }
        }
        excesses
    }

    /// A column of joint values of `rows` for each of `count` draws. No row may have been committed.
    pub fn draws(&self, rows: &[usize], count: usize, seed: Seed) -> Result<Mat<f64>, Error> {
        let mut rng = seed.rng();
        let mut draws = Mat::zeros(rows.len(), 0);
        let mut weight = 0.0;
        for part in &self.parts {
            let mut covariance = Mat::zeros(rows.len(), 0);
            rows.iter().for_each(|&row| {
                covariance.push_col(select_rows(part.covariance(row).as_mat(), rows).col(0))
            });
            (0..rows.len())
                .for_each(|i| covariance[(i, i)] = 1.001 * part.variances[rows[i]] + 1e-9);
            let factors = covariance.llt(faer::Side::Lower).map_err(|_| Error::IllConditioned)?;
            weight += part.member.weight;
            while (draws.ncols() as f64) < (weight * count as f64).round() {
                // Box and Muller's method.
                let normals = Col::from_fn(rows.len(), |_| {
                    (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt()
                        * (std::f64::consts::TAU * rng.random::<f64>()).cos()
                });
                let offsets = factors.L() * normals;
                let value = |i: usize| {
                    part.member.warp.label(
                        part.means[rows[i]]
                            + offsets[i] * part.deviations[rows[i]] / covariance[(i, i)].sqrt(),
                    )
                };
                draws.push_col(Col::from_fn(rows.len(), |i| self.unit * value(i)).as_ref());
            }
        }
        Ok(draws)
    }
}

impl Part<'_> {
    fn mode(&self) -> &Posterior {
        &self.member.posteriors[0]
    }

    /// What is left of every row's covariance with `row`.
    fn covariance(&self, row: usize) -> Col<f64> {
        let prior = self.mode().kernel.between(&self.rows, &self.rows, row..row + 1);
        prior.col(0) - &self.explained * self.explained.row(row).transpose()
    }
}

/// E[max(z + ε, 0)] for a standard normal ε. The far tail is its asymptotic series.
fn normal_excess(z: f64) -> f64 {
    let density = normal_log_density(z).exp();
    if z < -12.0 { density / (z * z + 3.0) } else { density + z * normal_cdf(z) }
}
