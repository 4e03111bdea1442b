//! QBC and EMCM: the disagreement of ridge models fitted to bootstrap samples.

use super::geometric::Farthest;
use super::query::{Query, Score};
use crate::Error;
use faer::{Mat, MatRef, Row};
use fewlabel_engine::NearestAnchor;
use fewlabel_linalg::{Ridge, product, select_rows, squared_distances};
use rand::RngExt;
use rayon::prelude::*;

/// Rows that stay in cache until their scores are done.
const BLOCK_ROWS: usize = 768;
const BLOCKS_PER_TASK: usize = 8;

pub(super) enum Disagreement {
    Variance,
    ModelChange,
}

pub(super) struct Committee {
    disagreement: Disagreement,
    without_labels: Farthest,
    measured: NearestAnchor,
    pending: NearestAnchor,
}

impl Committee {
    pub(super) fn new(disagreement: Disagreement) -> Self {
        Self {
            disagreement,
            without_labels: Farthest::default(),
            measured: NearestAnchor::default(),
            pending: NearestAnchor::default(),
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
        let to_measured = self.measured.to(query.pool.points(), &query.measured);
        let to_pending = self.pending.to(query.pool.points(), &query.pending);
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
            Disagreement::Variance => {
                let gaps = Gaps::new(&members, &members);
                by_blocks(x, |x, scores| gaps.add_means(x, |gap| gap * gap, scores))
            }
            Disagreement::ModelChange => {
                let gaps = Gaps::new(&members, &[fit(&Vec::from_iter(0..labels.len()))?]);
                let origin = Row::zeros(x.ncols());
                by_blocks(x, |x, scores| {
                    gaps.add_means(x, f64::abs, scores);
                    let squared_norms = &mut [0.0; BLOCK_ROWS][..scores.len()];
                    squared_distances(x, origin.as_ref(), squared_norms);
                    scores
                        .iter_mut()
                        .zip(squared_norms)
                        .for_each(|(gap, norm)| *gap *= norm.sqrt());
                })
            }
        };
        // When the members agree, what is left is rounding noise and must not pick a row.
        let above_noise = |&row: &usize| if all[row] < 1e-24 { 0.0 } else { all[row] };
        let mut scores = Vec::from_iter(candidates.iter().map(above_noise));
        if !query.pending.is_empty() {
            self.discount_near_pending(query, candidates, &mut scores);
        }
        Ok(scores)
    }
}

/// A score for each row. `score` gets some rows, and as many zeros to turn into their scores.
fn by_blocks(x: MatRef<'_, f64>, score: impl Fn(MatRef<'_, f64>, &mut [f64]) + Sync) -> Vec<f64> {
    let mut scores = vec![0.0; x.nrows()];
    let blocks = scores.par_chunks_mut(BLOCK_ROWS).with_min_len(BLOCKS_PER_TASK).enumerate();
    blocks.for_each(|(block, scores)| score(x.subrows(block * BLOCK_ROWS, scores.len()), scores));
    scores
}

/// Each member's prediction less a central one. These are linear too, so one product gives them all.
struct Gaps {
    slopes: Mat<f64>,
    offsets: Vec<f64>,
}

impl Gaps {
    /// The central prediction is the mean of the models `centre`.
    fn new(members: &[Ridge], centre: &[Ridge]) -> Self {
        let gap = |member: &Ridge, part: &dyn Fn(&Ridge) -> f64| {
            part(member) - centre.iter().map(part).sum::<f64>() / centre.len() as f64
        };
        Self {
            slopes: Mat::from_fn(centre[0].weights().len(), members.len(), |j, k| {
                gap(&members[k], &|model| model.weights()[j])
            }),
            offsets: members.iter().map(|member| gap(member, &Ridge::intercept)).collect(),
        }
    }

    /// Adds, for each row, the mean `size` of its gaps.
    fn add_means(&self, x: MatRef<'_, f64>, size: impl Fn(f64) -> f64, means: &mut [f64]) {
        let (gaps, share) = (product(x, self.slopes.as_ref()), (self.offsets.len() as f64).recip());
        for (member, offset) in self.offsets.iter().enumerate() {
            let rows = means.iter_mut().zip(gaps.col_as_slice(member));
            rows.for_each(|(mean, gap)| *mean += share * size(gap + offset));
        }
    }
}

/// For each member, positions among the labelled rows, drawn with replacement.
pub(super) fn bootstraps(query: &Query<'_>) -> Vec<Vec<usize>> {
    let (mut rng, count) = (query.seed.rng(), query.measured.len());
    let members = 0..query.pool.settings().committee.get();
    members.map(|_| (0..count).map(|_| rng.random_range(0..count)).collect()).collect()
}
