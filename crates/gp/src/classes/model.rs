//! The fitted model of classes: a mixture of experts, and its calibration.

use super::calibration::Calibration;
use super::expert::{Expert, one_hot};
use super::selection::select;
use super::space::ClassSpace;
use crate::{Design, Error, Gp, Space};
use faer::{Mat, MatRef, Scale};
use fewlabel_linalg::{Interrupt, select_rows};
use fewlabel_seed::Seed;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};

const BLOCK_ROWS: usize = 256;
/// Doubt falls by e for each such share of the median margin.
const MARGIN_SHARE: f64 = 0.4;
const LEAST_DOUBT: f64 = 1e-30;

/// A fitted Gaussian process for classes. Its matrices of probabilities have a column for each row,
/// and a row for each of its [classes](Self::classes).
#[derive(Clone, Debug)]
pub struct GpClassifier {
    space: Space,
    classes: Vec<usize>,
    /// The best first, each with its weight.
    experts: Vec<(f64, Expert)>,
    calibration: Calibration,
    /// The positions of the labels that are used, and their scores when each is left out.
    used: Vec<usize>,
    left_out: Mat<f64>,
}

impl GpClassifier {
    /// Fits the `labels` of the rows `x`. Any numbers can stand for classes, and there may be no labels.
    /// Of more than [`Gp::MOST_LABELS`], a fixed sample is used that has every class.
    pub fn fit(space: &ClassSpace, x: MatRef<'_, f64>, labels: &[usize]) -> Result<Self, Error> {
        Error::check_count("labels, one for each row", x.nrows(), labels.len())?;
        space.space.check(x)?;
        let used = sample(labels);
        let classes = Vec::from_iter(BTreeSet::from_iter(used.iter().map(|&i| labels[i])));
        let y = Vec::from_iter(
            used.iter().map(|&i| classes.partition_point(|&class| class < labels[i])),
        );
        let experts = select(space, select_rows(x, &used).as_ref(), &y, classes.len())?;
        let one_hot = one_hot(&y, classes.len());
        let left_out = mixed(&experts, |expert| expert.left_out_scores(&one_hot));
        let fitted = experts
            .iter()
            .filter(|(_, expert)| expert.posterior.kernel.has_relevances())
            .map(|expert| expert.0)
            .sum();
        let calibration = Calibration::fit(&left_out, &y).humbled(fitted, y.len());
        Ok(Self { space: space.space.clone(), classes, experts, calibration, used, left_out })
    }

    /// The classes that it has seen, in ascending order.
    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// The calibrated probabilities of the rows `x`.
    pub fn probabilities(&self, x: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
        Ok(self.calibration.probabilities(self.scores(x)?))
    }

    /// The same for the rows `x` that it was fitted to, each without its own label.
    pub fn leave_one_out(&self, x: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
        let mut scores = if x.nrows() > self.used.len() {
            self.scores(x)?
        } else {
            Mat::zeros(self.classes.len(), self.used.len())
        };
        self.used
            .iter()
            .zip(self.left_out.col_iter())
            .for_each(|(&i, own)| scores.col_mut(i).copy_from(own));
        Ok(self.calibration.probabilities(scores))
    }

    /// What labels of the rows `x` would be worth, with each row counting by how close its two likeliest
    /// classes are. The first `reference` rows stand for a pool of `pool` open rows.
    pub fn design(
        &self,
        x: MatRef<'_, f64>,
        reference: usize,
        pool: usize,
    ) -> Result<Design, Error> {
        let scores = self.scores(x)?;
        let margins = Vec::from_iter((0..x.nrows()).map(|row| margin(scores.col_as_slice(row))));
        let scale = MARGIN_SHARE * fewlabel_stats::quantile(&margins, 0.5).unwrap_or(0.0);
        let doubts = margins
            .iter()
            .map(|margin| (-margin / scale.max(1e-9)).exp().max(LEAST_DOUBT))
            .collect();
        let best = &self.experts[0].1;
        Ok(Design::of_doubts(&best.posterior, best.rows(x), doubts, reference, pool))
    }

    fn scores(&self, x: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
        self.space.check(x)?;
        let of_block = |first: usize| {
            Interrupt::check()?;
            let block = x.subrows(first, BLOCK_ROWS.min(x.nrows() - first));
            Ok(mixed(&self.experts, |expert| expert.scores(&expert.rows(block))))
        };
        let blocks: Vec<Mat<f64>> = (0..x.nrows())
            .into_par_iter()
            .step_by(BLOCK_ROWS)
            .map(of_block)
            .collect::<Result<_, Error>>()?;
        Ok(Mat::from_fn(self.classes.len(), x.nrows(), |class, row| {
            blocks[row / BLOCK_ROWS][(class, row % BLOCK_ROWS)]
        }))
    }
}

fn mixed(experts: &[(f64, Expert)], scores: impl Fn(&Expert) -> Mat<f64>) -> Mat<f64> {
    let each = experts.iter().map(|(weight, expert)| Scale(*weight) * scores(expert));
    each.reduce(|sum, part| sum + part).unwrap_or_else(Mat::new)
}

/// The lead of the highest score over the next. With one class, no row is surer than another.
fn margin(scores: &[f64]) -> f64 {
    let [first, second] = scores.iter().fold([f64::MIN; 2], |[first, second], &score| {
        [first.max(score), second.max(first.min(score))]
    });
    if scores.len() < 2 { 0.0 } else { first - second }
}

/// Positions of labels in random order. Each class's first two are never left out.
fn sample(labels: &[usize]) -> Vec<usize> {
    let mut rng = Seed::new(0).rng();
    let mut positions = Vec::from_iter(0..labels.len());
    positions.shuffle(&mut rng);
    let mut seen = HashMap::new();
    positions.sort_by_cached_key(|&i| {
        (*seen.entry(labels[i]).and_modify(|count| *count += 1).or_insert(0usize)).min(2)
    });
    positions.truncate(Gp::MOST_LABELS);
    positions.shuffle(&mut rng);
    positions
}
