//! From the text of cells to numbers, dates and levels.

pub(crate) mod date;
pub(crate) mod levels;
pub(crate) mod number;
mod reader;

pub use date::DateFormat;
pub use number::Decimal;
pub(crate) use reader::{Kind, Numbers, Reader};
use std::str::FromStr;

pub(crate) const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];

/// How cells are written. Whatever is not set is worked out, or is an error if it cannot be.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Spelling {
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// The order of day, month and year.
    pub date_format: Option<DateFormat>,
    /// What a gap in a numeric input stands for.
    pub blank: Option<Blank>,
    /// Whether `Aa` and `AA` are different levels.
    pub keep_case: bool,
}

/// What a gap in a numeric input stands for. Parsed from `zero` or `median`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blank {
    /// None of this ingredient.
    Zero,
    /// An unknown value, for which the column's median stands in.
    Median,
}

impl FromStr for Blank {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "zero" | "0" => Ok(Self::Zero),
            "median" => Ok(Self::Median),
            _ => Err("choose zero or median"),
        }
    }
}
