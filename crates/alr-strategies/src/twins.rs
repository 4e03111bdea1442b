//! Holds back rows that would repeat work already done, under way or given up.

use crate::Pool;
use crate::nearest::NearestAnchor;

/// Near twins are closer than this share of the typical distance between two rows.
const NEAR: f64 = 0.1;

pub(crate) struct Twins {
    squared_radius: f64,
    measured: NearestAnchor,
    unavailable: NearestAnchor,
}

impl Twins {
    pub(crate) fn new(pool: &Pool) -> Self {
        let count = pool.rows() as f64;
        let variance = |column: faer::ColRef<'_, f64>| {
            let mean = column.iter().sum::<f64>() / count;
            column.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count
        };
        let mean_squared_distance = 2.0 * pool.inputs().col_iter().map(variance).sum::<f64>();
        Self {
            squared_radius: NEAR * NEAR * mean_squared_distance,
            measured: NearestAnchor::default(),
            unavailable: NearestAnchor::default(),
        }
    }

    /// Keeps the first kind of row that `open` has: unrelated rows, near twins of a pending or
    /// skipped row, exact twins of a measured row, exact twins of a pending or skipped row.
    pub(crate) fn hold_back(
        &mut self,
        pool: &Pool,
        open: &mut Vec<usize>,
        measured: &[usize],
        unavailable: &[usize],
    ) {
        let (to_measured, to_unavailable) =
            (self.measured.to(pool, measured), self.unavailable.to(pool, unavailable));
        let kind = |row: usize| match to_unavailable[row] {
            0.0 => 3,
            // A row that is measured for only some targets is not its own twin.
            _ if to_measured[row] == 0.0 && measured.binary_search(&row).is_err() => 2,
            distance if distance < self.squared_radius => 1,
            _ => 0,
        };
        let first = open.iter().map(|&row| kind(row)).min();
        open.retain(|&row| Some(kind(row)) == first);
    }
}
