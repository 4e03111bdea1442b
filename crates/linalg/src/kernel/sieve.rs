//! The nearest centre with less work: sketches rule most centres out, and only the rest are scored.
//!
//! **Invariant:** the answer is that of the plain kernel, ties and rounding included. A centre is
//! ruled out only by more than all rounding, and a near tie is settled with the plain kernel's own
//! arithmetic. Guarded by `pruning_changes_no_label` and `pruned_kmeans_is_plain_lloyd`.

use super::centres::PANEL;
use super::{BLOCK, Centres, Lanes, Prefetch, Sketcher, scores_in_block};
use pulp::Simd;

/// Scoring a centre alone costs about as much as scoring this many in the plain kernel.
const SURVIVOR_COST: usize = 6;
/// Where the bounds were too loose for one block, the next few do without them.
const BLOCKS_OF_REST: usize = 7;
/// Covers products that underflow.
const LEAST_MARGIN: f32 = 1e-30;
/// Centres whose verdicts for one row share a word.
const WORD: usize = u32::BITS as usize;

/// The sketches of one set of centres.
#[derive(Clone, Debug)]
pub(crate) struct Sieve {
    sketches: Centres,
    rounding: f32,
    largest_squared_norm: f32,
}

/// What one thread reuses from block to block.
#[derive(Default)]
pub(crate) struct Scratch {
    /// For each centre, a lower bound on its scores.
    bounds: Vec<Lanes>,
    survivors: Vec<Survivors>,
    rest: usize,
}

/// Those of [`WORD`] centres, from `first` on, that could be the nearest to one row.
#[derive(Clone, Copy, Default)]
struct Survivors {
    lane: u32,
    first: u32,
    bits: u32,
}

impl Sieve {
    pub(crate) fn new(sketcher: &Sketcher, centres: &Centres) -> Self {
        let largest =
            (0..centres.count()).map(|index| centres.half_squared_norm(index)).fold(0.0, f32::max);
        Self {
            sketches: sketcher.of_centres(centres),
            rounding: sketcher.rounding,
            largest_squared_norm: 2.0 * largest,
        }
    }

    /// The nearest centre of each of up to [`BLOCK`] `rows`, given their block of sketches and any
    /// that comes after it.
    /// `None` when the plain kernel would be quicker.
    #[inline(always)]
    pub(crate) fn nearest<S: Simd>(
        &self,
        simd: S,
        rows: &[f32],
        [sketch, next_sketch]: [&[Lanes]; 2],
        centres: &Centres,
        scratch: &mut Scratch,
    ) -> Option<[u32; BLOCK]> {
        if scratch.rest > 0 {
            scratch.rest -= 1;
            return None;
        }
        let columns = centres.row(0).len();
        let (count, row) = (rows.len() / columns, |lane: usize| &rows[lane * columns..][..columns]);
        scratch.bounds.resize(centres.count().next_multiple_of(WORD), Lanes::ZERO);
        scratch.bounds[centres.count()..].fill(Lanes([f32::INFINITY; BLOCK]));
        let steps = centres.count().div_ceil(PANEL);
        let upcoming = &mut [Prefetch::new(rows, steps), Prefetch::new(next_sketch, steps)];
        let guesses = scores_in_block(simd, sketch, &self.sketches, &mut scratch.bounds, upcoming);

        let scales = Lanes::squared_norms(sketch).0.map(|norm| norm + self.largest_squared_norm);
        let (mut best, mut limits) = ([0.0; BLOCK], Lanes([f32::NEG_INFINITY; BLOCK]));
        for lane in 0..count {
            best[lane] = quick_score(simd, row(lane), centres, guesses[lane]);
            limits.0[lane] = best[lane] + 2.0 * self.rounding * scales[lane] + LEAST_MARGIN;
            scratch.bounds[guesses[lane] as usize].0[lane] = f32::INFINITY;
        }
        let survivors = sift(simd, &scratch.bounds, &limits, &mut scratch.survivors);
        let work: usize = survivors.iter().map(|word| word.bits.count_ones() as usize).sum();
        if work * SURVIVOR_COST > BLOCK * centres.count() {
            scratch.rest = BLOCKS_OF_REST;
            return None;
        }

        let (mut nearest, mut second) = (guesses, [f32::INFINITY; BLOCK]);
        for word in survivors {
            let lane = word.lane as usize % BLOCK;
            for centre in word.centres() {
                let score = quick_score(simd, row(lane), centres, centre);
                second[lane] = second[lane].min(score.max(best[lane]));
                nearest[lane] =
                    std::hint::select_unpredictable(score < best[lane], centre, nearest[lane]);
                best[lane] = best[lane].min(score);
            }
        }
        let tie = 4.0 * f32::EPSILON * columns as f32;
        for lane in (0..count)
            .filter(|&lane| second[lane] - best[lane] <= tie * scales[lane] + LEAST_MARGIN)
        {
            let mut winner = (plain_score(row(lane), centres, guesses[lane]), guesses[lane]);
            for word in survivors.iter().filter(|word| word.lane as usize == lane) {
                for centre in word.centres() {
                    let rival = (plain_score(row(lane), centres, centre), centre);
                    winner = if rival < winner { rival } else { winner };
                }
            }
            nearest[lane] = winner.1;
        }
        Some(nearest)
    }
}

