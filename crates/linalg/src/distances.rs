//! Exact `f64` distances from one point to many rows.

use faer::{MatRef, RowRef};
use pulp::Arch;

/// Writes the squared distance from `point` to each row of `x`, summing the columns in order.
/// Fastest when `x` is column-major and small enough to stay in cache between calls.
///
/// # Panics
/// If the shapes do not match.
pub fn squared_distances(x: MatRef<'_, f64>, point: RowRef<'_, f64>, out: &mut [f64]) {
    assert_eq!((x.nrows(), x.ncols()), (out.len(), point.ncols()));
    out.fill(0.0);
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for (column, &centre) in x.col_iter().zip(point.iter()) {
                let add =
                    |(sum, value): (&mut f64, &f64)| *sum += (value - centre) * (value - centre);
                match column.try_as_col_major() {
                    Some(column) => out.iter_mut().zip(column.as_slice()).for_each(add),
                    None => out.iter_mut().zip(column.iter()).for_each(add),
                }
            }
        },
    );
}
