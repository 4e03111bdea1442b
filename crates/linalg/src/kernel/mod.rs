//! The `f32` distance kernels behind k-means, LBG and the codebook search.
//!
//! **Invariant:** results are the same, bit for bit, on every instruction set and thread count.
//! Each SIMD lane holds one row and sums over the columns in order with fused multiply-adds, so
//! the lane width never regroups a sum. Guarded by `every_instruction_set_gives_the_same_bits`.
//!
//! Centres are ranked by ‖c‖²/2 − x·c, which costs one instruction per column and is accurate
//! to about 10⁻⁷ of the data's squared spread. Equal scores go to the lower index.

mod centres;
mod frame;
mod points;
mod prefetch;
mod sieve;
mod sketch;
mod spread;
mod tile;

use crate::Real;
pub use centres::Centres;
pub use frame::Frame;
pub use points::Points;
use prefetch::Prefetch;
pub(crate) use sieve::{Scratch, Sieve};
pub(crate) use sketch::{FEWEST_CENTRES, Sketcher};
pub use spread::Spread;
pub(crate) use tile::{nearest_in_block, scores_in_block};

/// Rows in a block: two AVX-512 vectors.
pub(crate) const BLOCK: usize = 32;

/// Multiply-adds that are worth a task on another thread.
const TASK_WORK: usize = 1 << 19;

/// One column of a block of rows.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub(crate) [f32; BLOCK]);

impl Lanes {
    pub(crate) const ZERO: Self = Self([0.0; BLOCK]);

    /// Lays up to [`BLOCK`] rows out as a block.
    #[inline(always)]
    pub(crate) fn transpose(rows: &[f32], block: &mut [Self]) {
        let columns = block.len();
        for (column, lanes) in block.iter_mut().enumerate() {
            // Indexing keeps this scalar, which is faster than the gathers and scatters of AVX-512.
            for (lane, value) in lanes.0.iter_mut().enumerate() {
                *value = rows.get(lane * columns + column).copied().unwrap_or(0.0);
            }
        }
    }

    /// The squared norm of each row of a block.
    #[inline(always)]
    fn squared_norms(block: &[Self]) -> Self {
        let mut norms = Self::ZERO;
        for lanes in block {
            norms.0.iter_mut().zip(&lanes.0).for_each(|(norm, value)| *norm += value * value);
        }
        norms
    }
}

/// Runs `work`, compiled for the CPU's widest vectors. Mark the closure `#[inline(always)]`.
///
/// The `FnOnce` bound matters: a closure that goes straight to `pulp` is taken for an `FnMut`, and
/// is called through a shim that is compiled for the oldest CPU only.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// How many blocks one task takes when each row meets `centres` centres.
pub(crate) fn blocks_per_task(columns: usize, centres: usize) -> usize {
    TASK_WORK.div_ceil(BLOCK * columns * centres)
}

/// ‖a − b‖², summed in eight fixed strands so that it vectorises alike at any width.
#[inline(always)]
pub fn squared_distance<T: Real>(a: &[T], b: &[T]) -> f64 {
    let square = |a: T, b: T| (a.into() - b.into()).powi(2);
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut s = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for i in 0..8 {
            s[i] += square(a[i], b[i]);
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(&a, &b)| square(a, b)).sum();
    ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7])) + rest
}
