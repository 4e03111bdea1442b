//! What makes a row possible.

use super::linear::{Linear, Point};
use super::variable::Variable;

/// Sums that differ by less than this share of their terms differ only by binary arithmetic.
const TOLERANCE: f64 = 1e-13;

/// The rows that may be invented.
#[derive(Clone, Debug)]
pub struct Region {
    /// One for each input.
    pub variables: Vec<Variable>,
    /// No input is a part of two.
    pub mixtures: Vec<Mixture>,
    /// All must hold.
    pub rules: Vec<Rule>,
}

/// Inputs with a fixed sum.
#[derive(Clone, Debug)]
pub struct Mixture {
    /// Their positions.
    pub parts: Vec<usize>,
    /// Their sum.
    pub total: f64,
    /// How many of them may be other than 0.
    pub most_used: usize,
}

/// A sum that must be at most 0.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The sum.
    pub sum: Linear,
    /// Whether it must be exactly 0.
    pub is_equation: bool,
    /// Whether 0 itself is too much.
    pub is_strict: bool,
}

impl Rule {
    /// By how much the sum must change, if it must.
    pub(super) fn shortfall(&self, point: &Point) -> Option<f64> {
        let sum = self.sum.at(|input| point[input]);
        let size = self.sum.constant.abs()
            + self.sum.terms.iter().map(|term| term.at(point[term.input]).abs()).sum::<f64>();
        let is_zero = sum.abs() <= TOLERANCE * size;
        let holds = if is_zero { !self.is_strict } else { sum < 0.0 && !self.is_equation };
        (!holds).then_some(if is_zero { -1e-9 * size - f64::MIN_POSITIVE } else { -sum })
    }
}

impl Mixture {
    /// What the parts lack of the total, if anything.
    pub(super) fn shortfall(&self, point: &Point) -> Option<f64> {
        let lack = self.total - self.parts.iter().map(|&part| point[part]).sum::<f64>();
        (lack.abs() > TOLERANCE * self.total.abs().max(1.0)).then_some(lack)
    }

    pub(super) fn used(&self, point: &Point) -> usize {
        self.parts.iter().filter(|&&part| point[part] != 0.0).count()
    }
}

impl Region {
    pub(super) fn mixture_of(&self, input: usize) -> Option<&Mixture> {
        self.mixtures.iter().find(|mixture| mixture.parts.contains(&input))
    }
}
