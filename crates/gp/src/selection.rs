//! Weighs each view with each transform of the target.

use crate::censoring::{StandIns, stand_ins};
use crate::labels::Labels;
use crate::member::Member;
use crate::mode::{Mode, Problem};
use crate::posterior::Posterior;
use crate::training::{Task, TrainingSet};
use crate::view::View;
use crate::warp::{Transform, Warp};
use crate::{Error, Reading, Space};
use faer::Col;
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
/// A candidate's weight is its evidence to this power, times the normal likelihood of its errors on
/// labels left out, in the target's own units, to the next.
const EVIDENCE_POWER: f64 = 0.6;
const ERROR_POWER: f64 = 0.3;

/// A member whose mode has been found.
struct Candidate {
    view: Arc<View>,
    warp: Warp,
    mode: Option<Mode>,
    log_evidence: f64,
    log_weight: f64,
}

/// All candidates for one set of labels, best first.
pub(crate) struct ModelSelection(Vec<Candidate>);

impl ModelSelection {
    /// Learns from the first of the labels.
    pub(crate) fn new(space: &Space, set: &TrainingSet) -> Result<Self, Error> {
        let sample = &set.readings[..set.readings.len().min(MOST_TO_LEARN_FROM)];
        let inputs = space.views[0].relevances().max(1);
        let warp = |transform| {
            Warp::new(transform, &set.numbers, set.bounds())
                .with_labels_for_each_input(set.numbers.len() as f64 / (inputs + 1) as f64)
        };
        if sample.len() < FEWEST_TO_LEARN_FROM
            || sample.iter().all(|reading| reading.number() == set.numbers[0])
        {
            let prior = Candidate {
                view: space.views[0].clone(),
                warp: warp(Transform::NONE),
                mode: None,
                log_evidence: f64::NEG_INFINITY,
                log_weight: 0.0,
            };
            return Ok(Self(vec![prior]));
        }
        let transforms = if set.task == Task::Sign {
            vec![Transform::NONE]
        } else {
            Transform::for_labels(&set.numbers)
        };
        let views = space.views_for(set.x.as_ref());
        let of_view = |view: &Arc<View>| {
            let rows = view.embed(set.x.subrows(0, sample.len()));
            let fit = |&transform| match Candidate::fit(view, &rows, warp(transform), sample) {
                Err(Error::IllConditioned) => None,
                outcome => Some(outcome),
            };
            transforms.par_iter().filter_map(fit).collect::<Result<Vec<_>, _>>()
        };
        let candidates: Vec<Vec<Candidate>> =
            views.par_iter().map(of_view).collect::<Result<_, _>>()?;
        let mut candidates = Vec::from_iter(candidates.into_iter().flatten());
        candidates.sort_by(|a, b| b.log_weight.total_cmp(&a.log_weight));
        if candidates.is_empty() { Err(Error::IllConditioned) } else { Ok(Self(candidates)) }
    }

    /// The log density of the labels learnt from, in their own units, under the likeliest candidate.
    pub(crate) fn log_evidence(&self, set: &TrainingSet) -> f64 {
        let sample = &set.readings[..set.readings.len().min(MOST_TO_LEARN_FROM)];
        let exact = sample.iter().filter_map(|reading| reading.exact()).count();
        let best = self
            .0
            .iter()
            .fold(f64::NEG_INFINITY, |best, candidate| best.max(candidate.log_evidence));
        best - sample.len() as f64 / 2.0 * (1.0 + std::f64::consts::TAU.ln())
            - exact as f64 * set.unit.ln()
    }

    /// Conditions the candidates that matter on all labels.
    pub(crate) fn members(self, set: &TrainingSet) -> Result<Vec<Member>, Error> {
        let is_small = set.readings.len() <= MOST_TO_LEARN_FROM;
        let odds = |candidate: &Candidate| (candidate.log_weight - self.0[0].log_weight).exp();
        let all: f64 = self.0.iter().map(odds).sum();
        let kept = self.0.iter().filter(|candidate| odds(candidate) >= LEAST_WEIGHT * all).count();
        let kept = &self.0[..if is_small { kept.max(1) } else { 1 }];
        let total: f64 = kept.iter().map(odds).sum();
        kept.par_iter()
            .map(|candidate| candidate.member(odds(candidate) / total, set, is_small))
            .collect()
    }
}

