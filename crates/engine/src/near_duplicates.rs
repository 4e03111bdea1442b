//! Holds back rows that would repeat work already done, under way or given up.

use crate::{NearestAnchor, Rows};
use faer::ColRef;

/// Near duplicates are closer than this share of the typical distance between two rows.
const NEAR: f64 = 0.1;

/// From the best to pick to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Duplication {
    None,
    NearUnavailable,
    EqualToClosed,
    EqualToUnavailable,
}

#[derive(Debug, Default)]
pub(crate) struct NearDuplicates {
    squared_radius: Option<f64>,
    unavailable: NearestAnchor,
}

impl NearDuplicates {
    /// Keeps the best kind of row that `open` has. Measured and skipped rows are `closed`, and
    /// pending and failed ones `unavailable`.
    pub(crate) fn hold_back(
        &mut self,
        rows: &Rows<'_>,
        open: &mut Vec<usize>,
        closed: &[usize],
        unavailable: &[usize],
    ) {
        let x = rows.matrix();
        let mut duplications = vec![Duplication::None; open.len()];
        if !unavailable.is_empty() {
            let radius = *self.squared_radius.get_or_insert_with(|| squared_radius(rows));
            let distances = self.unavailable.to(rows, unavailable);
            for (duplication, &row) in duplications.iter_mut().zip(&*open) {
                match distances[row] {
                    0.0 => *duplication = Duplication::EqualToUnavailable,
                    distance if distance < radius => *duplication = Duplication::NearUnavailable,
                    _ => {}
                }
            }
        }
        let bucket = |row: usize| rows.fingerprints[row];
        let mut is_taken = vec![false; 1 << u16::BITS];
        closed.iter().for_each(|&row| is_taken[usize::from(bucket(row))] = true);
        for (duplication, &row) in duplications.iter_mut().zip(&*open) {
            let is_equal =
                |&other: &usize| bucket(other) == bucket(row) && x.row(other) == x.row(row);
            // A row that is measured for only some targets is not its own duplicate.
            if is_taken[usize::from(bucket(row))]
                && closed.binary_search(&row).is_err()
                && closed.iter().any(is_equal)
            {
                *duplication = Duplication::EqualToClosed.max(*duplication);
            }
        }
        if duplications.iter().copied().max() > Some(Duplication::None) {
            let best = duplications.iter().copied().min();
            let mut duplications = duplications.into_iter();
            open.retain(|_| duplications.next() == best);
        }
    }
}

fn squared_radius(rows: &Rows<'_>) -> f64 {
    let count = rows.count() as f64;
    let variance = |column: ColRef<'_, f64>| {
        let mean = column.iter().sum::<f64>() / count;
        column.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count
    };
    let mean_squared_distance = 2.0 * rows.by_column().col_iter().map(variance).sum::<f64>();
    NEAR * NEAR * mean_squared_distance
}
