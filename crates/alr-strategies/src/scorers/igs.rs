//! Improved greedy sampling: far from every label in both the inputs and the target.

use super::geometric::Farthest;
use super::query::{Query, Score};
use crate::Error;
use fewlabel_linalg::{Ridge, select_rows};

#[derive(Default)]
pub(super) struct Igs(Farthest);

impl Score for Igs {
    fn score(&mut self, query: &Query<'_>, candidates: &[usize]) -> Result<Vec<f64>, Error> {
        let pool = query.pool;
        let Some(mut labels) =
            query.informative_labels().filter(|labels| labels.len() >= pool.start_rows())
        else {
            return self.0.score(query, candidates);
        };
        let measured = select_rows(pool.inputs(), &query.measured);
        let predicted =
            Ridge::fit(measured.as_ref(), &labels, pool.settings().penalty)?.predict(pool.inputs());
        // A pending row counts as if it gave what is predicted.
        labels.extend(query.pending.iter().map(|&row| predicted[row]));
        let anchors = [&query.measured[..], &query.pending].concat();
        let mut states: Vec<(f64, f64)> =
            predicted.into_iter().map(|value| (value, f64::INFINITY)).collect();
        pool.points().visit_distances(&anchors, &mut states, |(value, least), anchor, distance| {
            let product = distance * (*value - labels[anchor]).powi(2);
            *least = if product < *least { product } else { *least };
        });
        Ok(candidates.iter().map(|&row| states[row].1.sqrt()).collect())
    }
}
