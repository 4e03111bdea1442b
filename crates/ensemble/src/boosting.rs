//! Boosting by resampling, with any loss and any base classifier.

use crate::{Classifier, Difficulty, Error, Labels, Seed, Trainer, most_probable};
use faer::Mat;
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// Outside this range of the weighted loss, reweighting is undefined and the weights start afresh.
const USEFUL_LOSS: std::ops::Range<f64> = 1e-10..0.5;

/// What makes a pattern more likely to be drawn for the next member.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Loss {
    /// Nothing: bagging.
    None,
    /// Being misclassified: AdaBoost.
    Mistakes,
    /// Being near a boundary too: active AdaBoost.
    Difficulty(Difficulty),
}

impl Loss {
    fn of(self, probabilities: &[f64], class: usize) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Mistakes => f64::from(most_probable(probabilities) != class),
            Self::Difficulty(difficulty) => difficulty.of(probabilities, class),
        }
    }
}

/// The settings of an ensemble. The default is active AdaBoost with 11 members.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Boosting {
    loss: Loss,
    members: usize,
}

impl Default for Boosting {
    fn default() -> Self {
        Self::new(Loss::Difficulty(Difficulty::default()))
    }
}

impl Boosting {
    /// An ensemble of 11 members.
    pub fn new(loss: Loss) -> Self {
        Self { loss, members: 11 }
    }

    /// Sets the number of members.
    pub fn members(self, members: usize) -> Self {
        Self { members, ..self }
    }

    /// Trains the first member on all patterns, and each further one on a draw that favours the
    /// patterns on which the member before it lost.
    pub fn fit<X: ?Sized, B: Trainer<X>>(
        self,
        base: &B,
        inputs: &X,
        labels: &Labels,
        seed: Seed,
    ) -> Result<Ensemble<B::Model>, Error> {
        Error::check("number of members", "at least 1", self.members as f64, self.members > 0)?;
        let mut weights = vec![1.0; labels.classes().len()];
        let mut ensemble =
            Ensemble { members: vec![base.train(inputs, labels, &weights)?], losses: Vec::new() };
        for round in 1..self.members {
            let mut losses = vec![0.0; weights.len()];
            if self.loss != Loss::None {
                let probabilities = ensemble.members[round - 1].probabilities(inputs)?;
                labels.check_count(probabilities.ncols())?;
                for (pattern, &class) in labels.classes().iter().enumerate() {
                    losses[pattern] = self.loss.of(probabilities.col_as_slice(pattern), class);
                }
            }
            ensemble.losses.push(reweigh(&mut weights, &losses));
            let draws = draw(labels, &weights, seed.numbered(round as u64));
            ensemble.members.push(base.train(inputs, labels, &draws)?);
        }
        Ok(ensemble)
    }
}

/// AdaBoost's update, for losses from 0 to 1. Returns the weighted mean loss ε.
fn reweigh(weights: &mut [f64], losses: &[f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    let mean = weights.iter().zip(losses).map(|(weight, loss)| weight * loss).sum::<f64>() / total;
    if USEFUL_LOSS.contains(&mean) {
        let beta = mean / (1.0 - mean);
        for (weight, loss) in weights.iter_mut().zip(losses) {
            *weight *= beta.powf(1.0 - loss) / total;
        }
    } else {
        weights.fill(1.0);
    }
    mean
}

/// How often each pattern is drawn. Each class is drawn to its own size, so none is left empty.
fn draw(labels: &Labels, weights: &[f64], seed: Seed) -> Vec<f64> {
    let (mut draws, mut rng) = (vec![0.0; weights.len()], seed.rng());
    for members in labels.members() {
        let mut total = 0.0;
        let mut add = |&pattern: &usize| {
            total += weights[pattern];
            total
        };
        let ends: Vec<f64> = members.iter().map(&mut add).collect();
        for _ in members {
            let point = rng.random::<f64>() * total;
            draws[members[ends.partition_point(|&end| end <= point).min(members.len() - 1)]] += 1.0;
        }
    }
    draws
}

/// Trained members, whose probabilities are averaged with equal weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ensemble<M> {
    members: Vec<M>,
    losses: Vec<f64>,
}

impl<M> Ensemble<M> {
    /// The members, in the order of training.
    pub fn members(&self) -> &[M] {
        &self.members
    }

    /// The weighted mean loss ε of each member but the last.
    pub fn losses(&self) -> &[f64] {
        &self.losses
    }

    /// The mean probabilities of all members. On the way, `stage` sees those of the first member,
    /// the first two, and so on.
    pub fn staged_probabilities<X: ?Sized>(
        &self,
        inputs: &X,
        mut stage: impl FnMut(&Mat<f64>),
    ) -> Result<Mat<f64>, Error>
    where
        M: Classifier<X>,
    {
        let mut mean = Mat::new();
        for (earlier, member) in self.members.iter().enumerate() {
            let next = member.probabilities(inputs)?;
            if earlier == 0 {
                mean = next;
            } else {
                let share = ((earlier + 1) as f64).recip();
                faer::zip!(&mut mean, &next).for_each(|faer::unzip!(mean, next)| {
                    *mean = (*mean * earlier as f64 + *next) * share
                });
            }
            stage(&mean);
        }
        Ok(mean)
    }
}

impl<X: ?Sized, M: Classifier<X>> Classifier<X> for Ensemble<M> {
    fn probabilities(&self, inputs: &X) -> Result<Mat<f64>, Error> {
        self.staged_probabilities(inputs, |_| ())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mistakes_end_up_with_half_the_weight() {
        let mut weights = [1.0; 5];
        assert_eq!(reweigh(&mut weights, &[1.0, 0.0, 0.0, 0.0, 0.0]), 0.2);
        assert!((weights[0] / weights.iter().sum::<f64>() - 0.5).abs() < 1e-12);
    }

    #[test]
    fn a_useless_or_perfect_member_resets_the_weights() {
        for losses in [[1.0, 0.4], [0.0, 0.0]] {
            let mut weights = [0.9, 0.1];
            reweigh(&mut weights, &losses);
            assert_eq!(weights[0], weights[1]);
        }
    }

    #[test]
    fn draws_follow_the_weights_within_each_class() {
        let labels = Labels::new((0..4000).map(|i| usize::from(i >= 3000)).collect()).unwrap();
        let weights: Vec<f64> =
            (0..4000).map(|i| if i < 3000 { [3.0, 1.0, 0.0][i % 3] } else { 1e-9 }).collect();
        let draws = draw(&labels, &weights, Seed::new(0));
        let total = |from: usize| draws[from..3000].iter().step_by(3).sum::<f64>();
        assert!((total(0) - 2250.0).abs() < 100.0);
        assert_eq!((total(0) + total(1), total(2)), (3000.0, 0.0));
        assert_eq!(draws[3000..].iter().sum::<f64>(), 1000.0);
    }
}
