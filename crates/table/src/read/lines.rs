//! Splits text that has no quotation marks, several times faster than a full parser.
//!
//! **Invariant:** the records and their numbers are those that [`Records`](super::records::Records)
//! gives. Guarded by `lines_are_split_as_the_parser_splits_them`.

use super::builder::Record;

/// Bytes that are searched for delimiters at a time.
const STRETCH: usize = u64::BITS as usize;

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
            for offset in (0..text.len()).step_by(STRETCH) {
                let beyond_the_line = (offset + STRETCH).saturating_sub(text.len());
                let mut bits = positions_of(self.delimiter, &bytes[start + offset..]);
                bits &= u64::MAX >> beyond_the_line;
                self.bounds.extend((0..bits.count_ones()).map(|_| {
                    let lowest = bits.trailing_zeros();
                    bits &= bits - 1;
                    offset as u32 + lowest + 1
                }));
            }
            self.bounds.push(text.len() as u32 + 1);
            lines.push((self.last_number, text, first..self.bounds.len()));
        }
        let line = |(number, text, own)| (number, Line { text, bounds: &self.bounds[own] });
        lines.into_iter().map(line).collect()
    }
}

/// A bit for each of the first bytes that is `wanted`. A branch on each would be mispredicted.
#[inline(always)]
fn positions_of(wanted: u8, bytes: &[u8]) -> u64 {
    /// Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; STRETCH] = match bytes.first_chunk() {
        Some(stretch) => stretch.map(|byte| (byte == wanted).into()),
        None => std::array::from_fn(|at| (bytes.get(at) == Some(&wanted)).into()),
    };
    let eights = flags.as_chunks().0.iter().rev();
    eights.fold(0, |bits, &eight| bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56)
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
