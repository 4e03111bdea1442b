//! Options of the form `COL=…`.

use crate::table::{Value, folded, parse_number, quoted};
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

/// What a column must be. Parsed from `COL=LO..HI` or `COL=CLASS`.
#[derive(Clone, Debug, PartialEq)]
pub struct Requirement(pub(crate) Required);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Required {
    Range(ColumnRange),
    Class { column: String, class: String },
}

impl FromStr for Requirement {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(Self(match split(text) {
            Some((column, class))
                if !class.is_empty() && !class.contains("..") && !class.starts_with(['<', '>']) =>
            {
                Required::Class { column, class: class.into() }
            }
            _ => Required::Range(text.parse()?),
        }))
    }
}

/// All the classes of one column. Parsed from `COL=A,B,C`.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnClasses {
    pub(crate) column: String,
    pub(crate) names: Vec<String>,
}

impl FromStr for ColumnClasses {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form = "write COL=A,B,C with 2 to 1,000 classes, such as result=pass,fail";
        // A class such as >=5 holds the sign itself.
        let (column, list) = text.split_once('=').ok_or(form)?;
        let names = Vec::from_iter(
            list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from),
        );
        if column.trim().is_empty() || !(2..=1000).contains(&names.len()) {
            return Err(form.into());
        }
        match (1..names.len()).find(|&class| names[..class].contains(&names[class])) {
            Some(class) => Err(format!("{} is listed twice", quoted(&names[class]))),
            None => Ok(Self { column: column.trim().into(), names }),
        }
    }
}

impl ColumnClasses {
    pub(crate) fn is_of(&self, column: &str) -> bool {
        folded(&self.column) == folded(column)
    }
}
