//! A short hash of each row, so that repeats are found without reading the pool again.

use crate::Error;
use faer::{MatRef, Row};
use fewlabel_linalg::{check_matrix, squared_distances};
use rayon::prelude::*;

const BLOCK_ROWS: usize = 1024;
const BLOCKS_PER_TASK: usize = 8;

/// Equal rows get equal numbers, from their distance to an arbitrary point. A finite distance
/// also proves a row finite, so the same pass over memory refuses what [`check_matrix`] does.
pub(crate) fn fingerprints(x: MatRef<'_, f64>) -> Result<Vec<u16>, Error> {
    let point = Row::from_fn(x.ncols(), |j| (j as f64 + 1.0).sin());
    let mut all = vec![0; x.nrows()];
    let blocks = all.par_chunks_mut(BLOCK_ROWS).with_min_len(BLOCKS_PER_TASK).enumerate();
    let fill = |(block, out): (usize, &mut [u16])| {
        let distances = &mut [0.0; BLOCK_ROWS][..out.len()];
        squared_distances(x.subrows(block * BLOCK_ROWS, out.len()), point.as_ref(), distances);
        for (out, distance) in out.iter_mut().zip(&*distances) {
            *out = (distance.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16;
        }
        distances.iter().fold(true, |finite, distance| finite & distance.is_finite())
    };
    if !blocks.map(fill).reduce(|| true, |a, b| a & b) || x.nrows() == 0 || x.ncols() == 0 {
        check_matrix(x)?;
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;
    use faer::Mat;

    #[test]
    fn equal_rows_match_and_most_others_do_not() {
        // Every design of eight two-level factors, over and over, with zeros of both signs.
        let x = Mat::from_fn(2100, 11, |i, j| match j {
            ..8 => (i >> j & 1) as f64 * 2.0 - 1.0,
            _ => [0.0, -0.0, 0.0][i % 3],
        });
        for x in [x.as_ref(), x.transpose().to_owned().transpose()] {
            let mut found = fingerprints(x).unwrap();
            assert_eq!(found[256..], found[..2100 - 256]);
            found.sort_unstable();
            found.dedup();
            assert!(found.len() > 250);
        }
    }

    #[test]
    fn only_what_is_empty_or_not_finite_is_refused() {
        for (value, is_refused) in [(f64::NAN, true), (f64::NEG_INFINITY, true), (f64::MAX, false)]
        {
            let x = Mat::from_fn(2100, 3, |i, j| if (i, j) == (2000, 1) { value } else { 0.0 });
            let expected = fewlabel_linalg::Error::NotFinite { row: 2000, column: 1 };
            let message = fingerprints(x.as_ref()).err().map(|error| error.to_string());
            assert_eq!(message, is_refused.then(|| expected.to_string()));
        }
        for (rows, columns) in [(0, 3), (3, 0)] {
            assert!(fingerprints(Mat::zeros(rows, columns).as_ref()).is_err());
        }
    }
}
