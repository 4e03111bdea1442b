//! Which kernels explain the classes, and how much each counts.

use super::calibration::Calibration;
use super::expert::{Expert, one_hot};
use super::space::{ClassSpace, Lens};
use crate::Error;
use crate::kernel::{Kernel, Shape};
use crate::labels::Labels;
use crate::mode::Problem;
use crate::posterior::Posterior;
use crate::selection::MOST_TO_LEARN_FROM;
use crate::view::Embedded;
use faer::{Mat, MatRef};
use rayon::prelude::*;

const SMOOTH: Shape =
    Shape { linear: 0.3, smooth: 1.0, rough: 0.0, waves: 0.0, inverse_length: 0.5 };
const ROUGH: Shape =
    Shape { linear: 0.0, smooth: 0.0, rough: 1.0, waves: 0.0, inverse_length: 0.3 };
const HALF_GRAPH: Shape = Shape { rough: 0.6, waves: 0.4, ..ROUGH };
const MOSTLY_GRAPH: Shape = Shape { rough: 0.05, waves: 0.85, ..ROUGH };
const SOME_GRAPH: Shape = Shape { waves: 0.08, ..SMOOTH };
const NOISES: [f64; 3] = [0.01, 0.06, 0.3];
/// The variance of a class's share of all rows.
const CONSTANT: f64 = 0.3;
/// With fewer labels, nothing can be learnt about the kernel.
const FEWEST_TO_CHOOSE: usize = 5;
/// The commonest classes each propose a relevance for every input.
const MOST_PROPOSERS: usize = 3;
const MOST_RELEVANCES: usize = 100;
/// The logarithm of the prior odds that inputs differ in relevance, against that they do not.
const LOG_ODDS_OF_RELEVANCES: f64 = 4.0;
/// A candidate's weight is its evidence to this power, times the likelihood of its left-out classes to the next.
const EVIDENCE_POWER: f64 = 0.5;
const LEFT_OUT_POWER: f64 = 0.3;
const LEAST_WEIGHT: f64 = 0.05;

struct Candidate {
    expert: Expert,
    log_weight: f64,
}

/// The experts that matter for the `labels` of the rows `x`, the best first, each with its weight. The
/// labels are in random order, and classes are numbered from 0 without a gap.
pub(super) fn select(
    space: &ClassSpace,
    x: MatRef<'_, f64>,
    labels: &[usize],
    classes: usize,
) -> Result<Vec<(f64, Expert)>, Error> {
    let y = one_hot(labels, classes);
    if labels.len() < FEWEST_TO_CHOOSE || classes < 2 {
        let lens = &space.lenses[0];
        return Ok(vec![(
            1.0,
            Expert::new(lens.clone(), isotropic(lens, HALF_GRAPH, NOISES[1]), &lens.embed(x), &y)?,
        )]);
    }
    let few = labels.len().min(MOST_TO_LEARN_FROM);
    let trial =
        Trial { x: x.subrows(0, few), labels: &labels[..few], y: y.subrows(0, few).to_owned() };
    let (fixed, proposed) = rayon::join(|| trial.fixed(space), || trial.proposed(space));
    let mut candidates = Vec::from_iter(fixed?.into_iter().chain(proposed?));
    candidates.sort_by(|a, b| b.log_weight.total_cmp(&a.log_weight));
    let top = candidates.first().ok_or(Error::IllConditioned)?.log_weight;
    let odds = |candidate: &Candidate| (candidate.log_weight - top).exp();
    let all: f64 = candidates.iter().map(odds).sum();
    let kept = candidates.iter().filter(|candidate| odds(candidate) >= LEAST_WEIGHT * all).count();
    candidates.truncate(if few < labels.len() { 1 } else { kept.max(1) });
    let total: f64 = candidates.iter().map(odds).sum();
    let on_all_labels = |candidate: Candidate| {
        let weight = odds(&candidate) / total;
        let Expert { lens, posterior, .. } = &candidate.expert;
        if few == labels.len() {
            return Ok((weight, candidate.expert));
        }
        Ok((weight, Expert::new(lens.clone(), posterior.kernel.clone(), &lens.embed(x), &y)?))
    };
    candidates.into_iter().map(on_all_labels).collect()
}

