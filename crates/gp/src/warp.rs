//! Transforms of the target.

use crate::posterior::Moments;
use crate::{Bounds, Prediction};

/// The logarithm of the prior odds of using a transform, against using none.
const LOG_PRIOR_ODDS: f64 = -2.0;
/// From this skewness on, the labels have a tail to pull in.
const SKEWED: f64 = 0.4;
/// A few labels are skewed by chance, so it must also be this many standard errors.
const SKEW_ERRORS: f64 = 1.5;
/// The logarithm of such labels ends this share of their range beyond the last on the short side.
const ORIGIN_MARGIN: f64 = 0.15;
/// Labels that include zero are shifted by at least this share of their mean.
const LEAST_SHIFT: f64 = 0.02;
/// A guess that the model is unsure of reaches this many headrooms for each standard deviation.
const HEADROOMS: f64 = 1.5;
/// Under a transform, any guess may lie this share of the labels' span beyond the top one.
const FREE_REACH: f64 = 0.25;
/// A farther one is drawn in by this many variances. One would give the mode of a log-normal guess.
const DOUBTED_VARIANCES: f64 = 2.0;
/// The positive nodes of Gauss-Hermite quadrature of order 8 for the standard normal, with their weights.
const NODES: [(f64, f64); 4] = [
    (0.539_079_811_351_375_1, 0.373_012_257_679_077_36),
    (1.636_519_042_435_108, 0.117_239_907_661_759_04),
    (2.802_485_861_287_541_6, 0.009_635_220_120_788_256),
    (4.144_547_186_125_894, 0.000_112_614_538_375_367_84),
];

/// A curve that keeps the order of the labels, and pulls in their long tail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    shape: Shape,
    /// 1 for a tail on the right, −1 for one on the left.
    side: f64,
    /// The label at which the root or the logarithm ends.
    origin: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Straight,
    Root,
    Log,
}

impl Transform {
    pub(crate) const NONE: Self = Self { shape: Shape::Straight, side: 1.0, origin: 0.0 };

    /// The transforms that are worth trying on labels that are not all equal.
    pub(crate) fn for_labels(labels: &[f64]) -> Vec<Self> {
        let low = labels.iter().copied().fold(f64::MAX, f64::min);
        let high = labels.iter().copied().fold(f64::MIN, f64::max);
        let skew = crate::columns::skewness(labels);
        let least_skew = SKEWED.max(SKEW_ERRORS * (6.0 / labels.len() as f64).sqrt());
        let margin = ORIGIN_MARGIN * (high - low);
        let mut transforms = vec![Self::NONE];
        // Over a narrow span, the root and the logarithm are all but straight.
        let spans_widely = low >= 0.0 && high > 1.5 * low;
        if spans_widely {
            let smallest = labels.iter().copied().filter(|&label| label > 0.0).fold(high, f64::min);
            let mean = labels.iter().sum::<f64>() / labels.len() as f64;
            let origin = if low > 0.0 { 0.0 } else { -(smallest / 2.0).max(LEAST_SHIFT * mean) };
            transforms.extend([Shape::Root, Shape::Log].map(|shape| Self {
                shape,
                side: 1.0,
                origin,
            }));
        }
        if skew < -least_skew {
            transforms.push(Self { shape: Shape::Log, side: -1.0, origin: high + margin });
        } else if skew > least_skew && (low < 0.0 || low > 2.0 * margin) {
            transforms.push(Self { shape: Shape::Log, side: 1.0, origin: low - margin });
        }
        transforms
    }

    /// All of these work with the tail on the right.
    fn apply(self, label: f64) -> f64 {
        let distance = self.side * (label - self.origin);
        match self.shape {
            Shape::Straight => distance,
            Shape::Root => distance.max(0.0).sqrt(),
            Shape::Log => distance.max(f64::MIN_POSITIVE).ln(),
        }
    }

    fn undo(self, value: f64) -> f64 {
        let distance = match self.shape {
            Shape::Straight => value,
            Shape::Root => value.max(0.0).powi(2),
            Shape::Log => value.min(230.0).exp(),
        };
        self.origin + self.side * distance
    }

    /// The size of the slope of [`Self::undo`].
    fn slope(self, value: f64) -> f64 {
        match self.shape {
            Shape::Straight => 1.0,
            Shape::Root => 2.0 * value.max(0.0),
            Shape::Log => value.min(230.0).exp(),
        }
    }
}

/// A transform, followed by centring and scaling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Warp {
    transform: Transform,
    centre: f64,
    spread: f64,
    /// The transformed label that lies farthest out in the tail.
    top: f64,
    /// How far it lies beyond the bulk. Labels that crowd at the top, as yields do, leave little.
    headroom: f64,
    /// From the lowest transformed label to the top one.
    span: f64,
    /// How many spans beyond the top a guess may lie, however sure the model is.
    most_spans: f64,
    bounds: Bounds,
}

