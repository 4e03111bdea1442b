//! Codebooks by repeated splitting (Linde, Buzo and Gray, 1980).

use crate::Error;
use crate::lloyd::Lloyd;
use faer::{Mat, MatRef};
use fewlabel_linalg::kernel::{Centres, Points};
use fewlabel_linalg::{Interrupt, Real};
use std::collections::HashSet;

/// The halves of a split start this share of each column's deviation either side of their parent.
const SPLIT: f64 = 0.01;
const MOST_ITERATIONS: usize = 20;
/// A size is finished once an iteration cuts the distortion by no more than this share.
const LEAST_GAIN: f64 = 0.001;

/// A codebook of `size` codewords, one in each row, for the rows of `x` with the given weights.
///
/// It starts from the weighted mean, and doubles the codebook and refines it with Lloyd's steps
/// until it is large enough. Nothing is random. With at most `size` distinct rows, they are the
/// codebook.
///
/// ```
/// use fewlabel_clustering::{faer::mat, lbg};
///
/// let x = mat![[0.0], [4.0], [100.0], [102.0]];
/// let codebook = lbg(x.as_ref(), &[3.0, 1.0, 1.0, 1.0], 2)?;
/// assert!((codebook - mat![[101.0], [1.0]]).norm_max() < 1e-4);
/// # Ok::<(), fewlabel_clustering::Error>(())
/// ```
pub fn lbg<T: Real>(x: MatRef<'_, T>, weights: &[f64], size: usize) -> Result<Mat<f64>, Error> {
    fewlabel_linalg::Error::check_count("weights, one for each row", x.nrows(), weights.len())?;
    if let Some(row) = weights.iter().position(|&weight| !(weight.is_finite() && weight > 0.0)) {
        return Err(Error::Weight { row, weight: weights[row] });
    }
    if size == 0 {
        return Err(Error::Zero("codewords"));
    }
    // Most passes are at the smaller sizes on the way.
    let points = Points::new(x)?.expecting(size / 4);
    if let Some(rows) = distinct_rows(&points, size) {
        return Ok(Mat::from_fn(rows.len(), x.ncols(), |i, j| x[(rows[i], j)].into()));
    }
    let (mean, offset, squared_norms) = moments(&points, weights);
    let mut lloyd = Lloyd::new(&points, Some(weights), Centres::new(mean, x.ncols()));
    while lloyd.centres().count() < size {
        lloyd = Lloyd::new(&points, Some(weights), split(&lloyd, &offset, size));
        let mut previous = f64::INFINITY;
        for _ in 0..MOST_ITERATIONS {
            Interrupt::check()?;
            lloyd.assign();
            let distortion = lloyd.total_distortion(squared_norms);
            let refilled = lloyd.fill_empty_cells();
            lloyd.update();
            if !refilled && previous - distortion <= LEAST_GAIN * distortion {
                break;
            }
            previous = distortion;
        }
    }
    Ok(lloyd.centres_in_data_units())
}

/// The first of each set of equal rows, unless there are more than `most`.
fn distinct_rows(points: &Points, most: usize) -> Option<Vec<usize>> {
    let mut seen = HashSet::<Vec<u32>>::new();
    let bits = |row| points.row(row).iter().map(|value| (value + 0.0).to_bits()).collect();
    let firsts = (0..points.count()).filter(|&row| seen.insert(bits(row)));
    Some(Vec::from_iter(firsts.take(most.saturating_add(1)))).filter(|rows| rows.len() <= most)
}

/// The weighted mean, the offset of a split, and the weighted sum of the squared norms.
fn moments(points: &Points, weights: &[f64]) -> (Vec<f32>, Vec<f32>, f64) {
    let (mut sums, mut squares) = (vec![0.0; points.columns()], vec![0.0; points.columns()]);
    for (row, weight) in weights.iter().enumerate() {
        for ((sum, square), &value) in sums.iter_mut().zip(&mut squares).zip(points.row(row)) {
            *sum += weight * f64::from(value);
            *square += weight * f64::from(value).powi(2);
        }
    }
    let total: f64 = weights.iter().sum();
    let offset = |(sum, square): (&f64, &f64)| {
        (SPLIT * (square / total - (sum / total).powi(2)).max(0.0).sqrt()) as f32
    };
    let mean = sums.iter().map(|sum| (sum / total) as f32).collect();
    (mean, sums.iter().zip(&squares).map(offset).collect(), squares.iter().sum())
}

/// Splits every codeword, or, if that would exceed `size`, those of the largest distortion.
fn split(lloyd: &Lloyd<'_>, offset: &[f32], size: usize) -> Centres {
    let (centres, count) = (lloyd.centres(), lloyd.centres().count());
    let mut parents = Vec::from_iter(0..count);
    if 2 * count > size {
        let distortions = lloyd.distortions();
        parents.sort_by(|&a, &b| distortions[b].total_cmp(&distortions[a]));
        parents.truncate(size - count);
    }
    let mut rows: Vec<f32> = (0..count).flat_map(|index| centres.row(index)).copied().collect();
    for parent in parents {
        for (column, (value, offset)) in centres.row(parent).iter().zip(offset).enumerate() {
            rows[parent * centres.row(0).len() + column] = value + offset;
            rows.push(value - offset);
        }
    }
    Centres::new(rows, offset.len())
}
