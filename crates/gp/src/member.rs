//! One view with one transform of the target, averaged over its hyperparameters.

use crate::mode::{Mode, Problem};
use crate::posterior::{Moments, Posterior};
use crate::space::{Embedded, View};
use crate::warp::{Transform, Warp};
use crate::{Error, Space};
use faer::{Col, MatRef};
use rayon::prelude::*;
use std::sync::Arc;

/// With fewer labels, the prior mean is as good as anything that they could teach.
const FEWEST_TO_LEARN_FROM: usize = 5;
/// Hyperparameters are learnt from this many labels. With more, only the best mode is used.
pub(crate) const MOST_TO_LEARN_FROM: usize = 400;
/// Members with less weight are not worth their time.
const LEAST_WEIGHT: f64 = 0.04;
/// The members share these by weight.
const PAIRS_OF_DRAWS: f64 = 6.0;

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) weight: f64,
    pub(crate) view: Arc<View>,
    pub(crate) warp: Warp,
    pub(crate) at_mode: Posterior,
    drawn: Vec<Posterior>,
}

/// A member whose mode has been found.
struct Candidate {
    view: Arc<View>,
    warp: Warp,
    mode: Option<Mode>,
    log_evidence: f64,
}

/// All candidates for one set of labels, best first.
pub(crate) struct ModelSelection(Vec<Candidate>);

impl ModelSelection {
    /// Takes standardised rows and labels within ±1, and learns from the first of them.
    pub(crate) fn new(space: &Space, x: MatRef<'_, f64>, labels: &[f64]) -> Result<Self, Error> {
        let sample = &labels[..labels.len().min(MOST_TO_LEARN_FROM)];
        if sample.len() < FEWEST_TO_LEARN_FROM || sample.iter().all(|&label| label == sample[0]) {
            let (view, warp) = (space.views[0].clone(), Warp::new(Transform::None, labels));
            return Ok(Self(vec![Candidate {
                view,
                warp,
                mode: None,
                log_evidence: f64::NEG_INFINITY,
            }]));
        }
        let transforms = Transform::for_labels(labels);
        let pairs = Vec::from_iter(
            space
                .views
                .iter()
                .flat_map(|view| transforms.iter().map(move |&transform| (view, transform))),
        );
        let candidate = |(view, transform): (&Arc<View>, Transform)| {
            let warp = Warp::new(transform, labels);
            let rows = view.embed(x.subrows(0, sample.len()));
            let mode = match (Problem { view, rows: &rows, y: &warp.apply(sample) }).mode() {
                Err(Error::IllConditioned) => return None,
                Err(error) => return Some(Err(error)),
                Ok(mode) => mode,
            };
            let log_evidence = mode.log_evidence() + warp.log_weight(sample);
            log_evidence
                .is_finite()
                .then(|| Ok(Candidate { view: view.clone(), warp, mode: Some(mode), log_evidence }))
        };
        let mut candidates: Vec<Candidate> =
            pairs.into_par_iter().filter_map(candidate).collect::<Result<_, _>>()?;
        candidates.sort_by(|a, b| b.log_evidence.total_cmp(&a.log_evidence));
        if candidates.is_empty() { Err(Error::IllConditioned) } else { Ok(Self(candidates)) }
    }

    /// The log density of the labels learnt from, under the best candidate, for `count` of them.
    pub(crate) fn log_evidence(&self, count: usize) -> f64 {
        self.0[0].log_evidence - count as f64 / 2.0 * (1.0 + std::f64::consts::TAU.ln())
    }

    /// Conditions the candidates that matter on all labels.
    pub(crate) fn members(self, x: MatRef<'_, f64>, labels: &[f64]) -> Result<Vec<Member>, Error> {
        let is_small = labels.len() <= MOST_TO_LEARN_FROM;
        let best = self.0[0].log_evidence;
        let odds = |candidate: &Candidate| {
            if best.is_finite() { (candidate.log_evidence - best).exp() } else { 1.0 }
        };
        let all: f64 = self.0.iter().map(odds).sum();
        let kept = self.0.iter().filter(|candidate| odds(candidate) >= LEAST_WEIGHT * all).count();
        let kept = &self.0[..if is_small { kept.max(1) } else { 1 }];
        let total: f64 = kept.iter().map(odds).sum();
        let member = |candidate: &Candidate| {
            let Candidate { view, warp, mode, .. } = candidate;
            let weight = odds(candidate) / total;
            let rows = view.embed(x);
            let y = warp.apply(labels);
            let problem = Problem { view, rows: &rows, y: &y };
            let pairs = (weight * PAIRS_OF_DRAWS).round() as usize;
            let draws = mode
                .as_ref()
                .filter(|_| is_small)
                .map_or(Ok(Vec::new()), |mode| problem.draws(mode, pairs))?;
            let condition = |z: &Col<f64>| Posterior::new(problem.kernel(z), &rows, &y);
            let prior_mean = || condition(&problem.prior_mean());
            // A noise that suits a sample can be too small to factorise all labels with.
            let at_mode = mode.as_ref().map_or_else(prior_mean, |mode| {
                condition(&mode.z).or_else(|error| {
                    if error == Error::IllConditioned { prior_mean() } else { Err(error) }
                })
            })?;
            let drawn = draws.iter().map(condition).collect::<Result<_, _>>()?;
            Ok(Member { weight, view: view.clone(), warp: *warp, at_mode, drawn })
        };
        kept.par_iter().map(member).collect()
    }
}

impl Member {
    pub(crate) fn predict(&self, rows: &Embedded) -> Vec<Moments> {
        self.average(|posterior| posterior.predict(rows))
    }

    pub(crate) fn leave_one_out(&self, labels: &[f64]) -> Vec<Moments> {
        let y = self.warp.apply(labels);
        self.average(|posterior| posterior.leave_one_out(&y))
    }

    /// The moments of the even mixture of the posteriors.
    fn average(&self, moments: impl Fn(&Posterior) -> Vec<Moments>) -> Vec<Moments> {
        let each: Vec<Vec<Moments>> =
            [&self.at_mode].into_iter().chain(&self.drawn).map(moments).collect();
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
