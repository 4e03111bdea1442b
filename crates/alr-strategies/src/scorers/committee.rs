//! QBC and EMCM: the disagreement of ridge models fitted to bootstrap samples.

use super::geometric::Farthest;
use super::{Query, Score};
use crate::Error;
use crate::nearest::NearestAnchor;
use faer::Row;
use fewlabel_linalg::{Ridge, select_rows, squared_distances};
use rand::RngExt;

pub(super) enum Disagreement {
    Variance,
    ModelChange,
}

pub(super) struct Committee {
    disagreement: Disagreement,
    without_labels: Farthest,
    measured: NearestAnchor,
    pending: NearestAnchor,
    squared_norms: Vec<f64>,
}

impl Committee {
    pub(super) fn new(disagreement: Disagreement) -> Self {
        Self {
            disagreement,
            without_labels: Farthest::default(),
            measured: NearestAnchor::default(),
            pending: NearestAnchor::default(),
            squared_norms: Vec::new(),
        }
    }

    /// A committee cannot see pending rows and would fill a batch from one corner. So a row that
    /// is nearer to a pending row than to any label loses score in proportion.
    fn discount_near_pending(
        &mut self,
        query: &Query<'_>,
        candidates: &[usize],
        scores: &mut [f64],
    ) {
        let to_measured = self.measured.to(query.pool, &query.measured);
        let to_pending = self.pending.to(query.pool, &query.pending);
        for (score, &row) in scores.iter_mut().zip(candidates) {
            if to_pending[row] < to_measured[row] {
                *score *= to_pending[row] / to_measured[row];
            }
        }
    }
}

impl Score for Committee {
    fn score(&mut self, query: &Query<'_>, candidates: &[usize]) -> Result<Vec<f64>, Error> {
        let Some(labels) = query.informative_labels() else {
            return self.without_labels.score(query, candidates);
        };
        let x = query.pool.inputs();
        let predict = |sample: &[usize]| -> Result<Vec<f64>, Error> {
            let (rows, y): (Vec<_>, Vec<_>) =
                sample.iter().map(|&i| (query.measured[i], labels[i])).unzip();
            Ok(Ridge::fit(select_rows(x, &rows).as_ref(), &y, query.pool.settings().penalty)?
                .predict(x))
        };
        let members: Vec<Vec<f64>> =
            bootstraps(query).iter().map(|sample| predict(sample)).collect::<Result<_, _>>()?;
        let mean = |row: usize, of: &dyn Fn(f64) -> f64| {
            members.iter().map(|member| of(member[row])).sum::<f64>() / members.len() as f64
        };
        let mut scores: Vec<f64> = match self.disagreement {
            Disagreement::Variance => {
                let variance = |row, centre: f64| mean(row, &|value| (value - centre).powi(2));
                candidates.iter().map(|&row| variance(row, mean(row, &|value| value))).collect()
            }
            Disagreement::ModelChange => {
                if self.squared_norms.is_empty() {
                    self.squared_norms = vec![0.0; x.nrows()];
                    squared_distances(x, Row::zeros(x.ncols()).as_ref(), &mut self.squared_norms);
                }
                let full = predict(&Vec::from_iter(0..labels.len()))?;
                let gap = |row: usize| mean(row, &|value| (value - full[row]).abs());
                candidates.iter().map(|&row| gap(row) * self.squared_norms[row].sqrt()).collect()
            }
        };
        // When the members agree, what is left is rounding noise and must not pick a row.
        scores.iter_mut().filter(|score| **score < 1e-24).for_each(|score| *score = 0.0);
        if !query.pending.is_empty() {
            self.discount_near_pending(query, candidates, &mut scores);
        }
        Ok(scores)
    }
}

/// For each member, positions among the labelled rows, drawn with replacement.
pub(super) fn bootstraps(query: &Query<'_>) -> Vec<Vec<usize>> {
    let (mut rng, count) = (query.seed.rng(), query.measured.len());
    let members = 0..query.pool.settings().committee.get();
    members.map(|_| (0..count).map(|_| rng.random_range(0..count)).collect()).collect()
}
