//! Sparse matrices, and the leading eigenvectors of operators that are built from them.

use crate::kernel::vectorised;
use crate::{Error, Interrupt, product};
use faer::{Mat, Side};
use rayon::prelude::*;

/// A matrix as the columns and values that each row has.
#[derive(Clone, Debug)]
pub struct Sparse {
    rows: Vec<Vec<(u32, f32)>>,
    columns: usize,
}

impl Sparse {
    /// Takes each row's entries, which must lie within so many `columns`.
    pub fn new(rows: Vec<Vec<(u32, f32)>>, columns: usize) -> Self {
        Self { rows, columns }
    }

    /// The transpose.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let mut rows = vec![Vec::new(); self.columns];
        for (row, entries) in (0..).zip(&self.rows) {
            entries.iter().for_each(|&(column, value)| rows[column as usize].push((row, value)));
        }
        Self { rows, columns: self.rows.len() }
    }

    /// For each row here, a column: the sum of the columns of `dense`, weighted by that row. So the
    /// product is `dense` times the transpose of this.
    ///
    /// # Panics
    /// If `dense` has too few columns.
    pub fn combine(&self, dense: &Mat<f64>) -> Mat<f64> {
        let mut sums = Mat::zeros(dense.nrows(), self.rows.len());
        let columns =
            Vec::from_iter(sums.col_iter_mut().filter_map(|sum| sum.try_as_col_major_mut()));
        columns.into_par_iter().zip(&self.rows).with_min_len(256).for_each(|(sum, entries)| {
            let sum = sum.as_slice_mut();
            vectorised(
                #[inline(always)]
                || {
                    for &(column, weight) in entries {
                        let pairs = sum.iter_mut().zip(dense.col_as_slice(column as usize));
                        pairs.for_each(|(sum, value)| *sum += f64::from(weight) * value);
                    }
                },
            );
        });
        sums
    }
}

/// The largest eigenvalues of a symmetric operator, in descending order, and a row for each one's vector.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Eigenpairs {
    /// The eigenvalues.
    pub values: Vec<f64>,
    /// The vectors.
    pub vectors: Mat<f64>,
}

impl Eigenpairs {
    /// Approximates `count` pairs of an operator on vectors of this `size`, by subspace iteration
    /// (Halko, Martinsson and Tropp, "Finding structure with randomness", 2011). Both functions take
    /// a vector in each row. `filter` is a function of the operator that favours the wanted vectors.
    pub fn leading(
        size: usize,
        count: usize,
        rounds: usize,
        filter: impl Fn(&Mat<f64>) -> Mat<f64>,
        operator: impl Fn(&Mat<f64>) -> Mat<f64>,
    ) -> Result<Self, Error> {
        let count = count.min(size);
        let mut basis = Mat::from_fn(count, size, |i, j| scrambled(i * size + j));
        for _ in 0..rounds {
            Interrupt::check()?;
            basis = filter(&basis).transpose().qr().compute_thin_Q().transpose().to_owned();
        }
        let projected = product(operator(&basis).as_ref(), basis.transpose());
        let eigen = projected.self_adjoint_eigen(Side::Lower).map_err(|_| Error::IllConditioned)?;
        Ok(Self {
            values: eigen.S().column_vector().iter().rev().copied().collect(),
            vectors: product(eigen.U().reverse_cols().transpose(), basis.as_ref()),
        })
    }
}

/// A number from −½ to ½ that has nothing to do with those of other positions.
fn scrambled(position: usize) -> f64 {
    let mixed = (0..3).fold(position as u64 + 1, |bits, _| {
        (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
    (mixed >> 11) as f64 / (1u64 << 53) as f64 - 0.5
}

#[test]
fn the_slowest_modes_of_a_chain_are_sines() {
    let neighbours = |i: u32| {
        Vec::from_iter(
            [(i, 2.0), (i.wrapping_sub(1), 1.0), (i + 1, 1.0)]
                .into_iter()
                .filter(|entry| entry.0 < 20),
        )
    };
    let chain = Sparse::new((0..20).map(neighbours).collect(), 20).transposed();
    let found = Eigenpairs::leading(20, 8, 60, |x| chain.combine(x), |x| chain.combine(x)).unwrap();
    for mode in 0..3 {
        let angle = std::f64::consts::PI * (mode + 1) as f64 / 21.0;
        assert!((found.values[mode] - 2.0 - 2.0 * angle.cos()).abs() < 1e-9);
        let overlap: f64 =
            (0..20).map(|i| found.vectors[(mode, i)] * (angle * (i + 1) as f64).sin()).sum();
        assert!((overlap.abs() - 10.5f64.sqrt()).abs() < 1e-6);
    }
}