fn warped(warp: &Warp, readings: &[Reading]) -> (Vec<Reading>, Labels) {
    let readings =
        Vec::from_iter(readings.iter().map(|reading| reading.map(|number| warp.apply(number))));
    let labels = Labels::exact(readings.iter().map(|reading| reading.number()).collect());
    (readings, labels)
}

impl Candidate {
    fn fit(
        view: &Arc<View>,
        rows: &crate::view::Embedded,
        warp: Warp,
        readings: &[Reading],
    ) -> Result<Self, Error> {
        let (warped, labels) = warped(&warp, readings);
        let problem = Problem { view, rows, labels: &labels };
        let mut mode = problem.mode(problem.prior_mean())?;
        let mut log_correction = 0.0;
        // The stand-ins depend on the hyperparameters, and those on the stand-ins.
        for _ in 0..if readings.iter().all(|reading| reading.exact().is_some()) { 0 } else { 2 } {
            let found: StandIns =
                stand_ins(&mode.posterior.kernel, rows, &warped, mode.posterior.labels.clone())?;
            mode = Problem { view, rows, labels: &found.labels }.mode(mode.z)?;
            log_correction = found.log_correction;
        }
        let exact = || readings.iter().filter_map(|reading| reading.exact());
        let log_evidence = mode.log_evidence()
            + log_correction
            + warp.log_jacobian(exact())
            + warp.log_prior_odds();

        // A few tiny labels can win a transform the evidence, though it predicts all others badly.
        let left_out = readings.iter().zip(mode.posterior.leave_one_out());
        let errors = left_out.map(|(&reading, moments)| miss(reading, warp.value(moments)));
        let log_error =
            (errors.map(|error| error * error).sum::<f64>() + f64::MIN_POSITIVE).ln() / 2.0;
        let log_weight = view.log_odds + EVIDENCE_POWER * log_evidence
            - ERROR_POWER * readings.len() as f64 * log_error;
        if !log_weight.is_finite() {
            return Err(Error::IllConditioned);
        }
        Ok(Self { view: view.clone(), warp, mode: Some(mode), log_evidence, log_weight })
    }

    /// If the set `is_small`, the mode was found on all of it.
    fn member(&self, weight: f64, set: &TrainingSet, is_small: bool) -> Result<Member, Error> {
        let Self { view, warp, mode, .. } = self;
        let rows = view.embed(set.x.as_ref());
        let (readings, labels) = warped(warp, &set.readings);
        let problem = Problem { view, rows: &rows, labels: &labels };
        let afresh = |z: &Col<f64>| {
            let kernel = problem.kernel(z);
            let found = stand_ins(
                &kernel,
                &rows,
                if set.is_constant() { &[] } else { &readings },
                labels.clone(),
            )?;
            Posterior::new(kernel, &rows, &found.labels)
        };
        let posteriors = match mode {
            Some(mode) if is_small => {
                let problem = Problem { labels: &mode.posterior.labels, ..problem };
                let draws = problem.draws(mode, (weight * PAIRS_OF_DRAWS).round() as usize)?;
                [mode.posterior.clone()].into_iter().chain(draws).collect()
            }
            // A noise that suits a sample can be too small to factorise all labels with.
            Some(mode) => match afresh(&mode.z) {
                Err(Error::IllConditioned) => vec![afresh(&problem.prior_mean())?],
                outcome => vec![outcome?],
            },
            None => vec![afresh(&problem.prior_mean())?],
        };
        Ok(Member::new(weight, view.clone(), *warp, posteriors))
    }
}

/// How far `value` is from what the reading allows.
fn miss(reading: Reading, value: f64) -> f64 {
    match reading {
        Reading::Exact(label) => (label - value).abs(),
        Reading::Below(limit) => (value - limit).max(0.0),
        Reading::Above(limit) => (limit - value).max(0.0),
    }
}
