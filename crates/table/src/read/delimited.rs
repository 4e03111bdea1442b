//! CSV and TSV.

use super::body;
use super::builder::Builder;
use super::header::{self, HEAD_ROWS, HeadRow};
use super::records::Records;
use crate::write::unguarded;
use crate::{Dialect, Error, Layout, Remedy, Sheet, limits};

/// Enough to tell the delimiter. The first rows of a wide table can be far longer.
const GLANCED_BYTES: usize = 1 << 20;

pub(super) fn read(
    file: &str,
    bytes: &[u8],
    layout: &Layout,
    keys: &[&str],
) -> Result<Sheet, Error> {
    let (text, encoding, malformed) =
        layout.encoding.map_or(encoding_rs::UTF_8, |encoding| encoding.0).decode(bytes);
    if text.len() as u64 > limits::FILE_BYTES {
        return Err(Error::past_limit(file, limits::FILE_BYTES, "bytes"));
    }
    let fault = if malformed { text.find('\u{fffd}') } else { memchr::memchr(0, text.as_bytes()) };
    if let Some(at) = fault {
        let (line, name) = (text[..at].matches('\n').count() + 1, encoding.name());
        return Err(Error::unreadable(file, format!("line {line} is not {name} text"))
            .advise("save the table as \"CSV UTF-8\"")
            .remedy(Remedy::set("name its encoding, for example", "encoding", "windows-1252")));
    }
    // Excel takes a first line such as `sep=;` as an instruction, and does not show it.
    let (stated, text) = match text.as_bytes() {
        [b's', b'e', b'p', b'=', delimiter, b'\r', b'\n', ..] => (Some(*delimiter), &text[7..]),
        [b's', b'e', b'p', b'=', delimiter, b'\n', ..] => (Some(*delimiter), &text[6..]),
        _ => (None, &text[..]),
    };
    let delimiter = layout
        .delimiter
        .map(|delimiter| delimiter.0)
        .or(stated)
        .unwrap_or_else(|| best_delimiter(text, layout, keys));
    let head = head(text, delimiter);
    let header = header::find(file, &head, layout, keys)?;
    let names = Vec::from_iter(header.cells.iter().map(String::from));
    let empty = Builder::new(file, header.number, &names, layout)?.delimited();
    let builder = body::read(empty, text, delimiter)?;
    let marked_as = encoding_rs::Encoding::for_bom(bytes).map(|found| found.0);
    let has_carriage_returns =
        text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    Ok(Sheet {
        dialect: Some(Dialect { delimiter, decimal: None, marked_as, has_carriage_returns }),
        ..builder.finish()?
    })
}

/// The one under which a header holds a key, and the most rows are as wide as it.
fn best_delimiter(text: &str, layout: &Layout, keys: &[&str]) -> u8 {
    let text = &text[..text.floor_char_boundary(GLANCED_BYTES)];
    let merit = |&delimiter: &u8| {
        let head = head(text, delimiter);
        let header = header::find("", &head, layout, keys).ok()?;
        let width = header.cells.len();
        Some((
            width > 1,
            header.holds(keys),
            head.iter().filter(|row| row.cells.len() == width).count(),
            width,
        ))
    };
    // Of equals, the last wins.
    b"|\t;,".iter().copied().max_by_key(merit).unwrap_or(b',')
}

fn head(text: &str, delimiter: u8) -> Vec<HeadRow> {
    let mut records = Records::new(text, delimiter);
    let rows = std::iter::from_fn(|| {
        let number = records.advance()?;
        Some(HeadRow {
            number,
            cells: records.record.iter().take(limits::COLUMNS + 1).map(unguarded).collect(),
        })
    });
    rows.filter(|row| row.filled() > 0).take(HEAD_ROWS).collect()
}
