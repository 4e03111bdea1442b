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
/// Lone codewords whose sums fit in the registers together.
const STRIP: usize = 32;

/// Codewords to search, as one set or in groups that are searched side by side.
#[derive(Clone, Debug)]
pub struct Codebook {
    frame: Frame,
    groups: Vec<Centres>,
    /// A sieve for each group.
    sieves: Option<(Sketcher, Vec<Sieve>)>,
    /// All codewords as they were given, one after another.
    exact: Vec<f64>,
    /// If there are several groups of one codeword each: those again, in strips, column by column.
    lone: Option<Vec<[f64; STRIP]>>,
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
        let last = codewords.nrows() - 1;
        let strip = |first: usize| {
            codewords.col_iter().map(move |column| {
                std::array::from_fn(|lane| column[last.min(first + lane)].into())
            })
        };
        let strips = || (0..=last).step_by(STRIP).flat_map(strip).collect();
        let lone = (sizes.len() > 1 && sizes.iter().all(|&size| size == 1)).then(strips);
        Ok(Self { frame, groups, sieves, exact, lone })
    }

    /// For each row of `x` in turn, its nearest codeword in each group.
    pub fn nearest<T: Real>(&self, x: MatRef<'_, T>) -> Result<Vec<Nearest>, Error> {
        Error::check_count("columns", self.frame.columns(), x.ncols())?;
        let codewords = self.groups.iter().map(Centres::count).sum();
        let task_rows = blocks_per_task(x.ncols(), codewords).max(4) * BLOCK;
        let mut found = vec![Nearest::default(); x.nrows() * self.groups.len()];
        let tasks = found.par_chunks_mut(task_rows * self.groups.len()).enumerate();
        let search = |buffers: &mut Buffers, (task, found): (usize, &mut [Nearest])| {
            Interrupt::check()?;
            for (number, found) in found.chunks_mut(BLOCK * self.groups.len()).enumerate() {
                let rows = buffers.exact.chunks_exact_mut(x.ncols());
                for (lane, row) in rows.take(found.len() / self.groups.len()).enumerate() {
                    read_row(x, task * task_rows + number * BLOCK + lane, row);
                }
                if !self.search_block(buffers, found) {
                    return check_matrix(x);
                }
            }
            Ok(())
        };
        tasks.try_for_each_init(|| Buffers::new(self), search)?;
        Ok(found)
    }

    /// Searches for the rows in `buffers.exact`, and says whether all were finite. It is not
    /// generic, so the kernels are compiled once, here, and not again in each caller's crate.
    fn search_block(&self, buffers: &mut Buffers, found: &mut [Nearest]) -> bool {
        Arch::new().dispatch(Search { codebook: self, buffers, found })
    }
}

/// One block of rows, in each form that the search needs.
struct Buffers {
    exact: Vec<f64>,
    row: Vec<f64>,
    in_frame: Vec<f32>,
    block: Vec<Lanes>,
    sketch: Vec<Lanes>,
    scratch: Scratch,
}

impl Buffers {
    fn new(codebook: &Codebook) -> Self {
        let columns = codebook.frame.columns();
        let sketch_columns = codebook.sieves.as_ref().map_or(0, |sieves| sieves.0.columns());
        Self {
            exact: vec![0.0; BLOCK * columns],
            row: vec![0.0; columns],
            in_frame: vec![0.0; BLOCK * columns],
            block: vec![Lanes::ZERO; columns],
            sketch: vec![Lanes::ZERO; sketch_columns],
            scratch: Scratch::default(),
        }
    }
}

struct Search<'a> {
    codebook: &'a Codebook,
    buffers: &'a mut Buffers,
    found: &'a mut [Nearest],
}

impl WithSimd for Search<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Codebook { frame, groups, sieves, exact: codewords, lone } = self.codebook;
        let Buffers { exact, row, in_frame, block, sketch, scratch } = self.buffers;
        let (rows, columns) = (self.found.len() / groups.len(), frame.columns());
        let (exact, in_frame) = (&exact[..rows * columns], &mut in_frame[..rows * columns]);
        if !frame.enter_into(MatRef::from_row_major_slice(exact, rows, columns), row, in_frame) {
            return false;
        }
        if let Some(lone) = lone {
            measure_all(simd, exact, lone, columns, self.found);
            return true;
        }
        Lanes::transpose(in_frame, block);
        if let Some((sketcher, _)) = sieves {
            sketcher.sketch(simd, block, sketch);
        }
        let mut first = 0;
        for (group, centres) in groups.iter().enumerate() {
            let indices = if let Some((_, sieves)) = sieves
                && let Some(indices) =
                    sieves[group].nearest(simd, in_frame, [sketch, &[]], centres, scratch)
            {
                indices
            } else {
                nearest_in_block(simd, block, centres)
            };
            let places = self.found.chunks_exact_mut(groups.len());
            for ((found, row), index) in places.zip(exact.chunks_exact(columns)).zip(indices) {
                let index = index as usize;
                // Measured afresh: the ranking score loses small distances to cancellation.
                let codeword = &codewords[(first + index) * columns..][..columns];
                found[group] = Nearest { index, squared_distance: squared_distance(row, codeword) };
            }
            first += centres.count();
        }
        true
    }
}

/// With one codeword in each group there is nothing to rank, and the groups can fill the lanes.
#[inline(always)]
fn measure_all<S: Simd>(
    simd: S,
    rows: &[f64],
    strips: &[[f64; STRIP]],
    columns: usize,
    found: &mut [Nearest],
) {
    let groups = found.len() / (rows.len() / columns);
    for (row, found) in rows.chunks_exact(columns).zip(found.chunks_exact_mut(groups)) {
        for (strip, found) in strips.chunks_exact(columns).zip(found.chunks_mut(STRIP)) {
            let mut sums = [0.0; STRIP];
            for (&value, column) in row.iter().zip(strip) {
                // Left to the compiler, this loop is three times slower.
                let lanes = S::as_mut_simd_f64s(&mut sums).0.iter_mut();
                for (sum, &own) in lanes.zip(S::as_simd_f64s(column).0) {
                    let gap = simd.sub_f64s(simd.splat_f64s(value), own);
                    *sum = simd.add_f64s(*sum, simd.mul_f64s(gap, gap));
                }
            }
            for (found, squared_distance) in found.iter_mut().zip(sums) {
                *found = Nearest { index: 0, squared_distance };
            }
        }
    }
}

#[test]
fn lone_codewords_are_measured_exactly() {
    let codewords = faer::mat![[0.0, 1.0], [3.0, 5.0], [-1.0, 1.0]];
    let codebook = Codebook::grouped(codewords.as_ref(), &[1; 3]).unwrap();
    let found = codebook.nearest(faer::mat![[0.0, 1.0], [3.0, 1.0]].as_ref()).unwrap();
    let distances = Vec::from_iter(found.iter().map(|found| found.squared_distance()));
    assert_eq!(distances, [0.0, 25.0, 1.0, 9.0, 16.0, 16.0]);

    let line = faer::Mat::from_fn(2 * STRIP + 5, 2, |i, j| (i * (j + 3)) as f64);
    let codebook = Codebook::grouped(line.as_ref(), &[1; 2 * STRIP + 5]).unwrap();
    for (pair, found) in codebook.nearest(line.as_ref()).unwrap().iter().enumerate() {
        let steps = (pair / line.nrows()).abs_diff(pair % line.nrows());
        assert_eq!(found.squared_distance(), (25 * steps * steps) as f64);
    }
}
