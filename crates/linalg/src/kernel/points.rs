//! Rows, packed once for many passes.

use super::{
    BLOCK, Centres, FEWEST_CENTRES, Frame, Lanes, Scratch, Sieve, Sketcher, blocks_per_task,
    nearest_in_block, vectorised,
};
use crate::{Error, Real, check_matrix};
use faer::MatRef;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

/// A pass of fewer multiply-adds is over in a tenth of a millisecond, before a second thread is awake.
const LEAST_SHARED_WORK: usize = 4_000_000;
/// With fewer rows for each centre, sketching the centres at every pass does not pay.
const FEWEST_ROWS_PER_CENTRE: usize = 4;

/// The rows of a matrix as `f32`, in a [`Frame`] around them.
#[derive(Clone, Debug)]
pub struct Points {
    frame: Frame,
    rows: Vec<f32>,
    /// The same values in blocks, column by column, with a row in each lane.
    blocks: Vec<Lanes>,
    /// The blocks' sketches, and what made them.
    sketches: Option<(Sketcher, Vec<Lanes>)>,
}

impl Points {
    /// Packs `x`, which must be finite and not empty.
    pub fn new<T: Real>(x: MatRef<'_, T>) -> Result<Self, Error> {
        let (frame, columns) = (Frame::around(x)?, x.ncols());
        let mut rows = vec![0.0; x.nrows() * columns];
        let mut blocks = vec![Lanes::ZERO; x.nrows().div_ceil(BLOCK) * columns];
        let tasks =
            blocks.par_chunks_mut(columns).zip(rows.par_chunks_mut(BLOCK * columns)).enumerate();
        let pack =
            |row: &mut Vec<f64>, (number, (block, rows)): (usize, (&mut [Lanes], &mut [f32]))| {
                vectorised(
                    #[inline(always)]
                    || {
                        let finite = frame.enter_into(
                            x.subrows(number * BLOCK, rows.len() / columns),
                            row,
                            rows,
                        );
                        Lanes::transpose(rows, block);
                        finite
                    },
                )
            };
        if !tasks
            .with_min_len(blocks_per_task(columns, 8))
            .map_init(|| vec![0.0; columns], pack)
            .all(|finite| finite)
        {
            check_matrix(x)?;
        }
        Ok(Self { frame, rows, blocks, sketches: None })
    }

    /// Prepares for many searches among this many centres. Where the rows are wide and lie near
    /// a few directions, that makes [`assign`](Self::assign) faster; it never changes an answer.
    #[must_use]
    pub fn expecting(mut self, centres: usize) -> Self {
        let (columns, pays) = (
            self.columns(),
            (FEWEST_CENTRES..=self.count() / FEWEST_ROWS_PER_CENTRE).contains(&centres),
        );
        self.sketches =
            pays.then(|| Sketcher::new(&self.rows, columns)).flatten().map(|sketcher| {
                let mut sketches =
                    vec![Lanes::ZERO; self.blocks.len() / columns * sketcher.columns()];
                let task = blocks_per_task(columns, sketcher.columns());
                let tasks = self
                    .blocks
                    .par_chunks(task * columns)
                    .zip(sketches.par_chunks_mut(task * sketcher.columns()));
                tasks.for_each(|(blocks, out)| sketcher.sketch_all(blocks, out));
                (sketcher, sketches)
            });
        self
    }

    /// The number of rows.
    #[inline]
    pub fn count(&self) -> usize {
        self.rows.len() / self.columns()
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> usize {
        self.frame.columns()
    }

    /// The coordinates that [`row`](Self::row) and all centres are in.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// One row.
    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.rows[index * self.columns()..][..self.columns()]
    }

    /// One row's squared distance from the frame's origin, which is the mean row.
    pub fn squared_norm(&self, index: usize) -> f64 {
        self.row(index).iter().map(|&value| f64::from(value).powi(2)).sum()
    }

    /// Writes the index of each row's nearest centre, and spreads large jobs over the current
    /// rayon pool. It allocates only to prune, a few buffers for each pass.
    ///
    /// # Panics
    /// Unless `labels` has one place for each row and the centres have as many columns.
    pub fn assign(&self, centres: &Centres, labels: &mut [u32]) {
        self.assign_on(Arch::new(), centres, labels);
    }

