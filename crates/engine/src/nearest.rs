//! Distances from every row to a set of the rows.

use crate::Rows;
use fewlabel_linalg::kernel::vectorised;
use fewlabel_linalg::squared_distances;
use rayon::prelude::*;

/// Rows whose inputs stay in cache while they meet one anchor after another.
const BLOCK_ROWS: usize = 256;

impl Rows<'_> {
    /// Calls `visit(row's state, anchor's position, squared distance)` for every row and anchor.
    ///
    /// # Panics
    /// If there are more states than rows, or an anchor is no row.
    pub fn visit_distances<T: Send>(
        &self,
        anchors: &[usize],
        states: &mut [T],
        visit: impl Fn(&mut T, usize, f64) + Sync,
    ) {
        let x = self.by_column();
        let blocks_per_task =
            (1usize << 18).div_ceil(BLOCK_ROWS * x.ncols() * anchors.len().max(1));
        let blocks = states.par_chunks_mut(BLOCK_ROWS).with_min_len(blocks_per_task);
        blocks.enumerate().for_each(|(block, states)| {
            let rows = x.subrows(block * BLOCK_ROWS, states.len());
            let distances = &mut [0.0; BLOCK_ROWS][..states.len()];
            for (position, &anchor) in anchors.iter().enumerate() {
                squared_distances(rows, x.row(anchor), distances);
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
}

/// Each row's squared distance to its nearest anchor, kept up to date as anchors are added.
#[derive(Debug, Default)]
pub struct NearestAnchor {
    anchors: Vec<usize>,
    distances: Vec<f64>,
}

impl NearestAnchor {
    /// The distances for the sorted `anchors`: infinite when there are none. Pass the same `rows`
    /// each time.
    pub fn to(&mut self, rows: &Rows<'_>, anchors: &[usize]) -> &[f64] {
        if self.distances.is_empty()
            || self.anchors.iter().any(|old| anchors.binary_search(old).is_err())
        {
            *self = Self { anchors: Vec::new(), distances: vec![f64::INFINITY; rows.count()] };
        }
        let is_new = |row: &usize| self.anchors.binary_search(row).is_err();
        let new = Vec::from_iter(anchors.iter().copied().filter(is_new));
        rows.visit_distances(&new, &mut self.distances, |nearest, _, distance| {
            *nearest = if distance < *nearest { distance } else { *nearest };
        });
        self.anchors = anchors.to_vec();
        &self.distances
    }
}
