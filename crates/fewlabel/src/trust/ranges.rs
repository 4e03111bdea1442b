//! Values beyond those that were measured.

use super::doubt::{Cause, Doubt};
use faer::MatRef;

/// A value this share of the measured range beyond it is outside.
const MARGIN: f64 = 0.3;
/// Less than this share beyond it is still inside.
const SLACK: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Span {
    pub(super) fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        Self {
            low: values.clone().fold(f64::INFINITY, f64::min),
            high: values.fold(f64::NEG_INFINITY, f64::max),
        }
    }

    /// Above 0 beyond the span, and 1 at the margin.
    pub(super) fn severity(self, value: f64) -> f64 {
        let beyond = (self.low - value).max(value - self.high);
        if beyond <= 0.0 {
            0.0
        } else {
            (beyond / (self.high - self.low) - SLACK) / (MARGIN - SLACK)
        }
    }
}

/// Takes the span of each of some columns of `x`.
pub(super) fn judge(spans: &[(usize, Span)], x: MatRef<'_, f64>, doubts: &mut [Doubt]) {
    // The column that is farthest out is the one to name, even if several are outside.
    let mut worst = vec![Doubt::NONE; doubts.len()];
    for &(column, span) in spans {
        for (worst, &value) in worst.iter_mut().zip(x.col(column).iter()) {
            let severity = span.severity(value);
            if severity > worst.severity {
                *worst = Doubt {
                    severity,
                    cause: if value < span.low {
                        Cause::Below { column }
                    } else {
                        Cause::Above { column }
                    },
                };
            }
        }
    }
    doubts
        .iter_mut()
        .zip(worst)
        .for_each(|(doubt, worst)| doubt.raise(worst.severity, || worst.cause));
}