    fn assign_on(&self, arch: Arch, centres: &Centres, labels: &mut [u32]) {
        assert_eq!((labels.len(), centres.row(0).len()), (self.count(), self.columns()));
        let sketches = self.sketches.as_ref().filter(|_| centres.count() >= FEWEST_CENTRES);
        let sieve = sketches.map(|(sketcher, sketches)| {
            (Sieve::new(sketcher, centres), sketches.chunks_exact(sketcher.columns()))
        });
        let task = blocks_per_task(self.columns(), centres.count());
        let assign = |scratch: &mut Scratch, (number, labels)| {
            arch.dispatch(Assign {
                points: self,
                first_block: number * task,
                centres,
                sieve: &sieve,
                scratch,
                labels,
            });
        };
        if self.rows.len() * centres.count() < LEAST_SHARED_WORK {
            assign(&mut Scratch::default(), (0, labels));
        } else {
            labels.par_chunks_mut(task * BLOCK).enumerate().for_each_init(Scratch::default, assign);
        }
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> impl Iterator<Item = &[Lanes]> {
        self.blocks.chunks_exact(self.columns())
    }
}

struct Assign<'a> {
    points: &'a Points,
    first_block: usize,
    centres: &'a Centres,
    sieve: &'a Option<(Sieve, std::slice::ChunksExact<'a, Lanes>)>,
    scratch: &'a mut Scratch,
    labels: &'a mut [u32],
}

impl WithSimd for Assign<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (Points { rows, blocks, .. }, columns) = (self.points, self.points.columns());
        for (number, labels) in (self.first_block..).zip(self.labels.chunks_mut(BLOCK)) {
            let nearest = if let Some((sieve, sketches)) = self.sieve
                && let sketch = [number, number + 1].map(|n| sketches.clone().nth(n).unwrap_or(&[]))
                && let rows = &rows[number * BLOCK * columns..][..labels.len() * columns]
                && let Some(nearest) = sieve.nearest(simd, rows, sketch, self.centres, self.scratch)
            {
                nearest
            } else {
                nearest_in_block(simd, &blocks[number * columns..][..columns], self.centres)
            };
            labels.copy_from_slice(&nearest[..labels.len()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use faer::Mat;
    use proptest::prelude::*;

    fn labels_on_each_arch(points: &Points, centres: &Centres) -> Vec<Vec<u32>> {
        let mut all = vec![Arch::Scalar, Arch::new()];
        #[cfg(target_arch = "x86_64")]
        all.extend(pulp::x86::V3::try_new().map(Arch::V3));
        let labels_on = |arch| {
            let mut labels = vec![0; points.count()];
            points.assign_on(arch, centres, &mut labels);
            labels
        };
        all.into_iter().map(labels_on).collect()
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        // A coarse grid, so that many scores tie or differ only by rounding.
        let x = Mat::from_fn(333, 7, |i, j| ((i * 7 + j * j * i / 5) % 3) as f64 * 0.1);
        let points = Points::new(x.as_ref()).unwrap();
        let centres = Centres::new((0..21).flat_map(|i| points.row(i * 3).to_vec()).collect(), 7);
        let all = labels_on_each_arch(&points, &centres);
        assert!(all.iter().all(|labels| *labels == all[0]));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]
        /// Points of a grid, laid into many columns: full of ties, which any noise turns to near ties.
        #[test]
        fn pruning_changes_no_label(
            grid in prop::collection::vec([0..4u8, 0..4, 0..4, 0..4], 400..450),
            (columns, count) in (64..100usize, 48..100usize),
            noise in prop::sample::select(vec![0.0, 1e-7, 1e-4, 0.1, 1.0]),
            outlier in prop::sample::select(vec![0.0, 30.0, 1e20]),
        ) {
            let x = Mat::from_fn(grid.len(), columns, |i, j| {
                f64::from(grid[i][j % 4]) + noise * ((i * i * 31 + i * j * j) as f64).sin() + outlier * f64::from(i == 399)
            });
            let plain = Points::new(x.as_ref()).unwrap();
            let pruned = plain.clone().expecting(count);
            prop_assert!(pruned.sketches.is_some());
            let centres = Centres::new(plain.rows[..count * columns].to_vec(), columns);
            prop_assert_eq!(labels_on_each_arch(&pruned, &centres), labels_on_each_arch(&plain, &centres));
        }
    }
}
