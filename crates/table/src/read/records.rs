//! Splits text into records and cells.

use super::builder::Record;
use crate::{Error, NoteKind, Place};
use csv::StringRecord;

/// Records with a spreadsheet's row numbers: an empty line counts, a line break in a cell does not.
pub(super) struct Records<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    /// The record that [`advance`](Self::advance) has reached.
    pub(super) record: StringRecord,
    start: usize,
    number: usize,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        Self { text, reader, record: StringRecord::new(), start: 0, number: 0 }
    }

    /// Numbers the rows as if `rows` others came before them.
    pub(super) fn after(self, rows: usize) -> Self {
        Self { number: rows, ..self }
    }

    /// The number of the last row so far, which may be an empty one at the end.
    pub(super) fn last_number(&self) -> usize {
        self.number
    }

    pub(super) fn bytes_read(&self) -> usize {
        self.reader.position().byte() as usize
    }

    /// Goes to the next record, and returns its number.
    pub(super) fn advance(&mut self) -> Option<usize> {
        let bytes = self.text.as_bytes();
        self.start = self.bytes_read();
        let breaks = (self.start..bytes.len()).take_while(|&at| b"\r\n".contains(&bytes[at]));
        self.number += breaks.filter(|&at| !bytes[..=at].ends_with(b"\r\n")).count();
        // The text is in memory and valid, and any width is allowed, so reading cannot fail.
        self.reader.read_record(&mut self.record).ok()?.then(|| {
            self.number += 1;
            self.number
        })
    }

    /// Replaces `batch` by the next `size` records and their numbers, reusing its buffers.
    pub(super) fn fill(
        &mut self,
        file: &str,
        batch: &mut Vec<(usize, StringRecord)>,
        size: usize,
    ) -> Result<(), Error> {
        batch.resize_with(size, Default::default);
        for position in 0..size {
            let Some(number) = self.advance() else {
                batch.truncate(position);
                break;
            };
            if self.has_runaway_quote() {
                let problem = "a quotation mark opens a cell and none closes it";
                return Err(Error::at(
                    Place::file(file).row(number),
                    NoteKind::Unreadable,
                    problem,
                )
                .advise("remove it")
                .advise("write it as \"\" inside quotes"));
            }
            batch[position].0 = number;
            std::mem::swap(&mut batch[position].1, &mut self.record);
        }
        Ok(())
    }

    /// The parser lets a stray quote swallow the rows after it, as one cell.
    fn has_runaway_quote(&self) -> bool {
        let has_break = |text: &str| memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some();
        if !has_break(self.record.as_slice()) {
            return false;
        }
        let raw = &self.text[self.start..self.bytes_read()];
        let raw = raw.strip_suffix(['\r', '\n']).unwrap_or(raw);
        let quoted = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
        // Only the last cell can be left open, and an equal cell before it must not vouch for it.
        let last = self.record.iter().next_back().filter(|cell| has_break(cell));
        last.is_some_and(|cell| !raw.ends_with(&quoted(cell)))
            || self.record.iter().any(|cell| has_break(cell) && !raw.contains(&quoted(cell)))
    }
}

impl Record for StringRecord {
    fn cells(&self) -> usize {
        self.len()
    }

    fn bytes(&self) -> usize {
        self.as_slice().len()
    }

    #[inline(always)]
    fn cell(&self, position: usize) -> Option<&str> {
        self.get(position)
    }
}
