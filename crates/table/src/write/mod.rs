//! Results as CSV, JSON and XLSX.
//!
//! **Invariant:** a user's text stays text. No spreadsheet runs it as a formula, and reading our
//! CSV gives it back as it was. Guarded by `any_text_survives_csv_and_is_no_formula`.

mod atomic;
mod listing;
mod workbook;

use crate::values::{MARKS, number};
use crate::{Decimal, Dialect, Value};
pub use atomic::{check_writable, remove_leftovers, write_atomically};
pub use listing::Listing;
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::Path;
pub(crate) use workbook::NOTES_SHEET;

/// CSV is spelt in pieces, side by side.
const PIECE_ROWS: usize = 256;
const PIECES_AT_A_TIME: usize = 64;

/// A file format for results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Comma-separated UTF-8.
    Csv,
    /// An array with an object for each row.
    Json,
    /// An Excel workbook.
    Xlsx,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "json" => Some(Self::Json),
            "xlsx" => Some(Self::Xlsx),
            _ => None,
        }
    }
}

fn starts_a_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@'])
}

/// Takes off the apostrophe that guards text in a CSV.
#[inline]
pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| starts_a_formula(rest)).unwrap_or(text)
}

fn guarded(value: Value<'_>) -> std::borrow::Cow<'_, str> {
    let is_number =
        |text| MARKS.iter().any(|&mark| matches!(number::parse(text, mark), Some((_, "" | "%"))));
    match value {
        // Most cells are short numbers, whose signs would make the next test slow.
        Value::Text(text) if number::parse_short(text.as_bytes(), Decimal::Point).is_some() => {
            text.into()
        }
        Value::Text(text) if starts_a_formula(text) && !is_number(text) => {
            format!("'{text}").into()
        }
        Value::Text(text) => text.into(),
        Value::Number(_) => value.to_string().into(),
    }
}

fn csv_bytes<'a>(
    dialect: Dialect,
    rows: impl IntoIterator<Item = impl Iterator<Item = Value<'a>>>,
) -> io::Result<Vec<u8>> {
    let line_end = if dialect.has_carriage_returns {
        csv::Terminator::CRLF
    } else {
        csv::Terminator::Any(b'\n')
    };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(dialect.delimiter)
        .terminator(line_end)
        .from_writer(Vec::new());
    let mut record = csv::ByteRecord::new();
    for cells in rows {
        record.clear();
        cells.for_each(|value| match value {
            Value::Number(_) if dialect.decimal == Some(Decimal::Comma) => {
                record.push_field(value.to_string().replace('.', ",").as_bytes())
            }
            _ => record.push_field(guarded(value).as_bytes()),
        });
        writer.write_byte_record(&record)?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

impl Listing<'_> {
    /// Writes the header and all rows.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Csv => self.write_csv(Dialect::default(), out),
            Format::Json => self.write_json(out),
            Format::Xlsx => out.write_all(
                &self
                    .to_xlsx()
                    .map_err(|error| io::Error::other(format!("{error} Write CSV instead.")))?,
            ),
        }
    }

    /// Writes the header and all rows as CSV of any spelling.
    pub fn write_csv(&self, dialect: Dialect, out: &mut dyn Write) -> io::Result<()> {
        let is_big_endian = dialect.marked_as == Some(encoding_rs::UTF_16BE);
        if is_big_endian || dialect.marked_as == Some(encoding_rs::UTF_16LE) {
            let mut text = Vec::new();
            self.write_csv(Dialect { marked_as: Some(encoding_rs::UTF_8), ..dialect }, &mut text)?;
            let bytes = if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
            return out.write_all(&Vec::from_iter(
                String::from_utf8_lossy(&text).encode_utf16().flat_map(bytes),
            ));
        } else if dialect.marked_as.is_some() {
            out.write_all("\u{feff}".as_bytes())?;
        }
        out.write_all(&csv_bytes(dialect, [self.names().map(Value::Text)])?)?;
        let piece = |first: usize| {
            let rows = first..self.rows().min(first + PIECE_ROWS);
            match dialect.decimal {
                Some(_) => csv_bytes(dialect, rows.map(|row| self.parsed(row))),
                None => csv_bytes(dialect, rows.map(|row| self.typed(row))),
            }
        };
        for firsts in Vec::from_iter((0..self.rows()).step_by(PIECE_ROWS)).chunks(PIECES_AT_A_TIME)
        {
            let pieces: Vec<Vec<u8>> =
                firsts.par_iter().copied().map(piece).collect::<io::Result<_>>()?;
            pieces.iter().try_for_each(|piece| out.write_all(piece))?;
        }
        out.flush()
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let keys =
            Vec::from_iter(self.names().map(|name| serde_json::Value::from(name).to_string()));
        write!(out, "[")?;
        for row in 0..self.rows() {
            write!(out, "{}\n  {{", if row > 0 { "," } else { "" })?;
            for (column, value) in self.parsed(row).enumerate() {
                write!(out, "{}{}: ", if column > 0 { ", " } else { "" }, keys[column])?;
                match value {
                    Value::Text("") => write!(out, "null")?,
                    Value::Number(number) if number.is_finite() => write!(out, "{value}")?,
                    _ => serde_json::to_writer(&mut *out, &value.to_string())?,
                }
            }
            write!(out, "}}")?;
        }
        writeln!(out, "\n]")
    }
}
