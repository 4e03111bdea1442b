//! Rows, packed once for many passes.

use super::{BLOCK, Centres, Frame, Lanes, blocks_per_task, nearest_in_block};
use crate::{Error, Real};
use faer::MatRef;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

/// The rows of a matrix as `f32`, in a [`Frame`] around them.
#[derive(Clone, Debug)]
pub struct Points {
    frame: Frame,
    rows: Vec<f32>,
    /// The same values in blocks, column by column, with a row in each lane.
    blocks: Vec<Lanes>,
}

impl Points {
    /// Packs `x`, which must be finite and not empty.
    pub fn new<T: Real>(x: MatRef<'_, T>) -> Result<Self, Error> {
        let frame = Frame::around(x)?;
        let (rows, columns) = (frame.enter(x)?, x.ncols());
        let mut blocks = vec![Lanes::ZERO; x.nrows().div_ceil(BLOCK) * columns];
        for (block, rows) in blocks.chunks_exact_mut(columns).zip(rows.chunks(BLOCK * columns)) {
            Lanes::transpose(rows, block);
        }
        Ok(Self { frame, rows, blocks })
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

    /// Writes the index of each row's nearest centre. Allocates nothing, and spreads large jobs
    /// over the current rayon pool.
    ///
    /// # Panics
    /// Unless `labels` has one place for each row and the centres have as many columns.
    pub fn assign(&self, centres: &Centres, labels: &mut [u32]) {
        assert_eq!((labels.len(), centres.row(0).len()), (self.count(), self.columns()));
        let (arch, task) = (Arch::new(), blocks_per_task(self.columns(), centres.count()));
        let assign = |(blocks, labels)| arch.dispatch(Assign { blocks, centres, labels });
        if labels.len() < 4 * task * BLOCK {
            assign((&self.blocks[..], labels));
        } else {
            let blocks = self.blocks.par_chunks(task * self.columns());
            blocks.zip(labels.par_chunks_mut(task * BLOCK)).for_each(assign);
        }
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> impl Iterator<Item = &[Lanes]> {
        self.blocks.chunks_exact(self.columns())
    }
}

impl Lanes {
    /// Lays up to [`BLOCK`] rows out as a block.
    #[inline(always)]
    pub(crate) fn transpose(rows: &[f32], block: &mut [Lanes]) {
        for (lane, row) in (0..BLOCK).zip(rows.chunks_exact(block.len())) {
            block.iter_mut().zip(row).for_each(|(lanes, &value)| lanes.0[lane] = value);
        }
    }
}

struct Assign<'a> {
    blocks: &'a [Lanes],
    centres: &'a Centres,
    labels: &'a mut [u32],
}

impl WithSimd for Assign<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let blocks = self.blocks.chunks_exact(self.centres.row(0).len());
        for (block, labels) in blocks.zip(self.labels.chunks_mut(BLOCK)) {
            labels.copy_from_slice(&nearest_in_block(simd, block, self.centres)[..labels.len()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use faer::Mat;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        // A coarse grid, so that many scores tie or differ only by rounding.
        let x = Mat::from_fn(333, 7, |i, j| ((i * 7 + j * j * i / 5) % 3) as f64 * 0.1);
        let points = Points::new(x.as_ref()).unwrap();
        let centres = Centres::new((0..21).flat_map(|i| points.row(i * 3).to_vec()).collect(), 7);
        let labels_on = |arch: Arch| {
            let mut labels = vec![0; 333];
            arch.dispatch(Assign {
                blocks: &points.blocks,
                centres: &centres,
                labels: &mut labels,
            });
            labels
        };
        assert_eq!(labels_on(Arch::new()), labels_on(Arch::Scalar));
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = pulp::x86::V3::try_new() {
            assert_eq!(labels_on(Arch::V3(avx2)), labels_on(Arch::Scalar));
        }
    }
}
