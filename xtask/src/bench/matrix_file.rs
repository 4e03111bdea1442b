//! Matrices on their way to a contender: the numbers of rows and columns as `u64`, then the values
//! row by row as `f32`, all little-endian.

use anyhow::Result;
use faer::MatRef;
use std::path::Path;

pub(super) struct Matrix {
    pub(super) values: Vec<f32>,
    pub(super) columns: usize,
}

impl Matrix {
    pub(super) fn of(x: MatRef<'_, f64>) -> Self {
        let values = x.row_iter().flat_map(|row| row.iter().map(|&value| value as f32));
        Self { values: values.collect(), columns: x.ncols() }
    }

    pub(super) fn view(&self) -> MatRef<'_, f32> {
        MatRef::from_row_major_slice(&self.values, self.values.len() / self.columns, self.columns)
    }

    pub(super) fn widened(&self) -> faer::Mat<f64> {
        self.view().map(|&value| value.into())
    }

    pub(super) fn first_rows(mut self, count: usize) -> Self {
        self.values.truncate(count * self.columns);
        self
    }

    pub(super) fn write(&self, folder: &Path, name: &str) -> Result<()> {
        let shape = [self.view().nrows(), self.columns].map(|size| (size as u64).to_le_bytes());
        let values = self.values.iter().flat_map(|value| value.to_le_bytes());
        let bytes = Vec::from_iter(shape.into_iter().flatten().chain(values));
        Ok(std::fs::write(folder.join(name), bytes)?)
    }

    pub(super) fn read(folder: &Path, name: &str) -> Result<Self> {
        let bytes = std::fs::read(folder.join(name))?;
        let values = bytes[16..].as_chunks().0.iter().map(|&value| f32::from_le_bytes(value));
        Ok(Self {
            values: values.collect(),
            columns: u64::from_le_bytes(bytes.as_chunks().0[1]) as usize,
        })
    }
}
