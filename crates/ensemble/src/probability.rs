//! From distances to probabilities: the paper's equation 1.

use crate::Error;
use serde::{Deserialize, Serialize};
use std::convert::identity;

/// The exponent of [`ProbabilityMap::Power`]: finite and above zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Exponent(f64);

impl TryFrom<f64> for Exponent {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self, Error> {
        let valid = value.is_finite() && value > 0.0;
        Error::check("exponent", "finite and above 0, such as 4", value, valid).map(Self)
    }
}

/// The readings of equation 1. Each keeps the nearest class the most probable.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ProbabilityMap {
    /// In proportion to D⁻ᵍ, which ignores the scale of the features. The default, with g = 4.
    Power(Exponent),
    /// In proportion to exp((y + 1) / 2), with y from −1 for the farthest class to 1 for the nearest.
    Exponential,
    /// In proportion to exp((y + 1)²), with the same y.
    SquaredExponential,
}

impl Default for ProbabilityMap {
    fn default() -> Self {
        Self::Power(Exponent(4.0))
    }
}

impl ProbabilityMap {
    /// Turns one pattern's squared distances D to the classes into probabilities, in place.
    pub fn apply(self, values: &mut [f64]) {
        let least = |a: f64, b: f64| if b < a { b } else { a };
        let nearest = fold_in_strands(values, identity, f64::INFINITY, least);
        if self == Self::default() {
            // With no call and no branch in it, this loop vectorises.
            let ratio = |value: f64| if value == nearest { 1.0 } else { nearest / value };
            values.iter_mut().for_each(|value| *value = (ratio(*value) * ratio(*value)).powi(2));
            return normalise(values);
        }
        let farthest = values.iter().copied().fold(0.0, f64::max);
        for value in values.iter_mut() {
            let ratio = if *value == nearest { 1.0 } else { nearest / *value };
            let closeness =
                || if ratio == 1.0 { 1.0 } else { (farthest - *value) / (farthest - nearest) };
            *value = match self {
                Self::Power(Exponent(g)) if g == f64::from(g as i32) => ratio.powi(g as i32),
                Self::Power(Exponent(g)) => ratio.powf(g),
                Self::Exponential => closeness().exp(),
                Self::SquaredExponential => (2.0 * closeness()).powi(2).exp(),
            };
        }
        normalise(values);
    }
}

fn normalise(values: &mut [f64]) {
    let share = fold_in_strands(values, identity, 0.0, |a, b| a + b).recip();
    values.iter_mut().for_each(|value| *value *= share);
}

/// A plain fold would make each of a thousand classes wait for the one before.
pub(crate) fn fold_in_strands(
    values: &[f64],
    term: impl Fn(f64) -> f64,
    neutral: f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut strands = [neutral; 8];
    for chunk in chunks {
        strands
            .iter_mut()
            .zip(chunk)
            .for_each(|(strand, &value)| *strand = join(*strand, term(value)));
    }
    strands.into_iter().chain(rest.iter().copied().map(term)).fold(neutral, join)
}
