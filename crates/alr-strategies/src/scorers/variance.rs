//! Scorers that ask the Gaussian process what it does not know.

use super::geometric::Farthest;
use super::{Query, Score};
use crate::Error;
use fewlabel_gp::{Design, Gp};
use fewlabel_linalg::select_rows;
use std::collections::HashMap;

/// The rows that are scored at each step, drawn afresh after each label.
const SHORTLIST: usize = 1500;
/// The first rows of the shortlist stand for the pool.
const REFERENCE: usize = 500;

pub(super) struct Variance {
    criterion: fn(&Design) -> Vec<f64>,
    /// Kept while the labels stay the same, which makes a batch cost one fit.
    fit: Option<Fit>,
    plan: Option<Plan>,
    off_the_shortlist: Farthest,
}

struct Fit {
    measured: Vec<usize>,
    labels: Vec<f64>,
    gp: Gp,
}

struct Plan {
    design: Design,
    /// Each row's place in the design.
    places: HashMap<usize, usize>,
    shortlisted: usize,
    committed: Vec<usize>,
}

impl Variance {
    pub(super) fn new(criterion: fn(&Design) -> Vec<f64>) -> Self {
        Self { criterion, fit: None, plan: None, off_the_shortlist: Farthest::default() }
    }
}

impl Fit {
    fn new(query: &Query<'_>) -> Result<Self, Error> {
        let x = select_rows(query.pool.inputs(), &query.measured);
        let gp = Gp::fit(query.pool.space()?, x.as_ref(), &query.labels)?;
        Ok(Self { measured: query.measured.clone(), labels: query.labels.clone(), gp })
    }
}

impl Plan {
    fn new(gp: &Gp, query: &Query<'_>) -> Result<Self, Error> {
        let pool = query.pool;
        let seed = pool.seed().named("shortlist").numbered(query.measured.len() as u64);
        let drawn = rand::seq::index::sample(
            &mut seed.rng(),
            pool.rows(),
            pool.rows().min(SHORTLIST + query.measured.len()),
        );
        let unmeasured = drawn.into_iter().filter(|row| query.measured.binary_search(row).is_err());
        let mut rows: Vec<usize> = unmeasured.take(SHORTLIST).collect();
        let shortlisted = rows.len();
        rows.extend(Vec::from_iter(query.pending.iter().filter(|row| !rows.contains(row))));
        let x = select_rows(pool.inputs(), &rows);
        let design = Design::new(
            gp,
            x.as_ref(),
            REFERENCE.min(shortlisted),
            pool.rows() - query.measured.len(),
        )?;
        Ok(Self {
            design,
            places: rows.into_iter().zip(0..).collect(),
            shortlisted,
            committed: Vec::new(),
        })
    }

    fn can_reach(&self, pending: &[usize]) -> bool {
        pending.iter().all(|row| self.places.contains_key(row))
            && self.committed.iter().all(|row| pending.binary_search(row).is_ok())
    }
}

impl Score for Variance {
    fn score(&mut self, query: &Query<'_>, candidates: &[usize]) -> Result<Vec<f64>, Error> {
        let fit = match self.fit.take() {
            Some(fit) if fit.measured == query.measured && fit.labels == query.labels => fit,
            _ => {
                self.plan = None;
                Fit::new(query)?
            }
        };
        let gp = &self.fit.insert(fit).gp;
        let plan = self.plan.take().filter(|plan| plan.can_reach(&query.pending));
        let plan = self.plan.insert(plan.map_or_else(|| Plan::new(gp, query), Ok)?);
        for row in query.pending.iter().filter(|row| plan.committed.binary_search(row).is_err()) {
            plan.design.commit(plan.places[row]);
        }
        plan.committed.clone_from(&query.pending);

        let (values, mut scores) = ((self.criterion)(&plan.design), vec![0.0; candidates.len()]);
        for (row, &place) in plan.places.iter().filter(|&(_, &place)| place < plan.shortlisted) {
            if let Ok(position) = candidates.binary_search(row) {
                scores[position] = values[place];
            }
        }
        if scores.iter().any(|&score| score > 0.0) {
            Ok(scores)
        } else {
            self.off_the_shortlist.score(query, candidates)
        }
    }
}
