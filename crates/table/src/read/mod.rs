//! From a file's bytes to a sheet.

mod body;
mod builder;
mod delimited;
mod header;
mod layout;
mod lines;
#[cfg(feature = "parquet")]
mod parquet;
mod records;
mod workbook;

use crate::{Column, Error, Sheet, limits};
pub use layout::{Delimiter, Encoding, Layout, RowSet};
use std::io::Read;
use std::path::Path;

impl Sheet {
    /// Reads the file at `path`, or standard input for `-`. See [`Sheet::parse`].
    pub fn read(path: &Path, layout: &Layout, keys: &[&str]) -> Result<Self, Error> {
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        let failed = |reason| Error::unreadable(&name, reason);
        let (source, size): (Box<dyn Read>, u64) = if is_stdin {
            (Box::new(std::io::stdin()), 0)
        } else {
            let file = std::fs::File::open(path).map_err(failed)?;
            let size = file.metadata().map_err(failed)?.len();
            (Box::new(file), size)
        };
        let mut bytes = Vec::new();
        if size <= limits::FILE_BYTES {
            bytes.reserve(size as usize);
            source.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        }
        if size.max(bytes.len() as u64) > limits::FILE_BYTES {
            return Err(Error::past_limit(name, limits::FILE_BYTES, "bytes"));
        }
        Self::parse(&name, bytes, layout, keys)
    }

    /// Takes a data frame's columns as if they had been saved under a header and read: rows that
    /// are empty or skipped are left out, and the others keep their numbers.
    pub fn from_frame(name: &str, columns: Vec<Column>, layout: &Layout) -> Result<Self, Error> {
        let whole = Self::new(name, columns)?;
        let names = Vec::from_iter(whole.columns.iter().map(|column| column.name.clone()));
        let mut builder = builder::Builder::new(name, 1, &names, layout)?;
        for row in 0..whole.rows() {
            builder
                .push(whole.row_number(row), whole.columns.iter().map(|column| column.get(row)))?;
        }
        builder.finish()
    }

    /// Reads a file's content, whose format shows in its first bytes. The header is the first
    /// row, and the sheet the only one, that holds one of the column names `keys`.
    pub fn parse(
        name: &str,
        bytes: Vec<u8>,
        layout: &Layout,
        keys: &[&str],
    ) -> Result<Self, Error> {
        match bytes.first_chunk() {
            Some(b"PK\x03\x04" | b"\xd0\xcf\x11\xe0") => workbook::read(name, &bytes, layout, keys),
            #[cfg(feature = "parquet")]
            Some(b"PAR1") if bytes.contains(&0) => parquet::read(name, bytes, layout),
            _ => delimited::read(name, &bytes, layout, keys),
        }
    }
}
