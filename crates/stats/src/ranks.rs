//! Ranks with ties. The smallest value has rank 1.

use crate::{Error, check};

/// Ranks in which tied values share the mean of their places: 1, 2.5, 2.5, 4.
pub fn midranks(values: &[f64]) -> Result<Vec<f64>, Error> {
    rank_by(values, |first, tied| first as f64 + (tied - 1) as f64 / 2.0)
}

/// Ranks in which tied values share the better place: 1, 2, 2, 4.
pub fn competition_ranks(values: &[f64]) -> Result<Vec<usize>, Error> {
    rank_by(values, |first, _| first)
}

/// Gives each run of equal values `rank(its first place, its length)`.
fn rank_by<T: Copy + Default>(
    values: &[f64],
    rank: impl Fn(usize, usize) -> T,
) -> Result<Vec<T>, Error> {
    check(values)?;
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut first) = (vec![T::default(); values.len()], 1);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tied.iter().for_each(|&position| ranks[position] = rank(first, tied.len()));
        first += tied.len();
    }
    Ok(ranks)
}

/// The sum of squares of midranks about their mean. Ties shrink it, so a test that is scaled by
/// it needs no separate tie correction.
pub(crate) fn scatter(midranks: &[f64]) -> f64 {
    let middle = (midranks.len() + 1) as f64 / 2.0;
    midranks.iter().map(|rank| (rank - middle).powi(2)).sum()
}
