//! The fitted model: a mixture of members.

use crate::member::{MOST_TO_LEARN_FROM, Member, ModelSelection};
use crate::posterior::Moments;
use crate::{Error, Level, Prediction, Space, outliers};
use faer::{Mat, MatRef};
use fewlabel_linalg::{Interrupt, select_rows};
use fewlabel_seed::Seed;
use rand::seq::SliceRandom;
use rayon::prelude::*;

/// Rows that are predicted together: their covariances with the labels stay in cache.
const BLOCK_ROWS: usize = 256;
/// No real target is a draw from the model, and its errors are about this much larger than it expects.
const WIDENING: f64 = 1.12;

/// A fitted Gaussian process.
#[derive(Clone, Debug)]
pub struct Gp {
    pub(crate) space: Space,
    /// The best first.
    pub(crate) members: Vec<Member>,
    /// The inputs of all labels.
    x: Mat<f64>,
    used: TrainingSet,
    set_aside: Vec<usize>,
}

/// Some of the labels, in units of their largest magnitude, and their standardised inputs.
#[derive(Clone, Debug)]
struct TrainingSet {
    positions: Vec<usize>,
    unit: f64,
    values: Vec<f64>,
    x: Mat<f64>,
}

impl TrainingSet {
    fn new(x: MatRef<'_, f64>, y: &[f64], positions: Vec<usize>) -> Self {
        let unit = positions.iter().fold(f64::MIN_POSITIVE, |unit, &i| unit.max(y[i].abs()));
        let values = positions.iter().map(|&i| y[i] / unit).collect();
        Self { x: select_rows(x, &positions), positions, unit, values }
    }

    fn log_evidence(&self, selection: &ModelSelection) -> f64 {
        let count = self.values.len().min(MOST_TO_LEARN_FROM);
        selection.log_evidence(count) - count as f64 * self.unit.ln()
    }
}

impl Gp {
    /// With more labels than this, the model rests on a fixed random sample of this many.
    pub const MOST_LABELS: usize = 2000;

    /// Fits the labels `y` of the rows `x`. The same arguments always give the same model.
    ///
    /// Until there are two different labels, every prediction is a [guess](Prediction::guess).
    pub fn fit(space: &Space, x: MatRef<'_, f64>, y: &[f64]) -> Result<Self, Error> {
        Error::check_targets(x.nrows(), y)?;
        let standardised = space.standardise(x)?;
        let mut positions = Vec::from_iter(0..y.len());
        if y.len() > MOST_TO_LEARN_FROM {
            positions.shuffle(&mut Seed::new(0).rng());
        }
        let select = |first: &[usize], left_out: &[usize]| {
            let rest = positions.iter().filter(|i| !left_out.contains(i));
            let labels = TrainingSet::new(
                standardised.as_ref(),
                y,
                first.iter().chain(rest).copied().take(Self::MOST_LABELS).collect(),
            );
            ModelSelection::new(space, labels.x.as_ref(), &labels.values)
                .map(|selection| (labels, selection))
        };
        let mut set_aside = outliers::suspects(x, y);
        let (mut used, mut selection) = select(&[], &set_aside)?;
        // Among hundreds of labels, one that stands so far apart is set aside without a hearing.
        if !set_aside.is_empty() && y.len() <= MOST_TO_LEARN_FROM {
            let (all, with_outliers) = select(&set_aside, &set_aside)?;
            if all.log_evidence(&with_outliers)
                > used.log_evidence(&selection) + outliers::log_density(y, &set_aside)
            {
                (used, selection, set_aside) = (all, with_outliers, Vec::new());
            }
        }
        let members = selection.members(used.x.as_ref(), &used.values)?;
        Ok(Self { space: space.clone(), members, x: x.to_owned(), used, set_aside })
    }

    /// A prediction for each row of `x`.
    pub fn predict(&self, x: MatRef<'_, f64>, level: Level) -> Result<Vec<Prediction>, Error> {
        Error::check_count("columns", self.x.ncols(), x.ncols())?;
        if x.nrows() > 0 {
            fewlabel_linalg::check_matrix(x)?;
        }
        let t_quantile = self.t_quantile(level);
        let mut predictions = vec![Prediction::guess(0.0); x.nrows()];
        predictions.par_chunks_mut(BLOCK_ROWS).enumerate().try_for_each(|(block, out)| {
            Interrupt::check()?;
            let rows = self.space.standardise(x.subrows(block * BLOCK_ROWS, out.len()))?;
            out.copy_from_slice(
                &self.mix(t_quantile, |member| member.predict(&member.view.embed(rows.as_ref()))),
            );
            Ok::<_, Error>(())
        })?;
        Ok(predictions)
    }

    /// For each label, what the others predict for its row, at the same hyperparameters.
    pub fn leave_one_out(&self, level: Level) -> Result<Vec<Prediction>, Error> {
        let mut predictions = self.predict(self.x.as_ref(), level)?;
        let left_out =
            self.mix(self.t_quantile(level), |member| member.leave_one_out(&self.used.values));
        self.used
            .positions
            .iter()
            .zip(left_out)
            .for_each(|(&i, prediction)| predictions[i] = prediction);
        Ok(predictions)
    }

    /// The positions of labels that the model ignores, because a slip of the keyboard explains
    /// them better than it can.
    pub fn set_aside(&self) -> &[usize] {
        &self.set_aside
    }

    fn t_quantile(&self, level: Level) -> f64 {
        level.reach(self.used.values.len() as f64 - 1.0) * WIDENING
    }

    fn mix(&self, t_quantile: f64, moments: impl Fn(&Member) -> Vec<Moments>) -> Vec<Prediction> {
        let TrainingSet { values, unit, .. } = &self.used;
        let each: Vec<Vec<Moments>> = self.members.iter().map(moments).collect();
        if values.iter().all(|&value| value == values[0]) {
            return vec![
                Prediction::guess(values.first().map_or(0.0, |value| value * unit));
                each[0].len()
            ];
        }
        let mut parts = Vec::new();
        let mixed = |row: usize| {
            parts.clear();
            parts.extend(self.members.iter().zip(&each).map(|(member, moments)| {
                (member.weight, member.warp.undo(moments[row], t_quantile))
            }));
            let mixture = mixture(&parts, t_quantile);
            Prediction::new(mixture.value, WIDENING * mixture.deviation, mixture.low, mixture.high)
                .times(*unit)
        };
        (0..each[0].len()).map(mixed).collect()
    }
}

/// The mean and deviation of weighted predictions. Each side of the interval is the mean side,
/// widened by their disagreement.
pub(crate) fn mixture(parts: &[(f64, Prediction)], t_quantile: f64) -> Prediction {
    let mean = |of: &dyn Fn(&Prediction) -> f64| {
        parts.iter().map(|(weight, part)| weight * of(part)).sum::<f64>()
    };
    let value = mean(&|part| part.value);
    let disagreement = mean(&|part| (part.value - value).powi(2));
    let deviation = (mean(&|part| part.deviation.powi(2)) + disagreement).sqrt();
    let widened =
        |side: f64| (side.max(0.0).powi(2) + t_quantile * t_quantile * disagreement).sqrt();
    let below = widened(value - mean(&|part| part.low));
    let above = widened(mean(&|part| part.high) - value);
    Prediction::new(value, deviation, value - below, value + above)
}