fn isotropic(lens: &Lens, shape: Shape, noise: f64) -> Kernel {
    let mut kernel =
        Kernel::isotropic(shape, noise, lens.graph.as_ref().map_or(0, |graph| graph.rank()));
    kernel.constant = CONSTANT;
    kernel
}

/// The labels on which kernels are tried.
struct Trial<'a> {
    x: MatRef<'a, f64>,
    labels: &'a [usize],
    y: Mat<f64>,
}

impl Trial<'_> {
    /// `log_odds` is the kernel's standing before it has seen the labels.
    fn candidate(
        &self,
        lens: &Lens,
        kernel: Kernel,
        rows: &Embedded,
        log_odds: f64,
    ) -> Result<Candidate, Error> {
        let expert = Expert::new(lens.clone(), kernel, rows, &self.y)?;
        let columns = (self.y.ncols() - 1) as f64;
        let left_out =
            Calibration::USUAL.log_likelihood(&expert.left_out_scores(&self.y), self.labels);
        // The classes' columns are far from independent, so their evidence counts by the root of their number.
        let log_evidence = columns.sqrt() * (expert.log_evidence() + log_odds / columns);
        let log_weight = EVIDENCE_POWER * log_evidence + LEFT_OUT_POWER * left_out;
        Ok(Candidate { expert, log_weight })
    }

    /// Kernels in which every input counts the same, with and without the graph.
    fn fixed(&self, space: &ClassSpace) -> Result<Vec<Candidate>, Error> {
        let mut families = Vec::new();
        for lens in &space.lenses {
            families.push((lens.without_graph(), &[SMOOTH, ROUGH][..]));
            families.extend(
                lens.graph
                    .as_ref()
                    .map(|_| (lens.clone(), &[SOME_GRAPH, HALF_GRAPH, MOSTLY_GRAPH][..])),
            );
        }
        let of_family = |(lens, shapes): &(Lens, &[Shape])| {
            let rows = lens.embed(self.x);
            let kernels =
                shapes.iter().flat_map(|&shape| NOISES.map(|noise| isotropic(lens, shape, noise)));
            kernels
                .map(|kernel| self.candidate(lens, kernel, &rows, 0.0))
                .collect::<Result<Vec<_>, _>>()
        };
        let all: Vec<Vec<Candidate>> =
            families.par_iter().map(of_family).collect::<Result<_, _>>()?;
        Ok(all.into_iter().flatten().collect())
    }

    /// Kernels whose hyperparameters best tell one class from the rest.
    fn proposed(&self, space: &ClassSpace) -> Result<Vec<Candidate>, Error> {
        let lens = Lens { view: space.space.views[0].clone(), graph: None };
        let size = |class: usize| self.labels.iter().filter(|&&label| label == class).count();
        let mut proposers = Vec::from_iter(0..self.y.ncols());
        proposers.sort_by_cached_key(|&class| {
            (std::cmp::Reverse(size(class)), self.labels.iter().position(|&label| label == class))
        });
        proposers.truncate(if (2..=MOST_RELEVANCES).contains(&lens.view.relevances()) {
            MOST_PROPOSERS.min(self.y.ncols() - 1)
        } else {
            0
        });
        proposers.retain(|&class| size(class) < self.labels.len());
        let rows = lens.embed(self.x);
        let propose = |&class: &usize| {
            let labels = Labels::exact(
                self.labels.iter().map(|&label| if label == class { 1.0 } else { -1.0 }).collect(),
            );
            let problem = Problem { view: &lens.view, rows: &rows, labels: &labels };
            let mode = problem.mode(problem.prior_mean())?;
            let occam_factor = mode.log_evidence() + mode.posterior.loss();
            let candidate = |posterior: Posterior| {
                let mut kernel = posterior.kernel;
                kernel.constant = CONSTANT;
                self.candidate(&lens, kernel, &rows, occam_factor + LOG_ODDS_OF_RELEVANCES)
            };
            problem
                .draws(&mode, 1)?
                .into_iter()
                .chain([mode.posterior])
                .map(candidate)
                .collect::<Result<Vec<_>, _>>()
        };
        let sound = proposers
            .par_iter()
            .map(propose)
            .filter(|found| !matches!(found, Err(Error::IllConditioned)));
        Ok(sound.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}
