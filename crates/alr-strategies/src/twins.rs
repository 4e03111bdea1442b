//! Holds back rows that would repeat work already done, under way or given up.

use crate::Pool;
use crate::nearest::NearestAnchor;
use faer::ColRef;

/// Near twins are closer than this share of the typical distance between two rows.
const NEAR: f64 = 0.1;

/// From the best to pick to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    Unrelated,
    NearUnavailable,
    EqualToMeasured,
    EqualToUnavailable,
}

#[derive(Default)]
pub(crate) struct Twins {
    squared_radius: Option<f64>,
    unavailable: NearestAnchor,
}

impl Twins {
    /// Keeps the best kind of row that `open` has. Pending and skipped rows are `unavailable`.
    pub(crate) fn hold_back(
        &mut self,
        pool: &Pool<'_>,
        open: &mut Vec<usize>,
        measured: &[usize],
        unavailable: &[usize],
    ) {
        let (x, mut kinships) = (pool.inputs(), vec![Kinship::Unrelated; open.len()]);
        if !unavailable.is_empty() {
            let radius = *self.squared_radius.get_or_insert_with(|| squared_radius(pool));
            let distances = self.unavailable.to(pool, unavailable);
            for (kinship, &row) in kinships.iter_mut().zip(&*open) {
                match distances[row] {
                    0.0 => *kinship = Kinship::EqualToUnavailable,
                    distance if distance < radius => *kinship = Kinship::NearUnavailable,
                    _ => {}
                }
            }
        }
        let (bucket, mut is_taken) =
            (|row: usize| pool.fingerprints[row], vec![false; 1 << u16::BITS]);
        measured.iter().for_each(|&row| is_taken[usize::from(bucket(row))] = true);
        for (kinship, &row) in kinships.iter_mut().zip(&*open) {
            let is_twin =
                |&other: &usize| bucket(other) == bucket(row) && x.row(other) == x.row(row);
            // A row that is measured for only some targets is not its own twin.
            if is_taken[usize::from(bucket(row))]
                && measured.binary_search(&row).is_err()
                && measured.iter().any(is_twin)
            {
                *kinship = Kinship::EqualToMeasured.max(*kinship);
            }
        }
        if kinships.iter().copied().max() > Some(Kinship::Unrelated) {
            let (best, mut kinships) = (kinships.iter().copied().min(), kinships.into_iter());
            open.retain(|_| kinships.next() == best);
        }
    }
}

fn squared_radius(pool: &Pool<'_>) -> f64 {
    let count = pool.rows() as f64;
    let variance = |column: ColRef<'_, f64>| {
        let mean = column.iter().sum::<f64>() / count;
        column.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count
    };
    let mean_squared_distance = 2.0 * pool.by_column().col_iter().map(variance).sum::<f64>();
    NEAR * NEAR * mean_squared_distance
}
