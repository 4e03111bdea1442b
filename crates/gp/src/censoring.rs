//! Results that are known only to lie beyond a limit.
//!
//! Expectation propagation (Rasmussen and Williams, "Gaussian Processes for Machine Learning", 3.6)
//! gives each a stand-in: the noisy label that moves the posterior's mean and variance as the limit does.

use crate::kernel::Kernel;
use crate::labels::Labels;
use crate::posterior::Posterior;
use crate::view::Embedded;
use crate::{Error, Reading};
use fewlabel_stats::{normal_log_cdf, normal_log_density};

const SWEEPS: usize = 8;
/// All stand-ins move at once, which overshoots unless each moves only part of the way.
const STEP: f64 = 0.7;
/// A limit that is all but certain to hold still takes this share of the variance.
const LEAST_SHRINKAGE: f64 = 1e-4;

pub(crate) struct StandIns {
    pub(crate) labels: Labels,
    /// What to add to the log evidence of the labels to get that of the readings.
    pub(crate) log_correction: f64,
}

/// Takes warped readings, and labels to start from.
pub(crate) fn stand_ins(
    kernel: &Kernel,
    rows: &Embedded,
    readings: &[Reading],
    mut labels: Labels,
) -> Result<StandIns, Error> {
    let limits = readings.iter().enumerate().filter(|(_, reading)| reading.exact().is_none());
    let exact = (readings.len() - limits.clone().count()) as f64;
    let mut log_correction = 0.0;
    for _ in 0..if exact < readings.len() as f64 { SWEEPS } else { 0 } {
        let posterior = Posterior::new(kernel.clone(), rows, &labels)?;
        let scale = posterior.quadratic_form / labels.count;
        log_correction = -(readings.len() as f64 - labels.count) / 2.0 * (scale.ln() - 1.0);
        labels.count = exact;
        for (i, &reading) in limits.clone() {
            let side = if matches!(reading, Reading::Above(_)) { 1.0 } else { -1.0 };
            // What all other labels expect of this one.
            let precision = posterior.whitener.col(i).squared_norm_l2();
            let mean = labels.values[i] - posterior.weights[i] / precision;
            let variance = (precision.recip() - labels.extra_noise[i]).max(kernel.noise);
            let deviation = (scale * variance).sqrt();
            let z = side * (mean - reading.number()) / deviation;
            log_correction += normal_log_cdf(z)
                - normal_log_density(posterior.weights[i] / (scale * precision).sqrt())
                + (scale / precision).ln() / 2.0;

            // The truncated normal's mean lies `hazard` deviations out, and its variance is less by `shrinkage`.
            let hazard = (normal_log_density(z) - normal_log_cdf(z)).exp();
            let shrinkage = (hazard * (hazard + z)).clamp(LEAST_SHRINKAGE, 1.0);
            let value = mean + side * deviation * hazard / shrinkage;
            let old_share = (1.0 - STEP) * variance / (variance + labels.extra_noise[i]);
            let share = old_share + STEP * shrinkage;
            labels.values[i] = (old_share * labels.values[i] + STEP * shrinkage * value) / share;
            labels.extra_noise[i] = variance * (share.recip() - 1.0).max(0.0);
            // With this count, the stand-in pulls on the overall scale as the limit does.
            labels.count += shrinkage + (1.0 - shrinkage) * hazard * hazard / shrinkage;
        }
        labels.count = labels.count.max(1.0);
    }
    Ok(StandIns { labels, log_correction })
}
