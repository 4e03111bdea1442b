//! A matrix in NumPy's `.npy` format.

use crate::Error;
use npyz::{DType, NpyFile, Order, TypeChar};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

/// Rows that are turned into columns together, while they are in cache.
const BLOCK_ROWS: usize = 64;

/// A file whose shape is known and fits its size, and whose numbers are yet to be read.
pub struct Npy {
    file: NpyFile<BufReader<File>>,
    rows: usize,
    columns: usize,
    bytes_each: u64,
}

impl Npy {
    /// Reads the header.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let source = File::open(path)?;
        let held = source.metadata()?.len();
        let file = NpyFile::new(BufReader::with_capacity(1 << 16, source))
            .map_err(|_| Error::NotMatrix("write it with numpy.save".into()))?;
        let bytes_each = match file.dtype() {
            DType::Plain(kind)
                if kind.type_char() == TypeChar::Float
                    && [2, 4, 8].contains(&kind.size_field()) =>
            {
                kind.size_field()
            }
            other => return Err(Error::NotMatrix(format!("its type is {}", other.descr()))),
        };
        let &[rows, columns @ 1..=u64::MAX] = file.shape() else {
            return Err(Error::NotMatrix(format!("its shape is {:?}", file.shape())));
        };
        let claimed = rows.saturating_mul(columns).saturating_mul(bytes_each);
        if claimed > held {
            return Err(Error::Length { claimed, held });
        }
        Ok(Self { file, rows: rows as usize, columns: columns as usize, bytes_each })
    }

    /// The rows and the columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    /// Each column's numbers.
    pub fn into_columns(self) -> Result<Vec<Vec<f64>>, Error> {
        match self.bytes_each {
            2 => self.read::<npyz::half::f16>(),
            4 => self.read::<f32>(),
            _ => self.read::<f64>(),
        }
    }

    fn read<T: npyz::Deserialize + Into<f64> + Copy>(self) -> Result<Vec<Vec<f64>>, Error> {
        let Self { file, rows, columns, .. } = self;
        let is_by_column = file.order() == Order::Fortran;
        let mut numbers = file.data::<T>().map_err(Error::corrupt)?;
        let mut block = Vec::new();
        let mut all = Vec::from_iter((0..columns).map(|_| Vec::with_capacity(rows)));
        let (blocks, size) = if is_by_column {
            (columns, rows)
        } else {
            (rows.div_ceil(BLOCK_ROWS), BLOCK_ROWS * columns)
        };
        for position in 0..blocks {
            block.clear();
            for number in numbers.by_ref().take(size) {
                block.push(number.map_err(Error::corrupt)?);
            }
            if is_by_column {
                all[position].extend(block.iter().map(|&number| number.into()));
            } else {
                for (j, column) in all.iter_mut().enumerate() {
                    column.extend(block.chunks_exact(columns).map(|row| row[j].into()));
                }
            }
        }
        Ok(all)
    }
}
