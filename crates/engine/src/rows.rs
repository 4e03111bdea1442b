//! The candidates as points, between which distances are Euclidean.

use crate::Error;
use crate::fingerprints::fingerprints;
use faer::{Mat, MatRef};
use std::sync::OnceLock;

/// A finite matrix with a row for each candidate. Standardise it first.
#[derive(Debug)]
pub struct Rows<'a> {
    storage: Storage<'a>,
    /// A copy of borrowed inputs that lie row by row, made when distances are first needed.
    by_column: OnceLock<Mat<f64>>,
    pub(crate) fingerprints: Vec<u16>,
}

#[derive(Debug)]
enum Storage<'a> {
    Owned(Mat<f64>),
    Borrowed(MatRef<'a, f64>),
}

impl<'a> Rows<'a> {
    /// Takes a matrix that is finite and not empty.
    pub fn new(x: Mat<f64>) -> Result<Self, Error> {
        let fingerprints = fingerprints(x.as_ref())?;
        Ok(Self { storage: Storage::Owned(x), by_column: OnceLock::new(), fingerprints })
    }

    /// The same for a matrix, in any layout, that stays with the caller.
    pub fn borrowing(x: MatRef<'a, f64>) -> Result<Self, Error> {
        let fingerprints = fingerprints(x)?;
        Ok(Self { storage: Storage::Borrowed(x), by_column: OnceLock::new(), fingerprints })
    }

    /// The matrix.
    pub fn matrix(&self) -> MatRef<'_, f64> {
        match &self.storage {
            Storage::Owned(x) => x.as_ref(),
            Storage::Borrowed(x) => *x,
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.fingerprints.len()
    }

    /// The matrix in the layout that distances are fastest in.
    pub(crate) fn by_column(&self) -> MatRef<'_, f64> {
        match self.matrix() {
            x if x.row_stride() == 1 => x,
            x => self.by_column.get_or_init(|| column_major(x)).as_ref(),
        }
    }
}

/// Going by strips reads each row from memory once, and not once for each column.
fn column_major(x: MatRef<'_, f64>) -> Mat<f64> {
    const STRIP_ROWS: usize = 128;
    let mut copy = Mat::with_capacity(x.nrows(), x.ncols());
    for rows in (STRIP_ROWS..x.nrows()).step_by(STRIP_ROWS).chain([x.nrows()]) {
        copy.resize_with(rows, x.ncols(), |i, j| x[(i, j)]);
    }
    copy
}