impl Warp {
    /// Takes labels within ±1, whose squares cannot overflow.
    pub(crate) fn new(transform: Transform, labels: &[f64], bounds: Bounds) -> Self {
        let values = || labels.iter().map(|&label| transform.apply(label));
        let count = labels.len().max(1) as f64;
        let centre = values().sum::<f64>() / count;
        let spread = (values().map(|value| (value - centre).powi(2)).sum::<f64>() / count).sqrt();
        let spread = if spread > 0.0 { spread } else { 1.0 };
        let quantile =
            |share| fewlabel_stats::quantile(&Vec::from_iter(values()), share).unwrap_or(0.0);
        let top = quantile(1.0);
        Self {
            transform,
            centre,
            spread,
            top,
            span: top - quantile(0.0),
            most_spans: f64::INFINITY,
            headroom: (top - quantile(0.85)).max(0.05 * spread),
            bounds,
        }
    }

    /// A line through hardly more labels than it has slopes can fit them by chance, and is then sure of
    /// itself. So the reach of a guess grows with the labels for each input.
    pub(crate) fn with_labels_for_each_input(self, labels: f64) -> Self {
        Self { most_spans: labels - 1.0, ..self }
    }

    pub(crate) fn apply(&self, label: f64) -> f64 {
        self.transform.side * (self.transform.apply(label) - self.centre) / self.spread
    }

    /// What to add to the log density of the warped labels to get that of the labels.
    pub(crate) fn log_jacobian(&self, labels: impl Iterator<Item = f64>) -> f64 {
        -labels
            .map(|label| (self.transform.slope(self.transform.apply(label)) * self.spread).ln())
            .sum::<f64>()
    }

    pub(crate) fn log_prior_odds(&self) -> f64 {
        if self.transform == Transform::NONE { 0.0 } else { LOG_PRIOR_ODDS }
    }

    /// The moments before scaling, with the tail on the right.
    fn unscale(&self, moments: Moments) -> (f64, f64) {
        (
            self.centre + self.transform.side * self.spread * moments.mean,
            self.spread * moments.variance.sqrt(),
        )
    }

    /// Undoing a transform magnifies a guess beyond the top label. So a trend goes on there only as
    /// far as the model is sure of it, or the labels leave room for it.
    fn damped(&self, centre: f64, deviation: f64) -> f64 {
        if centre <= self.top || self.transform.shape == Shape::Straight {
            return centre;
        }
        self.top + (centre - self.top) / (deviation / (HEADROOMS * self.headroom)).hypot(1.0)
    }

    /// The farthest that the expected label may lie. The interval is not held back by it.
    fn farthest(&self, centre: f64, deviation: f64) -> f64 {
        let sure = centre - DOUBTED_VARIANCES * deviation.powi(2) / self.e_fold(centre) - self.top;
        self.top + sure.min(self.most_spans * self.span).max(FREE_REACH * self.span)
    }

    /// The step in the transformed value that multiplies its distance from the origin by about e.
    fn e_fold(&self, at: f64) -> f64 {
        if self.transform.shape == Shape::Root { at.max(self.top) / 2.0 } else { 1.0 }
    }

    /// How far a prediction moves when the warped one does.
    pub(crate) fn slope(&self, moments: Moments) -> f64 {
        let (centre, deviation) = self.unscale(moments);
        self.spread
            * self
                .transform
                .slope(self.damped(centre, deviation).min(self.farthest(centre, deviation)))
    }

    /// The label that is warped to `warped`.
    pub(crate) fn label(&self, warped: f64) -> f64 {
        self.bounds
            .clamp(self.transform.undo(self.unscale(Moments { mean: warped, variance: 0.0 }).0))
    }

    /// The expected label alone.
    pub(crate) fn value(&self, moments: Moments) -> f64 {
        self.undo(moments, 0.0).value
    }

    /// The interval reaches `t_quantile` standard deviations to each side before it is transformed.
    pub(crate) fn undo(&self, moments: Moments, t_quantile: f64) -> Prediction {
        let (centre, deviation) = self.unscale(moments);
        let label = |z: f64| {
            self.bounds.clamp(self.transform.undo(self.damped(centre + z * deviation, deviation)))
        };
        let points = NODES.map(|(node, weight)| (weight, [-node, node].map(label)));
        // Far from all labels, the moments would otherwise be driven by the variance alone.
        let expect = |e_folds: f64, of: &dyn Fn(f64) -> f64| {
            let damped = self.damped(centre, deviation);
            let step = e_folds * self.e_fold(damped);
            let farthest = self.farthest(centre, deviation) + step - self.e_fold(damped);
            let ceiling =
                self.transform.undo((damped + step).max(self.top + step / 2.0).min(farthest));
            let capped = |label: f64| {
                if self.transform != Transform::NONE
                    && self.transform.side * (label - ceiling) > 0.0
                {
                    ceiling
                } else {
                    label
                }
            };
            points
                .iter()
                .map(|&(weight, [a, b])| weight * (of(capped(a)) + of(capped(b))))
                .sum::<f64>()
        };
        let value = expect(1.0, &|label| label);
        let variance = expect(2.0, &|label| (label - value).powi(2));
        let ends = [-t_quantile, t_quantile].map(label);
        Prediction::new(
            value,
            variance.sqrt(),
            ends[0].min(ends[1]).min(value),
            ends[0].max(ends[1]).max(value),
        )
    }
}
