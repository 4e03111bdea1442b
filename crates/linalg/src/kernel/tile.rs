//! The innermost loop: a block of rows against all centres, with the running minimum fused in.

use super::centres::PANEL;
use super::{BLOCK, Centres, Lanes, Prefetch};
use pulp::Simd;

/// The lowest score so far and its centre, for two vectors of rows.
struct Best<S: Simd> {
    score: [S::f32s; 2],
    index: [S::u32s; 2],
}

/// The index of the nearest centre for each row of a block.
#[inline(always)]
pub(crate) fn nearest_in_block<S: Simd>(
    simd: S,
    block: &[Lanes],
    centres: &Centres,
) -> [u32; BLOCK] {
    scores_in_block(simd, block, centres, &mut [], &mut [])
}

/// The same, and the scores of as many whole panels of centres as `scores` has room for.
/// The `upcoming` data is fetched on the way.
#[inline(always)]
pub(crate) fn scores_in_block<S: Simd>(
    simd: S,
    block: &[Lanes],
    centres: &Centres,
    scores: &mut [Lanes],
    upcoming: &mut [Prefetch<'_>],
) -> [u32; BLOCK] {
    let mut nearest = [0; BLOCK];
    let count = centres.count();
    for pair in 0..BLOCK / (2 * S::F32_LANES) {
        let mut best = Best::<S> {
            score: [simd.splat_f32s(f32::INFINITY); 2],
            index: [simd.splat_u32s(0); 2],
        };
        for (number, panel) in centres.panels().enumerate() {
            upcoming.iter_mut().for_each(Prefetch::step);
            let first = number * PANEL;
            let more_than_half = count - first > PANEL / 2;
            // Sixteen sums need the 32 registers of AVX-512 or NEON; AVX2 holds eight.
            if S::REGISTER_COUNT >= 32 && more_than_half {
                tile::<S, 0, 8>(simd, block, pair, panel, first, &mut best, scores);
            } else {
                tile::<S, 0, 4>(simd, block, pair, panel, first, &mut best, scores);
                if more_than_half {
                    tile::<S, 4, 4>(simd, block, pair, panel, first, &mut best, scores);
                }
            }
        }
        S::as_mut_simd_u32s(&mut nearest).0[2 * pair..][..2].copy_from_slice(&best.index);
    }
    nearest
}

/// Scores two vectors of rows against `WIDTH` centres of a panel, from its place `FROM` on.
#[inline(always)]
fn tile<S: Simd, const FROM: usize, const WIDTH: usize>(
    simd: S,
    block: &[Lanes],
    pair: usize,
    panel: &[[f32; PANEL]],
    first: usize,
    best: &mut Best<S>,
    scores: &mut [Lanes],
) {
    let mut sums = [[simd.splat_f32s(0.0); 2]; WIDTH];
    for (c, sums) in sums.iter_mut().enumerate() {
        *sums = [simd.splat_f32s(panel[0][FROM + c]); 2];
    }
    for (lanes, column) in block.iter().zip(&panel[1..]) {
        let rows = &S::as_simd_f32s(&lanes.0).0[2 * pair..][..2];
        for (c, sums) in sums.iter_mut().enumerate() {
            let value = simd.splat_f32s(column[FROM + c]);
            sums[0] = simd.mul_add_f32s(rows[0], value, sums[0]);
            sums[1] = simd.mul_add_f32s(rows[1], value, sums[1]);
        }
    }
    if let Some(scores) = scores.get_mut(first..first + PANEL) {
        for (c, sums) in sums.iter().enumerate() {
            let place = &mut S::as_mut_simd_f32s(&mut scores[FROM + c].0).0[2 * pair..][..2];
            (place[0], place[1]) = (sums[0], sums[1]);
        }
    }
    for (c, sums) in sums.iter().enumerate() {
        let index = simd.splat_u32s((first + FROM + c) as u32);
        for (half, &sum) in sums.iter().enumerate() {
            let closer = simd.less_than_f32s(sum, best.score[half]);
            best.index[half] = simd.select_u32s(closer, index, best.index[half]);
            best.score[half] = simd.min_f32s(sum, best.score[half]);
        }
    }
}
