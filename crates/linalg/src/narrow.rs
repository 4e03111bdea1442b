//! Short rows times a few columns. A general product would spend most of its time repacking the rows.

use faer::{ContiguousFwd, MatMut, MatRef};
use pulp::{Arch, Simd, WithSimd};

/// The size of a default committee.
const WIDTH: usize = 4;
const LONGEST_ROW: usize = 64;

/// The factors of `a * b`.
pub(crate) struct NarrowProduct<'a> {
    a: MatRef<'a, f64, usize, usize, isize, ContiguousFwd>,
    /// The columns of `b`, and then zeros.
    b: [[f64; LONGEST_ROW]; WIDTH],
}

impl<'a> NarrowProduct<'a> {
    /// `None` for other shapes, or unless `a` is row-major.
    pub(crate) fn new(a: MatRef<'a, f64>, b: MatRef<'_, f64>) -> Option<Self> {
        let fits = b.shape() == (a.ncols(), WIDTH) && a.ncols() <= LONGEST_ROW;
        let a = a.try_as_row_major().filter(|_| fits)?;
        let mut columns = [[0.0; LONGEST_ROW]; WIDTH];
        for (padded, column) in columns.iter_mut().zip(b.col_iter()) {
            padded.iter_mut().zip(column.iter()).for_each(|(place, &value)| *place = value);
        }
        Some(Self { a, b: columns })
    }

    pub(crate) fn write(&self, out: MatMut<'_, f64>) {
        Arch::new().dispatch(Write(self, out));
    }
}

struct Write<'a, 'b>(&'a NarrowProduct<'a>, MatMut<'b, f64>);

impl WithSimd for Write<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(NarrowProduct { a, b }, mut out) = self;
        let columns = b.each_ref().map(|column| S::as_simd_f64s(column).0);
        for index in 0..a.nrows() {
            let (row, rest) = S::as_simd_f64s(a.row(index).as_slice());
            let mut sums = [simd.splat_f64s(0.0); WIDTH];
            for (place, &values) in row.iter().enumerate() {
                for (sum, column) in sums.iter_mut().zip(columns) {
                    *sum = simd.mul_add_e_f64s(values, column[place], *sum);
                }
            }
            if !rest.is_empty() {
                let values = simd.partial_load_f64s(rest);
                for (sum, column) in sums.iter_mut().zip(columns) {
                    *sum = simd.mul_add_e_f64s(values, column[row.len()], *sum);
                }
            }
            for (column, sum) in sums.into_iter().enumerate() {
                out[(index, column)] = simd.reduce_sum_f64s(sum);
            }
        }
    }
}

#[test]
fn rows_of_every_length_give_the_plain_sums() {
    for length in 1..LONGEST_ROW + 3 {
        // Whole numbers, so that the order of a sum does not matter.
        let a = faer::Mat::from_fn(length, 9, |j, i| ((i * 7 + j * j) % 11) as f64 - 5.0);
        let b = faer::Mat::from_fn(length, WIDTH, |j, k| ((j * 3 + k * k) % 7) as f64);
        let sum = |i, k| (0..length).map(|j| a[(j, i)] * b[(j, k)]).sum::<f64>();
        assert_eq!(crate::product(a.transpose(), b.as_ref()), faer::Mat::from_fn(9, WIDTH, sum));
    }
}
