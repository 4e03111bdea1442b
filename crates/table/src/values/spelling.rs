//! What the user says about how cells are written.

use super::date::DateFormat;
use super::number::Decimal;
use std::str::FromStr;

/// How cells are written. Whatever is not set is worked out, or is an error if it cannot be.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Spelling {
    /// The decimal mark: point or comma.
    #[arg(long, value_name = "MARK", help_heading = "Reading")]
    pub decimal: Option<Decimal>,
    /// The order in dates: dmy, mdy or ymd, or a pattern such as %d/%m/%Y.
    #[arg(long, value_name = "ORDER", help_heading = "Reading")]
    pub date_format: Option<DateFormat>,
    /// What an empty numeric input stands for: zero or median.
    #[arg(long, value_name = "VALUE", help_heading = "Reading")]
    pub blank: Option<Blank>,
    /// Levels that differ only in letter case are different.
    #[arg(long, help_heading = "Reading")]
    pub keep_case: bool,
    /// A word that, like "failed", marks a run that gave no result; may be repeated.
    #[arg(long, value_name = "WORD", allow_hyphen_values = true, help_heading = "Results")]
    pub failed: Vec<String>,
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
