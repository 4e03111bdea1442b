//! Puts columns on one scale.

use crate::{Error, check_matrix, update_columns};
use faer::{ColRef, Mat, MatRef};
use rayon::prelude::*;

/// Values that are worth a task on another thread.
const TASK_VALUES: usize = 1 << 17;

/// Maps each column to mean 0 and population standard deviation 1. A constant column maps to 0.
///
/// Any finite values work, up to the limits of `f64`.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Standardiser {
    columns: Vec<Scale>,
}

/// Moments in units of the column's largest magnitude, in which squares cannot overflow.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
struct Scale {
    unit: f64,
    mean: f64,
    deviation: f64,
}

impl Scale {
    fn of(column: ColRef<'_, f64>) -> Self {
        let count = column.nrows() as f64;
        let unit = column.norm_max().max(f64::MIN_POSITIVE);
        let scaled = || column.iter().map(|value| value / unit);
        if column.iter().all(|&value| value == column[0]) {
            return Self { unit, mean: column[0] / unit, deviation: 0.0 };
        }
        let mean = scaled().sum::<f64>() / count;
        let variance = scaled().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        Self { unit, mean, deviation: variance.sqrt() }
    }

    #[inline(always)]
    fn apply(self, value: f64) -> f64 {
        if self.deviation > 0.0 { (value / self.unit - self.mean) / self.deviation } else { 0.0 }
    }
}

impl Standardiser {
    /// Learns each column's mean and deviation.
    pub fn fit(x: MatRef<'_, f64>) -> Result<Self, Error> {
        check_matrix(x)?;
        let columns = (0..x.ncols()).into_par_iter().with_min_len(TASK_VALUES / x.nrows());
        Ok(Self { columns: columns.map(|j| Scale::of(x.col(j))).collect() })
    }

    /// The standardised copy of `x`.
    ///
    /// # Panics
    /// If `x` has another number of columns than the matrix that was fitted.
    pub fn apply(&self, x: MatRef<'_, f64>) -> Mat<f64> {
        assert_eq!(x.ncols(), self.columns.len(), "the number of columns changed since fitting");
        let mut standardised = x.to_owned();
        update_columns(&mut standardised, |j| {
            let scale = self.columns[j];
            move |value| scale.apply(value)
        });
        standardised
    }

    /// The mean of a column.
    pub fn mean(&self, column: usize) -> f64 {
        self.columns[column].mean * self.columns[column].unit
    }

    /// The standard deviation of a column.
    pub fn deviation(&self, column: usize) -> f64 {
        self.columns[column].deviation * self.columns[column].unit
    }
}
