//! One view with one transform of the target, averaged over its hyperparameters.

use crate::posterior::{Moments, Posterior};
use crate::view::View;
use crate::warp::Warp;
use faer::MatRef;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) weight: f64,
    pub(crate) view: Arc<View>,
    pub(crate) warp: Warp,
    /// The first is at the mode, and the others at draws around it.
    pub(crate) posteriors: Vec<Posterior>,
    /// The mean variance of all posteriors over that of the first, as the labels show when left out.
    inflation: f64,
}

impl Member {
    pub(crate) fn new(
        weight: f64,
        view: Arc<View>,
        warp: Warp,
        posteriors: Vec<Posterior>,
    ) -> Self {
        let total = |posterior: &Posterior| {
            posterior.leave_one_out().iter().map(|own| own.variance).sum::<f64>()
        };
        let totals = Vec::from_iter(posteriors.iter().map(total));
        let inflation = totals.iter().sum::<f64>() / totals.len() as f64 / totals[0];
        Self {
            weight,
            view,
            warp,
            posteriors,
            inflation: if inflation.is_normal() { inflation } else { 1.0 },
        }
    }

    pub(crate) fn predict(&self, x: MatRef<'_, f64>) -> Vec<Moments> {
        self.moments(x, 0.0)
    }

    /// The same for the true value, which has no noise.
    pub(crate) fn estimate(&self, x: MatRef<'_, f64>) -> Vec<Moments> {
        let mode = &self.posteriors[0];
        self.moments(x, mode.kernel.noise * mode.scale())
    }

    /// Every posterior gives a mean. A variance costs five times as much, so the mode's stands for all.
    fn moments(&self, x: MatRef<'_, f64>, without: f64) -> Vec<Moments> {
        let rows = self.view.embed(x);
        let means = Vec::from_iter(
            self.posteriors[1..]
                .iter()
                .map(|draw| draw.kernel.weighted_sums(&rows, &draw.rows, &draw.weights)),
        );
        let at_mode = self.posteriors[0].predict(rows);
        let mixed = |(row, mode): (usize, &Moments)| {
            let means = means.iter().map(|means| means[row]).chain([mode.mean]);
            let count = self.posteriors.len() as f64;
            let mean = means.clone().sum::<f64>() / count;
            let disagreement = means.map(|own| (own - mean).powi(2)).sum::<f64>() / count;
            Moments {
                mean,
                variance: self.inflation * (mode.variance - without).max(0.0) + disagreement,
            }
        };
        at_mode.iter().enumerate().map(mixed).collect()
    }

    /// The moments of the even mixture of the posteriors.
    pub(crate) fn leave_one_out(&self) -> Vec<Moments> {
        let each = Vec::from_iter(self.posteriors.iter().map(Posterior::leave_one_out));
        let mixed = |row: usize| {
            let mean = |of: &dyn Fn(Moments) -> f64| {
                each.iter().map(|one| of(one[row])).sum::<f64>() / each.len() as f64
            };

            let centre = mean(&|part| part.mean);
            Moments {
                mean: centre,
                variance: mean(&|part| part.variance + (part.mean - centre).powi(2)),
            }
        };
        (0..each[0].len()).map(mixed).collect()
    }
}
