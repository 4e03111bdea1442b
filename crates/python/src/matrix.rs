//! NumPy's matrices as faer's, and back.

use crate::calls::bad_value;
use faer::MatRef;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

/// A matrix of either float type that the kernels read.
#[derive(FromPyObject)]
pub(crate) enum Floats<'py> {
    Double(PyReadonlyArray2<'py, f64>),
    Single(PyReadonlyArray2<'py, f32>),
}

/// Evaluates `$body` with `$x` as a view of whichever float type it holds.
macro_rules! with_view {
    ($x:ident, $body:expr) => {
        match &$x {
            $crate::matrix::Floats::Double(array) => {
                $crate::matrix::view(array).and_then(|$x| $body)
            }
            $crate::matrix::Floats::Single(array) => {
                $crate::matrix::view(array).and_then(|$x| $body)
            }
        }
    };
}
pub(crate) use with_view;

/// Borrows an array in C or Fortran order.
pub(crate) fn view<'a, T: Element>(array: &'a PyReadonlyArray2<'_, T>) -> PyResult<MatRef<'a, T>> {
    let (values, rows, columns) =
        (array.as_slice().map_err(bad_value)?, array.shape()[0], array.shape()[1]);
    Ok(if array.is_c_contiguous() {
        MatRef::from_row_major_slice(values, rows, columns)
    } else {
        MatRef::from_column_major_slice(values, rows, columns)
    })
}

pub(crate) type Matrix<'py> = Bound<'py, PyArray2<f64>>;

pub(crate) fn to_array<'py>(py: Python<'py>, x: MatRef<'_, f64>) -> PyResult<Matrix<'py>> {
    PyArray1::from_iter(py, x.row_iter().flat_map(|row| row.iter().copied()))
        .reshape([x.nrows(), x.ncols()])
}
