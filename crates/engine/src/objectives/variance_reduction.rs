//! Learning the whole table: a row is worth the error that its result would remove.
//!
//! This is the integrated variance reduction of Cohn, "Neural Network Exploration Using Optimal
//! Experiment Design" (1996). Both the row and those that it helps count by their chance of giving a result.
//! For a target of classes, both also count by how much their class is in doubt.

use super::objective::{Objective, Ratings};
use super::shortlist::{Shortlist, differ_only_in_pending};
use super::spread::Spread;
use crate::{Error, Models, Outcome, Results, Rows, Seed};
use fewlabel_gp::Design;
use fewlabel_linalg::select_rows;
use rayon::prelude::*;

/// The rows that are scored at each step.
const SHORTLIST: usize = 1500;
/// The first rows of the shortlist stand for the pool. Many targets share a budget, which bounds
/// the memory, but each gets the fewest.
const MOST_REFERENCE_ROWS: usize = 500;
const FEWEST_REFERENCE_ROWS: usize = 100;
const REFERENCE_BUDGET: usize = 2000;
const FEWEST_RESULTS: usize = 5;

/// Scores a row by the share of each target's squared error that its result would remove.
#[derive(Debug)]
pub struct VarianceReduction<'a> {
    models: Models,
    criterion: fn(&Design) -> Vec<f64>,
    heeds_failures: bool,
    seed: Seed,
    /// Kept until a result comes in, which makes a batch cost one fit.
    plan: Option<Plan>,
    off_the_shortlist: Spread<'a>,
}

#[derive(Debug)]
struct Plan {
    /// The pending rows of these are committed in the designs.
    results: Vec<Results>,
    shortlist: Shortlist,
    targets: Vec<TargetPlan>,
}

#[derive(Debug)]
struct TargetPlan {
    design: Design,
    /// The mean squared error of the awaited rows, before any was committed.
    initial_error: f64,
}

impl<'a> VarianceReduction<'a> {
    /// Takes models of the same rows. They are fitted as far as they lag behind the results.
    pub fn new(models: Models, rows: &'a Rows<'a>, seed: Seed) -> Self {
        Self {
            models,
            criterion: Design::gains,
            heeds_failures: true,
            seed,
            plan: None,
            off_the_shortlist: Spread::new(rows),
        }
    }

    /// Counts only a row's own error, wherever runs fail, which is uncertainty sampling.
    #[must_use]
    pub fn own_error_only(self) -> Self {
        Self { criterion: Design::errors, heeds_failures: false, ..self }
    }

    /// For each target, the share of its mean squared error that the open rows will have once the
    /// pending ones are measured. `None` where no row is open.
    pub fn error_left(&mut self, results: &[Results]) -> Result<Vec<Option<f64>>, Error> {
        let plan = self.plan(results)?;
        let share = |(target, results): (&TargetPlan, &Results)| {
            let is_open = |row| *results.get(row) == Outcome::Open;
            Some(mean_error(&target.design, &plan.shortlist, is_open)? / target.initial_error)
        };
        Ok(plan.targets.iter().zip(results).map(share).collect())
    }

    fn plan(&mut self, results: &[Results]) -> Result<&Plan, Error> {
        let mut plan = match self.plan.take() {
            Some(plan) if plan.leads_to(results) => plan,
            _ => {
                self.models.update(results)?;
                Plan::new(&self.models, results, self.heeds_failures, self.seed)?
            }
        };
        plan.commit_pending(results);
        Ok(self.plan.insert(plan))
    }
}

