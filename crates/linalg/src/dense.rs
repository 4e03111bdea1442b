//! Small helpers on dense matrices.

use crate::kernel::vectorised;
use crate::narrow::NarrowProduct;
use crate::{Error, Real};
use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};

/// A product is shared among threads if it has more multiplications, and more rows.
const MOST_SERIAL_WORK: usize = if cfg!(test) { 1 << 16 } else { 1 << 27 };
const MOST_SERIAL_ROWS: usize = 768;

/// Refuses a matrix that is empty or holds NaN or an infinity.
pub fn check_matrix<T: Real>(x: MatRef<'_, T>) -> Result<(), Error> {
    if x.nrows() == 0 || x.ncols() == 0 {
        return Err(Error::Empty { rows: x.nrows(), columns: x.ncols() });
    }
    if is_finite(x) || is_finite(x.transpose()) {
        return Ok(());
    }
    for row in 0..x.nrows() {
        if let Some(column) = x.row(row).iter().position(|&value| !value.into().is_finite()) {
            return Err(Error::NotFinite { row, column });
        }
    }
    Ok(())
}

/// Whether `x` is column-major, which is quick to check, and finite.
fn is_finite<T: Real>(x: MatRef<'_, T>) -> bool {
    let Some(x) = x.try_as_col_major() else { return false };
    vectorised(
        #[inline(always)]
        || {
            let mut finite = true;
            for j in 0..x.ncols() {
                for &value in x.col(j).as_slice() {
                    finite &= value.into().abs() < f64::INFINITY;
                }
            }
            finite
        },
    )
}

/// `a * b`, with the same result whatever the thread count and faer's global setting are.
///
/// # Panics
/// If the shapes do not match.
pub fn product(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
    let mut out = Mat::zeros(a.nrows(), b.ncols());
    multiply(out.as_mut(), a, b);
    out
}

/// Halves a large product until it is small, in a way that does not depend on the thread count.
fn multiply(out: MatMut<'_, f64>, a: MatRef<'_, f64>, b: MatRef<'_, f64>) {
    if a.nrows() <= MOST_SERIAL_ROWS || a.nrows() * a.ncols() * b.ncols() <= MOST_SERIAL_WORK {
        return match NarrowProduct::new(a, b) {
            Some(narrow) => narrow.write(out),
            None => matmul(out, Accum::Replace, a, b, 1.0, Par::Seq),
        };
    }
    let half = a.nrows() / 2;
    let (out, a) = (out.split_at_row_mut(half), a.split_at_row(half));
    rayon::join(|| multiply(out.0, a.0, b), || multiply(out.1, a.1, b));
}

/// The given rows of `x`, in that order.
///
/// # Panics
/// If a row is out of range.
pub fn select_rows<T: Copy>(x: MatRef<'_, T>, rows: &[usize]) -> Mat<T> {
    Mat::from_fn(rows.len(), x.ncols(), |i, j| x[(rows[i], j)])
}

/// Passes each value of column j through the function `of_column(j)`, with the CPU's widest vectors.
pub fn update_columns<F: Fn(f64) -> f64>(x: &mut Mat<f64>, of_column: impl Fn(usize) -> F) {
    vectorised(
        #[inline(always)]
        || {
            for j in 0..x.ncols() {
                let update = of_column(j);
                for value in x.col_as_slice_mut(j) {
                    *value = update(*value);
                }
            }
        },
    );
}

/// Each column's mean, and the matrix less those means.
pub(crate) fn centre(x: MatRef<'_, f64>) -> (Vec<f64>, Mat<f64>) {
    let count = x.nrows() as f64;
    let means: Vec<f64> = x.col_iter().map(|column| column.iter().sum::<f64>() / count).collect();
    let centred = Mat::from_fn(x.nrows(), x.ncols(), |i, j| x[(i, j)] - means[j]);
    (means, centred)
}

/// Copies one row, at full speed when it is contiguous.
#[inline(always)]
pub(crate) fn read_row<T: Real>(x: MatRef<'_, T>, row: usize, out: &mut [f64]) {
    let row = x.row(row);
    match row.try_as_row_major() {
        Some(row) => out.iter_mut().zip(row.as_slice()).for_each(|(to, &from)| *to = from.into()),
        None => out.iter_mut().zip(row.iter()).for_each(|(to, &from)| *to = from.into()),
    }
}

#[test]
fn a_product_in_blocks_is_the_sum_of_its_terms() {
    let a = Mat::from_fn(2 * MOST_SERIAL_ROWS + 5, 30, |i, j| (i * j % 7) as f64);
    let b = Mat::from_fn(30, 9, |i, j| (i + j * j) as f64);
    let sums = Mat::from_fn(a.nrows(), 9, |i, j| (0..30).map(|k| a[(i, k)] * b[(k, j)]).sum());
    assert_eq!(product(a.as_ref(), b.as_ref()), sums);
}
