//! The distances that k-means++ draws from.

use super::{BLOCK, Lanes, Points};
use pulp::{Arch, Simd, WithSimd};

/// Each row's squared distance to the nearest of some chosen rows.
///
/// These are sums of squared differences, so a repeat of a chosen row is at exactly zero.
#[derive(Clone, Debug)]
pub struct Spread {
    distances: Vec<Lanes>,
    lane_totals: Lanes,
}

impl Spread {
    /// The distances to row `first` alone.
    pub fn new(points: &Points, first: usize) -> Self {
        let mut distances = vec![Lanes::ZERO; points.count().div_ceil(BLOCK)];
        (0..points.count()).for_each(|row| distances[row / BLOCK].0[row % BLOCK] = f32::INFINITY);
        let none = Self { distances, lane_totals: Lanes::ZERO };
        let mut spread = none.clone();
        spread.set_to_extend(&none, points, first);
        spread
    }

    /// Becomes what `base` would be with `row` chosen too. Allocates nothing.
    pub fn set_to_extend(&mut self, base: &Self, points: &Points, row: usize) {
        Arch::new().dispatch(Extend { out: self, base, points, row });
    }

    /// The sum of the distances.
    pub fn total(&self) -> f64 {
        self.lane_totals.0.iter().map(|&total| f64::from(total)).sum()
    }

    /// Maps a uniform draw from [0, 1) to a row, with chance in proportion to its distance.
    /// `None` when all distances are zero.
    pub fn sample(&self, uniform: f64) -> Option<usize> {
        let mut remaining = uniform * self.total();
        let lane = walk(self.lane_totals.0.iter().copied(), &mut remaining)?;
        let block = walk(self.distances.iter().map(|lanes| lanes.0[lane]), &mut remaining)?;
        Some(block * BLOCK + lane)
    }
}

/// The position at which the running sum passes `remaining`, or the last positive one.
fn walk(weights: impl Iterator<Item = f32>, remaining: &mut f64) -> Option<usize> {
    let mut last = None;
    for (position, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
        last = Some(position);
        if *remaining < f64::from(weight) {
            break;
        }
        *remaining -= f64::from(weight);
    }
    last
}

struct Extend<'a> {
    out: &'a mut Spread,
    base: &'a Spread,
    points: &'a Points,
    row: usize,
}

impl WithSimd for Extend<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let chosen = self.points.row(self.row);
        let mut totals = Lanes::ZERO;
        let distances = self.base.distances.iter().zip(&mut self.out.distances);
        for (block, (base, out)) in self.points.blocks().zip(distances) {
            let mut squares = Lanes::ZERO;
            let sums = S::as_mut_simd_f32s(&mut squares.0).0;
            for (lanes, &value) in block.iter().zip(chosen) {
                for (sum, &rows) in sums.iter_mut().zip(S::as_simd_f32s(&lanes.0).0) {
                    let gap = simd.sub_f32s(rows, simd.splat_f32s(value));
                    *sum = simd.mul_add_f32s(gap, gap, *sum);
                }
            }
            let (base, out) = (S::as_simd_f32s(&base.0).0, S::as_mut_simd_f32s(&mut out.0).0);
            for (v, total) in S::as_mut_simd_f32s(&mut totals.0).0.iter_mut().enumerate() {
                out[v] = simd.min_f32s(sums[v], base[v]);
                *total = simd.add_f32s(*total, out[v]);
            }
        }
        self.out.lane_totals = totals;
    }
}
