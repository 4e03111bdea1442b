//! Transforms of the target.

use crate::Prediction;
use crate::posterior::Moments;

/// The logarithm of the prior odds of using a transform, against using none.
const LOG_PRIOR_ODDS: f64 = -2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Transform {
    None,
    Root,
    Log,
}

/// A transform, followed by centring and scaling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp {
    transform: Transform,
    centre: f64,
    spread: f64,
    /// Undoing a transform magnifies extrapolation, so it stops a little above the top label.
    ceiling: f64,
}

impl Transform {
    /// The transforms that the labels allow.
    pub(crate) fn for_labels(labels: &[f64]) -> &'static [Self] {
        if labels.iter().all(|&label| label > 0.0) {
            &[Self::None, Self::Root, Self::Log]
        } else {
            &[Self::None]
        }
    }

    fn apply(self, label: f64) -> f64 {
        match self {
            Self::None => label,
            Self::Root => label.sqrt(),
            Self::Log => label.ln(),
        }
    }

    fn undo(self, value: f64) -> f64 {
        match self {
            Self::None => value,
            Self::Root => value.max(0.0).powi(2),
            Self::Log => value.exp(),
        }
    }

    /// The slope of [`Self::undo`].
    fn slope(self, value: f64) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Root => 2.0 * value.max(0.0),
            Self::Log => value.exp(),
        }
    }
}

impl Warp {
    /// Takes labels within ±1, whose squares cannot overflow.
    pub(crate) fn new(transform: Transform, labels: &[f64]) -> Self {
        let values = || labels.iter().map(|&label| transform.apply(label));
        let count = labels.len().max(1) as f64;
        let centre = values().sum::<f64>() / count;
        let spread = (values().map(|value| (value - centre).powi(2)).sum::<f64>() / count).sqrt();
        let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        let ceiling =
            if transform == Transform::None { f64::INFINITY } else { high + (high - low) / 4.0 };
        Self { transform, centre, spread: if spread > 0.0 { spread } else { 1.0 }, ceiling }
    }

    pub(crate) fn apply(&self, labels: &[f64]) -> Vec<f64> {
        labels
            .iter()
            .map(|&label| (self.transform.apply(label) - self.centre) / self.spread)
            .collect()
    }

    /// What to add to the log density of the warped labels to get that of the labels, and the
    /// log prior of the transform.
    pub(crate) fn log_weight(&self, labels: &[f64]) -> f64 {
        let stretch =
            |&label: &f64| (self.transform.slope(self.transform.apply(label)) * self.spread).ln();
        let prior = if self.transform == Transform::None { 0.0 } else { LOG_PRIOR_ODDS };
        prior - labels.iter().map(stretch).sum::<f64>()
    }

    fn unscale(&self, mean: f64) -> f64 {
        (self.centre + self.spread * mean).min(self.ceiling)
    }

    /// How far a prediction moves when the warped one moves from `mean`.
    pub(crate) fn slope(&self, mean: f64) -> f64 {
        self.spread * self.transform.slope(self.unscale(mean))
    }

    /// The interval reaches `t_quantile` standard deviations to each side before it is transformed.
    pub(crate) fn undo(&self, Moments { mean, variance }: Moments, t_quantile: f64) -> Prediction {
        let (centre, deviation) = (self.unscale(mean), self.spread * variance.sqrt());
        // Far from all labels, a transformed mean would be driven by its variance alone.
        let variance = deviation.min(1.5 * self.spread).powi(2);
        let (value, error) = match self.transform {
            Transform::None => (centre, deviation),
            Transform::Root => {
                let square = centre.max(0.0).powi(2);
                (square + variance, (variance * (4.0 * square + 2.0 * variance)).sqrt())
            }
            Transform::Log => {
                let value = (centre + variance / 2.0).min(self.ceiling).exp();
                (value, value * variance.min(2.0).exp_m1().sqrt())
            }
        };
        let end =
            |side: f64| self.transform.undo(centre + side * t_quantile * deviation).min(1e100);
        Prediction::new(value, error, end(-1.0), end(1.0))
    }
}
