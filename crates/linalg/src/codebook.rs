//! Exact nearest-codeword search for rows that are seen once.

use crate::dense::read_row;
use crate::kernel::{
    BLOCK, Centres, Frame, Lanes, Scratch, Sieve, Sketcher, blocks_per_task, nearest_in_block,
    squared_distance,
};
use crate::{Error, Interrupt, Real, check_matrix};
use faer::MatRef;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

/// A row is sketched for one search only, which pays when the groups are this large.
const FEWEST_TO_PRUNE: usize = 256;

/// Codewords to search, as one set or in groups that are searched side by side.
#[derive(Clone, Debug)]
pub struct Codebook {
    frame: Frame,
    groups: Vec<Centres>,
    /// A sieve for each group.
    sieves: Option<(Sketcher, Vec<Sieve>)>,
    /// All codewords as they were given, one after another.
    exact: Vec<f64>,
}

/// The codeword nearest to a row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nearest {
    index: usize,
    squared_distance: f64,
}

impl Nearest {
    /// The codeword's position in its group. Ties go to the lowest.
    pub fn index(self) -> usize {
        self.index
    }

    /// The squared Euclidean distance, in `f64`.
    pub fn squared_distance(self) -> f64 {
        self.squared_distance
    }
}

impl Codebook {
    /// One group: the rows of `codewords`.
    pub fn new<T: Real>(codewords: MatRef<'_, T>) -> Result<Self, Error> {
        Self::grouped(codewords, &[codewords.nrows()])
    }

    /// Consecutive groups of the given sizes, such as one for each class.
    pub fn grouped<T: Real>(codewords: MatRef<'_, T>, sizes: &[usize]) -> Result<Self, Error> {
        Error::check_count("codewords", sizes.iter().sum(), codewords.nrows())?;
        let frame = Frame::around(codewords)?;
        let (mut groups, mut first) = (Vec::new(), 0);
        for &size in sizes {
            let group = codewords.subrows(first, size);
            check_matrix(group)?;
            groups.push(Centres::new(frame.enter(group)?, frame.columns()));
            first += size;
        }
        let exact =
            codewords.row_iter().flat_map(|row| row.iter().map(|&value| value.into())).collect();
        let pays = sizes.iter().all(|&size| size >= FEWEST_TO_PRUNE);
        let all = || Vec::from_iter(groups.iter().map(Centres::rows)).concat();
        let sieves =
            pays.then(|| Sketcher::new(&all(), frame.columns())).flatten().map(|sketcher| {
                let sieves = groups.iter().map(|centres| Sieve::new(&sketcher, centres)).collect();
                (sketcher, sieves)
            });
        Ok(Self { frame, groups, sieves, exact })
    }

    /// For each row of `x` in turn, its nearest codeword in each group.
    pub fn nearest<T: Real>(&self, x: MatRef<'_, T>) -> Result<Vec<Nearest>, Error> {
        Error::check_count("columns", self.frame.columns(), x.ncols())?;
        let codewords = self.groups.iter().map(Centres::count).sum();
        let task_rows = blocks_per_task(x.ncols(), codewords).max(4) * BLOCK;
        let mut found = vec![Nearest::default(); x.nrows() * self.groups.len()];
        let tasks = found.par_chunks_mut(task_rows * self.groups.len()).enumerate();
        tasks.try_for_each_init(Scratch::default, |scratch, (task, found)| {
            Interrupt::check()?;
            let rows = x.subrows(task * task_rows, found.len() / self.groups.len());
            let finite = Arch::new().dispatch(Search { codebook: self, x: rows, scratch, found });
            if finite { Ok(()) } else { check_matrix(x) }
        })?;
        Ok(found)
    }
}

struct Search<'a, T> {
    codebook: &'a Codebook,
    x: MatRef<'a, T>,
    scratch: &'a mut Scratch,
    found: &'a mut [Nearest],
}

impl<T: Real> WithSimd for Search<'_, T> {
    /// Whether every value was finite.
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let (Codebook { frame, groups, sieves, exact }, columns) = (self.codebook, self.x.ncols());
        let (mut row, mut rows) = (vec![0.0; columns], vec![0.0; BLOCK * columns]);
        let mut block = vec![Lanes::ZERO; columns];
        let mut sketch = vec![Lanes::ZERO; sieves.as_ref().map_or(0, |sieves| sieves.0.columns())];
        for (number, found) in self.found.chunks_mut(BLOCK * groups.len()).enumerate() {
            let x = self.x.subrows(number * BLOCK, found.len() / groups.len());
            if !frame.enter_into(x, &mut row, &mut rows) {
                return false;
            }
            Lanes::transpose(&rows, &mut block);
            if let Some((sketcher, _)) = sieves {
                sketcher.sketch(simd, &block, &mut sketch);
            }
            for (group, centres) in groups.iter().enumerate() {
                let indices = if let Some((_, sieves)) = sieves
                    && let rows = &rows[..x.nrows() * columns]
                    && let Some(indices) =
                        sieves[group].nearest(simd, rows, [&sketch, &[]], centres, self.scratch)
                {
                    indices
                } else {
                    nearest_in_block(simd, &block, centres)
                };
                for (found, index) in found.chunks_exact_mut(groups.len()).zip(indices) {
                    found[group].index = index as usize;
                }
            }
            // Measured afresh: the ranking score loses small distances to cancellation.
            for (lane, found) in found.chunks_exact_mut(groups.len()).enumerate() {
                read_row(x, lane, &mut row);
                let mut first = 0;
                for (found, centres) in found.iter_mut().zip(groups) {
                    found.squared_distance = squared_distance(
                        &row,
                        &exact[(first + found.index) * columns..][..columns],
                    );
                    first += centres.count();
                }
            }
        }
        true
    }
}
