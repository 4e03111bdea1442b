//! Where in a file the table is. Whatever is not set is worked out.

use std::ops::RangeInclusive;
use std::str::FromStr;

/// How to find the table in a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Layout {
    /// The name of the workbook's sheet.
    pub sheet: Option<String>,
    /// The number of the header's row, from 1.
    pub header_row: Option<usize>,
    /// Rows to leave out.
    pub skip_rows: Vec<RowSet>,
    /// What separates the cells of a text file.
    pub delimiter: Option<Delimiter>,
    /// The encoding of a text file without a byte-order mark. The default is UTF-8.
    pub encoding: Option<Encoding>,
}

/// Row numbers, parsed from text such as `2,57-60`.
#[derive(Clone, Debug)]
pub struct RowSet(Vec<RangeInclusive<usize>>);

impl Layout {
    pub(super) fn skips(&self, number: usize) -> bool {
        self.skip_rows.iter().flat_map(|set| &set.0).any(|range| range.contains(&number))
    }
}

impl FromStr for RowSet {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |part: &str| {
            let (first, last) =
                part.split_once("..").or(part.split_once('-')).unwrap_or((part, part));
            Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
                .filter(|range| !range.is_empty() && *range.start() > 0)
        };
        text.split(',')
            .map(range)
            .collect::<Option<_>>()
            .map(Self)
            .ok_or("give row numbers as the spreadsheet shows them, such as 2,57-60")
    }
}

/// One ASCII character, parsed from itself or from `comma`, `semicolon`, `tab` or `space`.
#[derive(Clone, Copy, Debug)]
pub struct Delimiter(pub(super) u8);

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(match text.to_lowercase().as_bytes() {
            b"comma" => b',',
            b"semicolon" => b';',
            b"tab" | b"\\t" => b'\t',
            b"space" => b' ',
            &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => byte,
            _ => return Err("give one character, or comma, semicolon, tab or space"),
        }))
    }
}

/// A text encoding, parsed from its name.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = encoding_rs::Encoding::for_label_no_replacement(text.as_bytes());
        found
            .map(Self)
            .ok_or("give a name such as utf-8, utf-16le, windows-1252, latin1 or shift_jis")
    }
}