impl Survivors {
    #[inline(always)]
    fn centres(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let bit = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
            self.bits &= self.bits - 1;
            Some(self.first + bit)
        })
    }
}

/// The centres whose bounds are within each row's limit.
#[inline(always)]
fn sift<'a, S: Simd>(
    simd: S,
    bounds: &[Lanes],
    limits: &Lanes,
    out: &'a mut Vec<Survivors>,
) -> &'a [Survivors] {
    out.resize(bounds.len() / WORD * BLOCK, Survivors::default());
    let mut count = 0;
    for (first, bounds) in (0..).step_by(WORD).zip(bounds.as_chunks::<WORD>().0) {
        let mut words = [0; BLOCK];
        let vectors =
            S::as_mut_simd_u32s(&mut words).0.iter_mut().zip(S::as_simd_f32s(&limits.0).0);
        for (vector, (word, &limit)) in vectors.enumerate() {
            for (bit, bound) in bounds.iter().enumerate() {
                let survives =
                    simd.less_than_or_equal_f32s(S::as_simd_f32s(&bound.0).0[vector], limit);
                *word = simd.select_u32s(
                    survives,
                    simd.or_u32s(*word, simd.splat_u32s(1 << bit)),
                    *word,
                );
            }
        }
        // Every word is written and only some are kept, since a branch here cannot be predicted.
        for (lane, bits) in (0..).zip(words) {
            out[count] = Survivors { lane, first, bits };
            count += usize::from(bits != 0);
        }
    }
    &out[..count]
}

/// A centre's score, summed in whatever order is fastest.
#[inline(always)]
fn quick_score<S: Simd>(simd: S, row: &[f32], centres: &Centres, centre: u32) -> f32 {
    let ((a, a_rest), (b, b_rest)) =
        (S::as_simd_f32s(row), S::as_simd_f32s(centres.row(centre as usize)));
    let mut sum = simd.splat_f32s(0.0);
    for (&a, &b) in a.iter().zip(b) {
        sum = simd.mul_add_f32s(a, b, sum);
    }
    if !a_rest.is_empty() {
        sum =
            simd.mul_add_f32s(simd.partial_load_f32s(a_rest), simd.partial_load_f32s(b_rest), sum);
    }
    centres.half_squared_norm(centre as usize) - simd.reduce_sum_f32s(sum)
}

/// A centre's score, bit for bit as the plain kernel has it.
#[inline(always)]
fn plain_score(row: &[f32], centres: &Centres, centre: u32) -> f32 {
    let mut score = centres.half_squared_norm(centre as usize);
    for (a, b) in row.iter().zip(centres.row(centre as usize)) {
        score = a.mul_add(-b, score);
    }
    score
}
