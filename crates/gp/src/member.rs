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
}

impl Member {
    pub(crate) fn predict(&self, x: MatRef<'_, f64>) -> Vec<Moments> {
        let rows = self.view.embed(x);
        self.average(|posterior| posterior.predict(&rows))
    }

    /// The same for the true value, which has no noise.
    pub(crate) fn estimate(&self, x: MatRef<'_, f64>) -> Vec<Moments> {
        let rows = self.view.embed(x);
        let without_noise = |posterior: &Posterior| {
            let noise = posterior.kernel.noise * posterior.scale();
            posterior
                .predict(&rows)
                .into_iter()
                .map(|moments| Moments { variance: (moments.variance - noise).max(0.0), ..moments })
                .collect()
        };
        self.average(without_noise)
    }

    pub(crate) fn leave_one_out(&self) -> Vec<Moments> {
        self.average(Posterior::leave_one_out)
    }

    /// The moments of the even mixture of the posteriors.
    fn average(&self, moments: impl Fn(&Posterior) -> Vec<Moments>) -> Vec<Moments> {
        let each: Vec<Vec<Moments>> = self.posteriors.iter().map(moments).collect();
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