impl Objective for VarianceReduction<'_> {
    type Error = Error;

    fn rate(&mut self, results: &[Results], open: Vec<usize>) -> Result<Ratings, Error> {
        let criterion = self.criterion;
        let plan = self.plan(results)?;
        let (rows, positions): (Vec<usize>, Vec<usize>) =
            plan.shortlist.among(&open).into_iter().unzip();
        let worths: Vec<_> =
            plan.targets.par_iter().map(|target| criterion(&target.design)).collect();
        let mut scores = vec![0.0; rows.len()];
        for ((worth, target), results) in worths.iter().zip(&plan.targets).zip(results) {
            for ((score, &row), &position) in scores.iter_mut().zip(&rows).zip(&positions) {
                if *results.get(row) == Outcome::Open {
                    *score += worth[position] / target.initial_error;
                }
            }
        }
        if scores.iter().any(|&score| score > 0.0) {
            Ok(Ratings::new(rows, scores))
        } else {
            self.off_the_shortlist.rate(results, open)
        }
    }
}

impl Plan {
    fn new(
        models: &Models,
        results: &[Results],
        heeds_failures: bool,
        seed: Seed,
    ) -> Result<Self, Error> {
        let shortlist = Shortlist::draw(results, SHORTLIST, seed);
        let x = select_rows(models.inputs(), &shortlist.rows);
        let chances = if heeds_failures { models.success_chances(x.as_ref())? } else { None };
        let reference = (REFERENCE_BUDGET / results.len().max(1))
            .clamp(FEWEST_REFERENCE_ROWS, MOST_REFERENCE_ROWS);
        let target = |(target, results): (usize, &Results)| {
            let counts = results.counts();
            let mut design = models.design(
                target,
                x.as_ref(),
                reference.min(shortlist.sampled),
                counts.open + counts.pending,
            )?;
            if let Some(chances) = &chances {
                design.weigh(chances);
                // Until there are results, nothing else keeps the next rows away from the failed ones.
                let failed = results.known().filter(|known| {
                    *known.1 == Outcome::Failed && counts.measured < FEWEST_RESULTS
                });
                failed
                    .filter_map(|(row, _)| shortlist.position(row))
                    .for_each(|position| design.commit(position));
            }
            let error = mean_error(&design, &shortlist, |row| results.get(row).is_awaited());
            Ok(TargetPlan { design, initial_error: error.unwrap_or(0.0).max(f64::MIN_POSITIVE) })
        };
        let targets = results.par_iter().enumerate().map(target).collect::<Result<_, Error>>()?;
        let mut settled = results.to_vec();
        for (settled, results) in settled.iter_mut().zip(results) {
            pending(results).for_each(|row| settled.set(row, Outcome::Open));
        }
        Ok(Self { results: settled, shortlist, targets })
    }

    /// Whether committing further rows can bring the plan up to `results`.
    fn leads_to(&self, results: &[Results]) -> bool {
        let follows = |(before, now): (&Results, &Results)| {
            pending(before).all(|row| *now.get(row) == Outcome::Pending)
                && pending(now).all(|row| self.shortlist.position(row).is_some())
        };
        differ_only_in_pending(&self.results, results)
            && self.results.iter().zip(results).all(follows)
    }

    fn commit_pending(&mut self, results: &[Results]) {
        let targets = self.targets.par_iter_mut().zip(&mut self.results).zip(results);
        targets.for_each(|((target, committed), results)| {
            for row in pending(results) {
                if let (Outcome::Open, Some(position)) =
                    (committed.get(row), self.shortlist.position(row))
                {
                    target.design.commit(position);
                    committed.set(row, Outcome::Pending);
                }
            }
        });
    }
}

fn pending(results: &Results) -> impl Iterator<Item = usize> {
    results.known().filter(|known| *known.1 == Outcome::Pending).map(|known| known.0)
}

/// The mean squared error of the sampled rows that `counts` accepts, if there are any.
fn mean_error(
    design: &Design,
    shortlist: &Shortlist,
    counts: impl Fn(usize) -> bool,
) -> Option<f64> {
    let sample = shortlist.rows[..shortlist.sampled].iter().zip(design.errors());
    let errors = Vec::from_iter(sample.filter(|&(&row, _)| counts(row)).map(|(_, error)| error));
    (!errors.is_empty()).then(|| errors.iter().sum::<f64>() / errors.len() as f64)
}
