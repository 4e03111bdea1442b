//! The coordinates in which the kernels work.

use super::vectorised;
use crate::dense::read_row;
use crate::{Error, Real, check_matrix};
use faer::MatRef;

/// Rows far outside the frame are drawn in to here, where their squares still fit `f32`.
const FARTHEST: f64 = 1e15;
/// More numbers are halved, and shared among threads.
const MOST_SERIAL_NUMBERS: usize = if cfg!(test) { 64 } else { 1 << 20 };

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
        let columns = x.ncols();
        let Extent { mut half_origin, low, high } = Extent::of(x, 0.5 / x.nrows() as f64);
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

/// Each column's sum, times a share, and its ends.
struct Extent {
    half_origin: Vec<f64>,
    low: Vec<f64>,
    high: Vec<f64>,
}

impl Extent {
    fn of<T: Real>(x: MatRef<'_, T>, share: f64) -> Self {
        let columns = x.ncols();
        if x.nrows() > 1 && x.nrows() * columns > MOST_SERIAL_NUMBERS {
            let (top, bottom) = x.split_at_row(x.nrows() / 2);
            let (mut all, bottom) =
                rayon::join(|| Self::of(top, share), || Self::of(bottom, share));
            all.take(&bottom.half_origin, 1.0, &bottom.low, &bottom.high);
            return all;
        }
        let [half_origin, low, high, mut row] =
            [0.0, f64::MAX, f64::MIN, 0.0].map(|start| vec![start; columns]);
        let mut all = Self { half_origin, low, high };
        vectorised(
            #[inline(always)]
            || {
                for i in 0..x.nrows() {
                    read_row(x, i, &mut row);
                    all.take(&row, share, &row, &row);
                }
            },
        );
        all
    }

    #[inline(always)]
    fn take(&mut self, sums: &[f64], share: f64, lows: &[f64], highs: &[f64]) {
        self.half_origin.iter_mut().zip(sums).for_each(|(own, sum)| *own += sum * share);
        for (own, &low) in self.low.iter_mut().zip(lows) {
            *own = if low < *own { low } else { *own };
        }
        for (own, &high) in self.high.iter_mut().zip(highs) {
            *own = if high > *own { high } else { *own };
        }
    }
}

#[test]
fn halves_give_the_mean_and_the_reach_of_the_whole() {
    let x = faer::Mat::from_fn(101, 2, |i, j| [i as f64, -3.0][j]);
    let frame = Frame::around(x.as_ref()).unwrap();
    assert!((frame.leave(0, 0.0) - 50.0).abs() < 1e-12);
    assert_eq!((frame.leave(1, 0.0), frame.half_unit), (-3.0, 32.0));
}
