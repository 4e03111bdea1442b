//! Splits text that has no quotation marks, several times faster than a full parser.
//!
//! **Invariant:** the records and their numbers are those that [`Records`](super::records::Records)
//! gives. Guarded by `lines_are_split_as_the_parser_splits_them`.

use super::builder::Record;

/// Bytes that are searched for delimiters at a time.
const STRETCH: usize = 256;

pub(super) struct Lines<'a> {
    text: &'a str,
    delimiter: u8,
    pub(super) bytes_read: usize,
    pub(super) last_number: usize,
    /// For each line of a batch in turn, the bounds of its cells.
    bounds: Vec<u32>,
}

pub(super) struct Line<'a> {
    text: &'a str,
    /// Where each cell starts, and where one more would.
    bounds: &'a [u32],
}

impl<'a> Lines<'a> {
    /// Goes on from where a parser has stopped.
    pub(super) fn new(text: &'a str, delimiter: u8, bytes_read: usize, last_number: usize) -> Self {
        Self { text, delimiter, bytes_read, last_number, bounds: Vec::new() }
    }

    /// The next `size` lines that are not empty, with their numbers.
    pub(super) fn batch(&mut self, size: usize) -> Vec<(usize, Line<'_>)> {
        let bytes = self.text.as_bytes();
        let mut lines = Vec::with_capacity(size);
        let mut found = [0; STRETCH];
        self.bounds.clear();
        while lines.len() < size && self.bytes_read < bytes.len() {
            let start = self.bytes_read;
            let length = memchr::memchr2(b'\n', b'\r', &bytes[start..]);
            let text = &self.text[start..length.map_or(bytes.len(), |length| start + length)];
            self.bytes_read += text.len() + 1;
            if text.is_empty() {
                self.last_number += usize::from(!bytes[..=start].ends_with(b"\r\n"));
                continue;
            }
            self.last_number += 1;
            let first = self.bounds.len();
            self.bounds.push(0);
            for (stretch, offset) in text.as_bytes().chunks(STRETCH).zip((1..).step_by(STRETCH)) {
                // Every byte is noted, and only a delimiter kept, since a branch would be mispredicted.
                let mut count = 0;
                for (&byte, next) in stretch.iter().zip(offset..) {
                    found[count % STRETCH] = next;
                    count += usize::from(byte == self.delimiter);
                }
                self.bounds.extend(&found[..count]);
            }
            self.bounds.push(text.len() as u32 + 1);
            lines.push((self.last_number, text, first..self.bounds.len()));
        }
        let line = |(number, text, own)| (number, Line { text, bounds: &self.bounds[own] });
        lines.into_iter().map(line).collect()
    }
}

impl Record for Line<'_> {
    fn cells(&self) -> usize {
        self.bounds.len() - 1
    }

    fn bytes(&self) -> usize {
        self.text.len()
    }

    #[inline(always)]
    fn cell(&self, position: usize) -> Option<&str> {
        let next = *self.bounds.get(position + 1)? as usize;
        self.text.get(self.bounds[position] as usize..next - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::records::Records;
    use proptest::prelude::*;

    fn cells(record: &impl Record) -> Vec<String> {
        (0..record.cells()).filter_map(|position| record.cell(position)).map(Into::into).collect()
    }

    proptest! {
        #[test]
        fn lines_are_split_as_the_parser_splits_them(
            text in "([aé,\r\n\u{feff}]{0,12}|[aé,]{200,600}|,{300}){0,4}",
            parsed_first in 1..4usize,
        ) {
            let mut records = Records::new(&text, b',');
            for _ in 0..parsed_first {
                records.advance();
            }
            let mut lines = Lines::new(&text, b',', records.bytes_read(), records.last_number());
            while let Some(number) = records.advance() {
                let [(own_number, line)] = &lines.batch(1)[..] else { panic!("a line is lost") };
                prop_assert_eq!((*own_number, cells(line)), (number, cells(&records.record)));
            }
            prop_assert!(lines.batch(1).is_empty());
            prop_assert_eq!(lines.last_number, records.last_number());
        }
    }
}
