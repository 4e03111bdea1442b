//! Where in a file the table is. Whatever is not set is worked out.

use std::ops::RangeInclusive;
use std::str::FromStr;

/// How to find the table in a file.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Layout {
    /// The workbook's sheet. By default, the one that holds the target.
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub sheet: Option<String>,
    /// The header's row, from 1. By default, the first that holds the target or the ID.
    #[arg(long, value_name = "ROW", help_heading = "Reading")]
    pub header_row: Option<usize>,
    /// Rows to leave out, as the spreadsheet numbers them: 2,57-60.
    #[arg(long, value_name = "ROWS", help_heading = "Reading")]
    pub skip_rows: Vec<RowSet>,
    /// What separates cells: a character, or comma, semicolon, tab or space.
    #[arg(long, value_name = "CHAR", help_heading = "Reading")]
    pub delimiter: Option<Delimiter>,
    /// The encoding of text with no byte-order mark, such as windows-1252. By default, utf-8.
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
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

/// Python's names that no web standard has, without their hyphens, and the labels that work.
const PYTHON_NAMES: &[(&str, &str)] = &[
    ("latin1", "here that is called latin1"),
    ("utf8sig", "here that is called utf-8"),
    ("cp932", "here that is called shift_jis"),
    ("cp936", "here that is called gbk"),
    ("cp949", "here that is called euc-kr"),
    ("cp950", "here that is called big5"),
    ("macroman", "here that is called macintosh"),
    ("utf16le", "here that is called utf-16le"),
    ("utf16be", "here that is called utf-16be"),
    ("utf8", "here that is called utf-8"),
    ("eucjp", "here that is called euc-jp"),
    ("euckr", "here that is called euc-kr"),
];

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = encoding_rs::Encoding::for_label_no_replacement(text.as_bytes());
        let plain = text.to_lowercase().replace(['-', '_'], "");
        let advice = PYTHON_NAMES.iter().find(|known| known.0 == plain).map(|known| known.1);
        found.map(Self).ok_or(
            advice.unwrap_or(
                "give a name such as utf-8, utf-16le, windows-1252, latin1 or shift_jis",
            ),
        )
    }
}
