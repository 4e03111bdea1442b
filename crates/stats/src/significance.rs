//! From statistics to p-values, and p-values adjusted for their number.

use crate::Error;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

/// What a test takes as evidence against "no difference".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alternative {
    /// A difference either way.
    #[default]
    TwoSided,
    /// The first sample tends to be smaller.
    Less,
    /// The first sample tends to be larger.
    Greater,
    /// One-sided in the direction that was observed: half the two-sided p. Some papers and R's
    /// `dunn.test` report this. It rejects twice as often as its level says.
    Observed,
}

impl Alternative {
    /// The p-value, from those of the two one-sided tests.
    pub(crate) fn p(self, less: f64, greater: f64) -> f64 {
        match self {
            Self::TwoSided => (2.0 * less.min(greater)).min(1.0),
            Self::Less => less,
            Self::Greater => greater,
            Self::Observed => less.min(greater),
        }
    }
}

/// A test of whether any of several groups differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Omnibus {
    /// The tie-corrected statistic: chi-squared with one degree of freedom fewer than groups.
    pub statistic: f64,
    /// Its upper tail.
    pub p: f64,
    /// Each group's mean rank.
    pub mean_ranks: Vec<f64>,
}

impl Omnibus {
    /// Compares the scatter `between` the groups' mean ranks with the `variance` of one rank.
    pub(crate) fn new(between: f64, variance: f64, mean_ranks: Vec<f64>) -> Result<Self, Error> {
        let groups = mean_ranks.len();
        let null = ChiSquared::new(groups as f64 - 1.0).map_err(|_| Error::TooFewGroups(groups))?;
        let statistic = if variance > 0.0 { between / variance } else { 0.0 };
        Ok(Self { statistic, p: null.sf(statistic), mean_ranks })
    }
}

pub(crate) fn normal_cdf(z: f64) -> f64 {
    Normal::standard().cdf(z)
}

/// The value below which a standard normal variable falls with the given probability.
pub fn normal_quantile(probability: f64) -> Result<f64, Error> {
    Ok(Normal::standard().inverse_cdf(check_probability(probability)?))
}

/// The same for Student's t with `freedom` degrees of freedom, which must be above 0.
pub fn student_quantile(probability: f64, freedom: f64) -> Result<f64, Error> {
    let student = StudentsT::new(0.0, 1.0, freedom).map_err(|_| Error::Empty)?;
    Ok(student.inverse_cdf(check_probability(probability)?))
}

fn check_probability(p: f64) -> Result<f64, Error> {
    if (0.0..=1.0).contains(&p) { Ok(p) } else { Err(Error::Probability(p)) }
}

/// Adjusts p-values, in their given order, to control the false discovery rate.
pub fn benjamini_hochberg(p: &[f64]) -> Result<Vec<f64>, Error> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    let (mut adjusted, mut least) = (vec![0.0; p.len()], 1.0f64);
    for (place, &test) in order.iter().enumerate().rev() {
        least = least.min(check_probability(p[test])? * p.len() as f64 / (place + 1) as f64);
        adjusted[test] = least;
    }
    Ok(adjusted)
}
