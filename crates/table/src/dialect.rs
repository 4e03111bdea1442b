//! How a CSV file is spelt.

use crate::Decimal;
use std::str::FromStr;

/// The separator, decimal mark, byte-order mark and line ends of a CSV file. The default is commas,
/// points, no mark and line feeds. One for Excel is parsed from `point` or `comma`, its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub(crate) delimiter: u8,
    /// For numbers that are spelt afresh. `None` leaves the user's own cells as they were typed.
    pub(crate) decimal: Option<Decimal>,
    /// The encoding that the byte-order mark names, if there is one.
    pub(crate) marked_as: Option<&'static encoding_rs::Encoding>,
    pub(crate) has_carriage_returns: bool,
}

impl Default for Dialect {
    fn default() -> Self {
        Self { delimiter: b',', decimal: None, marked_as: None, has_carriage_returns: false }
    }
}

impl Dialect {
    /// What Excel opens correctly where this is the decimal mark.
    pub fn for_excel(decimal: Decimal) -> Self {
        let delimiter = if decimal == Decimal::Comma { b';' } else { b',' };
        Self {
            delimiter,
            decimal: Some(decimal),
            marked_as: Some(encoding_rs::UTF_8),
            has_carriage_returns: true,
        }
    }

    /// The character between cells.
    pub fn delimiter(self) -> char {
        self.delimiter.into()
    }
}

impl FromStr for Dialect {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self::for_excel)
    }
}
