//! QBC and EMCM: the disagreement of ridge models fitted to bootstrap samples.

use super::geometric::Farthest;
use super::{Query, Score};
use crate::Error;
use crate::nearest::NearestAnchor;
use faer::{Mat, MatRef, Row};
use fewlabel_linalg::{Ridge, product, select_rows, squared_distances};
use rand::RngExt;

/// Rows whose predictions stay in cache until they are summed.
const BLOCK_ROWS: usize = 1024;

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
        let fit = |sample: &[usize]| {
            let (rows, y): (Vec<_>, Vec<_>) =
                sample.iter().map(|&i| (query.measured[i], labels[i])).unzip();
            Ridge::fit(select_rows(x, &rows).as_ref(), &y, query.pool.settings().penalty)
        };
        let members: Vec<Ridge> =
            bootstraps(query).iter().map(|sample| fit(sample)).collect::<Result<_, _>>()?;
        let all = match self.disagreement {
            Disagreement::Variance => mean_gaps(x, &members, &members, |gap| gap * gap),
            Disagreement::ModelChange => {
                if self.squared_norms.is_empty() {
                    self.squared_norms = vec![0.0; x.nrows()];
                    squared_distances(x, Row::zeros(x.ncols()).as_ref(), &mut self.squared_norms);
                }
                let full = fit(&Vec::from_iter(0..labels.len()))?;
                let gaps = mean_gaps(x, &members, &[full], f64::abs).into_iter();
                gaps.zip(&self.squared_norms).map(|(gap, norm)| gap * norm.sqrt()).collect()
            }
        };
        let mut scores: Vec<f64> = candidates.iter().map(|&row| all[row]).collect();
        // When the members agree, what is left is rounding noise and must not pick a row.
        scores.iter_mut().filter(|score| **score < 1e-24).for_each(|score| *score = 0.0);
        if !query.pending.is_empty() {
            self.discount_near_pending(query, candidates, &mut scores);
        }
        Ok(scores)
    }
}

/// For each row, the mean `size` of the gap between a member and the mean of the models `centre`.
/// A gap between linear models is linear too, so one product gives them all.
fn mean_gaps(
    x: MatRef<'_, f64>,
    members: &[Ridge],
    centre: &[Ridge],
    size: impl Fn(f64) -> f64,
) -> Vec<f64> {
    let gap = |member: &Ridge, part: &dyn Fn(&Ridge) -> f64| {
        part(member) - centre.iter().map(part).sum::<f64>() / centre.len() as f64
    };
    let slopes = Mat::from_fn(x.ncols(), members.len(), |j, k| {
        gap(&members[k], &|model| model.weights()[j])
    });
    let (mut means, share) = (vec![0.0; x.nrows()], (members.len() as f64).recip());
    for (block, means) in means.chunks_mut(BLOCK_ROWS).enumerate() {
        let gaps = product(x.subrows(block * BLOCK_ROWS, means.len()), slopes.as_ref());
        for (k, member) in members.iter().enumerate() {
            let offset = gap(member, &Ridge::intercept);
            means
                .iter_mut()
                .zip(gaps.col_as_slice(k))
                .for_each(|(mean, gap)| *mean += share * size(gap + offset));
        }
    }
    means
}

/// For each member, positions among the labelled rows, drawn with replacement.
pub(super) fn bootstraps(query: &Query<'_>) -> Vec<Vec<usize>> {
    let (mut rng, count) = (query.seed.rng(), query.measured.len());
    let members = 0..query.pool.settings().committee.get();
    members.map(|_| (0..count).map(|_| rng.random_range(0..count)).collect()).collect()
}
