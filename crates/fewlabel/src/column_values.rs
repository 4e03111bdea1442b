//! Options of the form `COL=…`.

use crate::table::{Value, parse_number};
use fewlabel_engine::Bounds;
use std::fmt;
use std::str::FromStr;

/// A range of one column's values. Parsed from `COL=LO..HI`, where either end may be left out.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnRange {
    pub(crate) column: String,
    pub(crate) bounds: Bounds,
}

/// The column and the value. A column's name may hold `=` itself.
pub(crate) fn split(text: &str) -> Option<(String, &str)> {
    let (column, value) = text.rsplit_once('=')?;
    let is_comparison = column.ends_with(['<', '>']);
    (!column.trim().is_empty() && !is_comparison).then(|| (column.trim().into(), value.trim()))
}

impl FromStr for ColumnRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form =
            || "write COL=LO..HI, such as yield=0..100; either end may be left out".to_owned();
        let (column, range) = split(text).ok_or_else(form)?;
        let (low, high) =
            range.split_once("..").filter(|_| !range.contains("...")).ok_or_else(form)?;
        let end = |text: &str, open: f64| {
            if text.trim().is_empty() { Ok(open) } else { parse_number(text).ok_or_else(form) }
        };
        let bounds = Bounds::new(end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?);
        let bounds = bounds.ok_or_else(|| {
            format!(
                "the range is reversed or empty: {low} is not below {high}; put the lower end first"
            )
        })?;
        Ok(Self { column, bounds })
    }
}

impl fmt::Display for ColumnRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end =
            |end: f64| if end.is_finite() { Value::Number(end).to_string() } else { String::new() };
        write!(f, "{}={}..{}", self.column, end(self.bounds.low()), end(self.bounds.high()))
    }
}

/// A value of one column. Parsed from `COL=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnValue {
    pub(crate) column: String,
    pub(crate) value: f64,
}

impl FromStr for ColumnValue {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = split(text)
            .and_then(|(column, value)| Some(Self { column, value: parse_number(value)? }));
        parsed.ok_or("write COL=VALUE, such as gloss=85")
    }
}
