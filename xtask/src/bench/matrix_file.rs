//! Matrices on their way to a contender: rows, columns, then the values row by row, all as
//! little-endian `f64`.

use faer::{Mat, MatRef};
use std::path::Path;

pub(super) fn write(folder: &Path, name: &str, x: MatRef<'_, f64>) -> anyhow::Result<()> {
    let values = x.row_iter().flat_map(|row| row.iter().copied());
    let all = [x.nrows() as f64, x.ncols() as f64].into_iter().chain(values);
    Ok(std::fs::write(folder.join(name), all.flat_map(f64::to_le_bytes).collect::<Vec<u8>>())?)
}

pub(super) fn read(folder: &Path, name: &str) -> anyhow::Result<Mat<f64>> {
    let bytes = std::fs::read(folder.join(name))?;
    let value = |index: usize| f64::from_le_bytes(bytes.as_chunks().0[index]);
    let (rows, columns) = (value(0) as usize, value(1) as usize);
    Ok(Mat::from_fn(rows, columns, |i, j| value(2 + i * columns + j)))
}
