//! Distances from every row of the pool to a set of its rows.

use crate::Pool;
use fewlabel_linalg::kernel::vectorised;
use fewlabel_linalg::squared_distances;
use rayon::prelude::*;

/// Rows whose inputs stay in cache while they meet one anchor after another.
const BLOCK_ROWS: usize = 256;

/// Calls `visit(row's state, anchor's position, squared distance)` for every row and anchor.
pub(crate) fn visit_distances<T: Send>(
    pool: &Pool<'_>,
    anchors: &[usize],
    states: &mut [T],
    visit: impl Fn(&mut T, usize, f64) + Sync,
) {
    let x = pool.by_column();
    let blocks_per_task = (1usize << 18).div_ceil(BLOCK_ROWS * x.ncols() * anchors.len().max(1));
    let blocks = states.par_chunks_mut(BLOCK_ROWS).with_min_len(blocks_per_task);
    blocks.enumerate().for_each(|(block, states)| {
        let (first, distances) = (block * BLOCK_ROWS, &mut [0.0; BLOCK_ROWS][..states.len()]);
        for (position, &anchor) in anchors.iter().enumerate() {
            squared_distances(x.subrows(first, states.len()), x.row(anchor), distances);
            vectorised(
                #[inline(always)]
                || {
                    states
                        .iter_mut()
                        .zip(&*distances)
                        .for_each(|(state, &distance)| visit(state, position, distance))
                },
            );
        }
    });
}

/// Each row's squared distance to its nearest anchor, kept up to date as anchors are added.
#[derive(Default)]
pub(crate) struct NearestAnchor {
    anchors: Vec<usize>,
    distances: Vec<f64>,
}

impl NearestAnchor {
    /// The distances for the sorted rows `anchors`: infinite when there are none.
    pub(crate) fn to(&mut self, pool: &Pool<'_>, anchors: &[usize]) -> &[f64] {
        if self.distances.is_empty()
            || self.anchors.iter().any(|old| anchors.binary_search(old).is_err())
        {
            *self = Self { anchors: Vec::new(), distances: vec![f64::INFINITY; pool.rows()] };
        }
        let new: Vec<usize> = anchors
            .iter()
            .copied()
            .filter(|row| self.anchors.binary_search(row).is_err())
            .collect();
        visit_distances(pool, &new, &mut self.distances, |nearest, _, distance| {
            *nearest = if distance < *nearest { distance } else { *nearest };
        });
        self.anchors = anchors.to_vec();
        &self.distances
    }
}
