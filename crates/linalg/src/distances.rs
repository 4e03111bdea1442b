//! Exact `f64` distances from one point to many rows.

use crate::kernel::vectorised;
use faer::{MatRef, RowRef};

/// Rows whose sums stay in registers from the first column to the last.
const STRIP: usize = 32;

/// Writes the squared distance from `point` to each row of `x`, summing the columns in order.
/// Fastest when `x` is column-major and small enough to stay in cache between calls.
///
/// # Panics
/// If the shapes do not match.
pub fn squared_distances(x: MatRef<'_, f64>, point: RowRef<'_, f64>, out: &mut [f64]) {
    assert_eq!((x.nrows(), x.ncols()), (out.len(), point.ncols()));
    let mut done = 0;
    if let Some(x) = x.try_as_col_major() {
        vectorised(
            #[inline(always)]
            || {
                for strip in out.as_chunks_mut::<STRIP>().0 {
                    let mut sums = [0.0; STRIP];
                    for j in 0..x.ncols() {
                        let (values, centre) = (&x.col(j).as_slice()[done..][..STRIP], point[j]);
                        for (sum, value) in sums.iter_mut().zip(values) {
                            *sum += (value - centre) * (value - centre);
                        }
                    }
                    (*strip, done) = (sums, done + STRIP);
                }
            },
        );
    }
    for (row, sum) in (done..).zip(&mut out[done..]) {
        *sum = x.row(row).iter().zip(point.iter()).fold(0.0, |sum, (a, b)| sum + (a - b) * (a - b));
    }
}
