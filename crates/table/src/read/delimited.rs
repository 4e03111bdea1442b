//! CSV and TSV.

use super::builder::Builder;
use super::header::{self, HEAD_ROWS, HeadRow};
use crate::write::unguarded;
use crate::{Error, Layout, Sheet, limits};
use csv::StringRecord;

/// Enough to be worth another thread, and few enough to stay in cache.
const BATCH_CELLS: usize = 1 << 15;

pub(super) fn read(
    file: &str,
    bytes: &[u8],
    layout: &Layout,
    keys: &[&str],
) -> Result<Sheet, Error> {
    let (text, encoding, malformed) =
        layout.encoding.map_or(encoding_rs::UTF_8, |encoding| encoding.0).decode(bytes);
    let (fault, has_quotes) =
        rayon::join(|| text.find(if malformed { '\u{fffd}' } else { '\0' }), || text.contains('"'));
    if let Some(at) = fault {
        let (line, name) = (text[..at].matches('\n').count() + 1, encoding.name());
        let problem = format!(
            "line {line} is not {name} text; save the table as \"CSV UTF-8\", or name its encoding, such as --encoding windows-1252"
        );
        return Err(Error::new(file, problem));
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
    let mut builder = Builder::new(file, header.number, &header.cells, layout)?.delimited();
    let mut records = Records { has_quotes, ..Records::new(text, delimiter) };
    let size = BATCH_CELLS.div_ceil(header.cells.len().max(1));
    let (mut ready, mut next) = (Vec::new(), Vec::new());
    let mut ready_end = 0;
    // One thread splits the next batch into cells while another adds the last to the columns.
    for batch in 0.. {
        let (added, split) =
            rayon::join(|| builder.push_records(&ready), || records.fill(file, &mut next, size));
        added.and(split)?;
        if next.is_empty() {
            break;
        }
        if batch == 1 {
            builder.expect_the_rest(ready_end as f64 / text.len() as f64);
        }
        ready_end = records.reader.position().byte();
        std::mem::swap(&mut ready, &mut next);
    }
    Ok(Sheet { comma_separated: delimiter == b',', ..builder.finish()? })
}

/// The one under which a header holds a key, and the most rows are as wide as it.
fn best_delimiter(text: &str, layout: &Layout, keys: &[&str]) -> u8 {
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
            cells: records
                .record
                .iter()
                .take(limits::COLUMNS + 1)
                .map(|cell| unguarded(cell).into())
                .collect(),
        })
    });
    rows.filter(|row| row.filled() > 0).take(HEAD_ROWS).collect()
}

/// Records with a spreadsheet's row numbers: an empty line counts, a line break in a cell does not.
struct Records<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    has_quotes: bool,
    record: StringRecord,
    start: usize,
    number: usize,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        Self { text, reader, has_quotes: true, record: StringRecord::new(), start: 0, number: 0 }
    }

    fn advance(&mut self) -> Option<usize> {
        let bytes = self.text.as_bytes();
        self.start = self.reader.position().byte() as usize;
        let breaks = (self.start..bytes.len()).take_while(|&at| b"\r\n".contains(&bytes[at]));
        self.number += 1 + breaks.filter(|&at| !bytes[..=at].ends_with(b"\r\n")).count();
        // The text is in memory and valid, and any width is allowed, so reading cannot fail.
        self.reader.read_record(&mut self.record).ok()?.then_some(self.number)
    }

    /// Replaces `batch` by the next `size` records and their numbers, reusing its buffers.
    fn fill(
        &mut self,
        file: &str,
        batch: &mut Vec<(usize, StringRecord)>,
        size: usize,
    ) -> Result<(), Error> {
        batch.resize_with(size, Default::default);
        for place in 0..size {
            let Some(number) = self.advance() else {
                batch.truncate(place);
                break;
            };
            if self.has_quotes && self.has_runaway_quote() {
                return Err(Error::new(
                    format!("{file}, row {number}"),
                    "a quotation mark opens a cell and none closes it; remove it, or write it as \"\" inside quotes",
                ));
            }
            batch[place].0 = number;
            std::mem::swap(&mut batch[place].1, &mut self.record);
        }
        Ok(())
    }

    /// The parser lets a stray quote swallow the rows after it, as one cell.
    fn has_runaway_quote(&self) -> bool {
        let raw = || &self.text[self.start..self.reader.position().byte() as usize];
        let has_break = |text: &str| {
            text.bytes().fold(false, |found, byte| found | (byte == b'\n') | (byte == b'\r'))
        };
        let is_runaway = |cell: &str| {
            has_break(cell) && !raw().contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        has_break(self.record.as_slice()) && self.record.iter().any(is_runaway)
    }
}
