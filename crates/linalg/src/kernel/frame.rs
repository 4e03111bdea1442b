//! The coordinates in which the kernels work.

use super::vectorised;
use crate::dense::read_row;
use crate::{Error, Real, check_matrix};
use faer::MatRef;

/// Rows far outside the frame are drawn in to here, where their squares still fit `f32`.
const FARTHEST: f64 = 1e15;

/// A shift to the data's mean and a scaling by a power of two.
///
/// The shift keeps large offsets from costing precision, and the scaling keeps any finite `f64`
/// within the range of `f32`. Neither changes which centre is nearest.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Halves throughout, so that the difference of two finite values cannot overflow.
    half_origin: Vec<f64>,
    half_unit: f64,
}

impl Frame {
    /// The frame in which `x` has mean 0 and lies within ±1.
    pub fn around<T: Real>(x: MatRef<'_, T>) -> Result<Self, Error> {
        let (columns, share) = (x.ncols(), 0.5 / x.nrows() as f64);
        let (mut row, mut half_origin) = (vec![0.0; columns], vec![0.0; columns]);
        let (mut low, mut high) = (vec![f64::MAX; columns], vec![f64::MIN; columns]);
        vectorised(
            #[inline(always)]
            || {
                for i in 0..x.nrows() {
                    read_row(x, i, &mut row);
                    let limits = low.iter_mut().zip(&mut high);
                    for ((&value, origin), (low, high)) in
                        row.iter().zip(&mut half_origin).zip(limits)
                    {
                        *origin += value * share;
                        *low = if value < *low { value } else { *low };
                        *high = if value > *high { value } else { *high };
                    }
                }
            },
        );
        if x.nrows() == 0 || columns == 0 || half_origin.iter().any(|mean| !mean.is_finite()) {
            check_matrix(x)?;
        }
        let mut reach = 0.0f64;
        for ((origin, low), high) in half_origin.iter_mut().zip(low).zip(high) {
            *origin = origin.clamp(low / 2.0, high / 2.0);
            reach = reach.max(high / 2.0 - *origin).max(*origin - low / 2.0);
        }
        let exponent = if reach > 0.0 { reach.log2().ceil().clamp(-1000.0, 1000.0) } else { 0.0 };
        Ok(Self { half_origin, half_unit: 2f64.powi(exponent as i32) })
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.half_origin.len()
    }

    /// The rows of `x` in this frame, one after another.
    pub fn enter<T: Real>(&self, x: MatRef<'_, T>) -> Result<Vec<f32>, Error> {
        Error::check_count("columns", self.columns(), x.ncols())?;
        let mut rows = vec![0.0; x.nrows() * self.columns()];
        if !self.enter_into(x, &mut vec![0.0; self.columns()], &mut rows) {
            check_matrix(x)?;
        }
        Ok(rows)
    }

    /// Returns whether every value was finite.
    #[inline(always)]
    pub(crate) fn enter_into<T: Real>(
        &self,
        x: MatRef<'_, T>,
        row: &mut [f64],
        out: &mut [f32],
    ) -> bool {
        let (scale, mut finite) = (self.half_unit.recip(), true);
        for (i, out) in out.chunks_exact_mut(self.columns()).take(x.nrows()).enumerate() {
            read_row(x, i, row);
            for ((out, value), origin) in out.iter_mut().zip(&*row).zip(&self.half_origin) {
                finite &= value.is_finite();
                *out = ((value * 0.5 - origin) * scale).clamp(-FARTHEST, FARTHEST) as f32;
            }
        }
        finite
    }

    /// A coordinate of this frame, in the data's own units.
    pub fn leave(&self, column: usize, value: f64) -> f64 {
        (value * self.half_unit + self.half_origin[column]) * 2.0
    }

    /// A squared distance of this frame, in the data's own units.
    #[inline]
    pub fn leave_squared(&self, squared_distance: f64) -> f64 {
        squared_distance * self.half_unit * self.half_unit * 4.0
    }
}
