//! Exact `f64` distances from one point to many rows.

use crate::kernel::vectorised;
use faer::{ContiguousFwd, MatRef, RowRef};
use pulp::{Arch, Simd, WithSimd};

/// Rows whose sums stay in registers from the first column to the last.
const STRIP: usize = 32;

/// Writes the squared distance from `point` to each row of `x`. Equal rows get equal bits.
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
    } else if let (Some(x), Some(point)) = (x.try_as_row_major(), point.try_as_row_major()) {
        return Arch::new().dispatch(RowByRow { x, point: point.as_slice(), out });
    }
    for (row, sum) in (done..).zip(&mut out[done..]) {
        *sum = x.row(row).iter().zip(point.iter()).fold(0.0, |sum, (a, b)| sum + (a - b) * (a - b));
    }
}

/// Rows are often shorter than the compiler's own vector loops expect.
struct RowByRow<'a> {
    x: MatRef<'a, f64, usize, usize, isize, ContiguousFwd>,
    point: &'a [f64],
    out: &'a mut [f64],
}

impl WithSimd for RowByRow<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (point, point_rest) = S::as_simd_f64s(self.point);
        let point_rest = simd.partial_load_f64s(point_rest);
        for (row, out) in self.out.iter_mut().enumerate() {
            let (row, rest) = S::as_simd_f64s(self.x.row(row).as_slice());
            let gap = simd.sub_f64s(simd.partial_load_f64s(rest), point_rest);
            let mut sum = simd.mul_f64s(gap, gap);
            for (&value, &centre) in row.iter().zip(point) {
                let gap = simd.sub_f64s(value, centre);
                sum = simd.mul_add_e_f64s(gap, gap, sum);
            }
            *out = simd.reduce_sum_f64s(sum);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use faer::{Mat, Row};

    #[test]
    fn either_layout_gives_the_sum_of_squares() {
        for columns in 1..20 {
            // Whole numbers, so that the order of a sum does not matter.
            let x = Mat::from_fn(70, columns, |i, j| ((i * 7 + j * j) % 11) as f64);
            let point = Row::from_fn(columns, |j| j as f64 - 4.0);
            let expected = Vec::from_iter(
                x.row_iter().map(|row| (row - &point).iter().map(|gap| gap * gap).sum::<f64>()),
            );
            for x in [x.as_ref(), x.transpose().to_owned().transpose()] {
                let mut found = vec![0.0; 70];
                squared_distances(x, point.as_ref(), &mut found);
                assert_eq!(found, expected);
            }
        }
    }
}
