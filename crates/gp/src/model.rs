//! The fitted model: a mixture of members.

use crate::member::Member;
use crate::posterior::Moments;
use crate::selection::{MOST_TO_LEARN_FROM, ModelSelection};
use crate::training::TrainingSet;
use crate::{Bounds, Error, Level, Prediction, Reading, Space, Task, outliers};
use faer::{Mat, MatRef};
use fewlabel_linalg::Interrupt;
use fewlabel_seed::Seed;
use rand::seq::SliceRandom;
use rayon::prelude::*;

/// Rows that are predicted together: their covariances with the labels stay in cache.
const BLOCK_ROWS: usize = 256;
/// No real target is a draw from the model, and its errors are about this much larger than it expects.
pub(crate) const WIDENING: f64 = 1.12;

/// A fitted Gaussian process.
#[derive(Clone, Debug)]
pub struct Gp {
    pub(crate) space: Space,
    /// The best first.
    pub(crate) members: Vec<Member>,
    /// The inputs of all labels.
    x: Mat<f64>,
    pub(crate) used: TrainingSet,
    set_aside: Vec<usize>,
}

impl Gp {
    /// With more labels than this, the model rests on a fixed random sample of this many.
    pub const MOST_LABELS: usize = 2000;

    /// Fits the labels `y` of the rows `x`. The same arguments always give the same model.
    ///
    /// Until there are two different labels, every prediction is a [guess](Prediction::guess).
    pub fn fit(space: &Space, x: MatRef<'_, f64>, y: &[f64]) -> Result<Self, Error> {
        Self::fit_readings(
            space,
            x,
            &Vec::from_iter(y.iter().copied().map(Reading::Exact)),
            Task::Quantity(Bounds::NONE),
        )
    }

    /// The same for readings, some of which may be limits. Give a row once for each of its readings.
    pub fn fit_readings(
        space: &Space,
        x: MatRef<'_, f64>,
        readings: &[Reading],
        task: Task,
    ) -> Result<Self, Error> {
        let y = Vec::from_iter(readings.iter().map(|reading| reading.number()));
        Error::check_targets(x.nrows(), &y)?;
        space.check(x)?;
        let mut suspects = if task == Task::Sign { Vec::new() } else { outliers::suspects(x, &y) };
        suspects.retain(|&i| readings[i].exact().is_some());
        let mut others = Vec::from_iter((0..y.len()).filter(|i| !suspects.contains(i)));
        if y.len() > MOST_TO_LEARN_FROM {
            others.shuffle(&mut Seed::new(0).rng());
        }
        let set = |first: &[usize], most: usize| {
            TrainingSet::new(
                x,
                readings,
                first.iter().chain(&others).copied().take(most).collect(),
                task,
            )
        };
        let mut used = set(&suspects, Self::MOST_LABELS);
        let mut selection = ModelSelection::new(space, &used)?;
        let mut set_aside = Vec::new();
        if !suspects.is_empty() {
            // Both explanations are judged on the same labels, however many there are.
            let heard = set(&[], MOST_TO_LEARN_FROM - suspects.len());
            let without = ModelSelection::new(space, &heard)?;
            if without.log_evidence(&heard) + outliers::log_density(&y, &suspects)
                >= selection.log_evidence(&used)
            {
                used = set(&[], Self::MOST_LABELS);
                selection = if used.positions == heard.positions {
                    without
                } else {
                    ModelSelection::new(space, &used)?
                };
                set_aside = suspects;
            }
        }
        Ok(Self {
            space: space.clone(),
            members: selection.members(&used)?,
            x: x.to_owned(),
            used,
            set_aside,
        })
    }

    /// A prediction for each row of `x`.
    pub fn predict(&self, x: MatRef<'_, f64>, level: Level) -> Result<Vec<Prediction>, Error> {
        self.in_blocks(x, level, Member::predict)
    }

    /// The same for each row's true value, without the noise of measuring it.
    pub fn estimate(&self, x: MatRef<'_, f64>, level: Level) -> Result<Vec<Prediction>, Error> {
        self.in_blocks(x, level, Member::estimate)
    }

    fn in_blocks(
        &self,
        x: MatRef<'_, f64>,
        level: Level,
        moments: fn(&Member, MatRef<'_, f64>) -> Vec<Moments>,
    ) -> Result<Vec<Prediction>, Error> {
        self.space.check(x)?;
        let t_quantile = self.t_quantile(level);
        let mut predictions = vec![Prediction::guess(0.0); x.nrows()];
        predictions.par_chunks_mut(BLOCK_ROWS).enumerate().try_for_each(|(block, out)| {
            Interrupt::check()?;
            let rows = x.subrows(block * BLOCK_ROWS, out.len());
            out.copy_from_slice(&self.mix(t_quantile, |member| moments(member, rows)));
            Ok::<_, Error>(())
        })?;
        Ok(predictions)
    }

    /// For each label, what the others predict for its row, at the same hyperparameters.
    pub fn leave_one_out(&self, level: Level) -> Result<Vec<Prediction>, Error> {
        let mut predictions = self.predict(self.x.as_ref(), level)?;
        let left_out = self.mix(self.t_quantile(level), Member::leave_one_out);
        self.used
            .positions
            .iter()
            .zip(left_out)
            .for_each(|(&i, prediction)| predictions[i] = prediction);
        Ok(predictions)
    }

    /// Whether there are two different labels.
    pub fn is_informed(&self) -> bool {
        !self.used.is_constant()
    }

    /// The positions of labels that the model ignores, because a slip of the keyboard explains
    /// them better than it can.
    pub fn set_aside(&self) -> &[usize] {
        &self.set_aside
    }

    fn t_quantile(&self, level: Level) -> f64 {
        level.reach(self.used.readings.len() as f64 - 1.0) * WIDENING
    }

    fn mix(&self, t_quantile: f64, moments: impl Fn(&Member) -> Vec<Moments>) -> Vec<Prediction> {
        let TrainingSet { numbers: values, unit, .. } = &self.used;
        let each: Vec<Vec<Moments>> = self.members.iter().map(moments).collect();
        if self.used.is_constant() {
            return vec![
                Prediction::guess(values.first().map_or(0.0, |value| value * unit));
                each[0].len()
            ];
        }
        let bounds = self.used.task.bounds();
        let mut parts = Vec::new();
        let mixed = |row: usize| {
            parts.clear();
            parts.extend(self.members.iter().zip(&each).map(|(member, moments)| {
                (member.weight, member.warp.undo(moments[row], t_quantile))
            }));
            let mixture = mixture(&parts, t_quantile).times(*unit);
            // Rounding can carry even a mean of values on a bound past it.
            let [value, low, high] =
                [mixture.value, mixture.low, mixture.high].map(|number| bounds.clamp(number));
            Prediction::new(value, WIDENING * mixture.deviation, low, high)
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
