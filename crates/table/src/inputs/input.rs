//! One input column.

use crate::error::{listed, quoted};
use crate::values::levels::Levels;
use crate::values::{Kind, Numbers, Reader};
use crate::{Blank, Decimal, Error, Value, limits};

/// Up to this share of gaps, the median stands in without being asked for.
const FEW_GAPS: f64 = 0.05;
const REMEDY: &str = "correct the cell, name the column with --categorical or --ignore";

/// One input column, as a number for each row.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    /// Its position in the sheet.
    pub(crate) column: usize,
    values: Vec<f64>,
    encoding: Encoding,
    pub(super) note: Option<String>,
}

#[derive(Clone, Debug)]
enum Encoding {
    /// Dates have no decimal mark.
    Number {
        unit: String,
        mark: Option<Decimal>,
    },
    Levels(Vec<String>),
}

impl Input {
    pub(super) fn numeric(reader: &Reader<'_>, column: usize, kind: Kind) -> Result<Self, Error> {
        Self::filled(reader, column, kind, None)
    }

    /// Gaps get the median of `like`, or of the column itself.
    fn filled(
        reader: &Reader<'_>,
        column: usize,
        kind: Kind,
        like: Option<&[f64]>,
    ) -> Result<Self, Error> {
        let Numbers { mut values, unit, mark } = if kind == Kind::Dates {
            reader.dates(column, REMEDY)?
        } else {
            reader.numbers(column, &[], REMEDY)?
        };
        let (sheet, name) = (reader.sheet, reader.sheet.columns[column].name());
        let mut note = None;
        if let Some(first) = values.iter().position(|value| value.is_nan()) {
            let known = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
            let gaps = values.len() - known.len();
            let count = format!(
                "{gaps} of {} cells, from row {} on",
                values.len(),
                sheet.row_number(first)
            );
            let (filling, word) = match reader.spelling.blank {
                None if gaps as f64 > FEW_GAPS * values.len() as f64 => {
                    return Err(sheet.column_error(column, format!("there is no value in {count}; say what that means with --blank zero or --blank median, or pass --ignore {}", quoted(name))));
                }
                Some(Blank::Zero) if kind != Kind::Dates => (0.0, "0"),
                _ => (
                    fewlabel_stats::quantile(like.unwrap_or(&known), 0.5).unwrap_or(0.0),
                    "the median",
                ),
            };
            values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = filling);
            note = Some(format!("In {}, {word} stands in for the gaps in {count}.", quoted(name)));
        }
        Ok(Self {
            name: name.into(),
            column,
            values,
            encoding: Encoding::Number { unit, mark },
            note,
        })
    }

    pub(super) fn categorical(reader: &Reader<'_>, column: usize) -> Result<Self, Error> {
        let Levels { keys, codes, note, .. } = levels(reader, column)?;
        let name = reader.sheet.columns[column].name().into();
        Ok(Self {
            name,
            column,
            values: codes.into_iter().map(f64::from).collect(),
            encoding: Encoding::Levels(keys),
            note,
        })
    }

    /// Reads a column of another sheet in this input's encoding.
    pub(super) fn read_alike(&self, reader: &Reader<'_>, column: usize) -> Result<Self, Error> {
        match &self.encoding {
            Encoding::Number { unit, mark } => {
                let other = Self::filled(
                    reader,
                    column,
                    if mark.is_some() { Kind::Numbers } else { Kind::Dates },
                    Some(&self.values),
                )?;
                // A bare 0.4 could be 40% or 0.4%, and bare numbers need not be in the new unit.
                let clash = |own: &str| own != unit && (!own.is_empty() || unit == "%");
                match &other.encoding {
                    Encoding::Number { unit: own, .. } if clash(own) => {
                        Err(reader.sheet.column_error(
                            column,
                            format!(
                                "its numbers have {} here and {} in the first table; write both alike",
                                described(own),
                                described(unit)
                            ),
                        ))
                    }
                    _ => Ok(other),
                }
            }
            Encoding::Levels(known) => {
                let own = levels(reader, column)?;
                let places =
                    Vec::from_iter(own.keys.iter().map(|key| {
                        known.binary_search(key).map_or(f64::NAN, |place| place as f64)
                    }));
                let unseen = Vec::from_iter(
                    own.names
                        .iter()
                        .zip(&places)
                        .filter(|(_, place)| place.is_nan())
                        .map(|(name, _)| quoted(name)),
                );
                let note = (!unseen.is_empty()).then(|| format!("In {}, the first table has no level {}; trust those rows' predictions less.", quoted(&self.name), listed(unseen)));
                let values = own.codes.iter().map(|&code| places[code as usize]).collect();
                Ok(Self {
                    name: self.name.clone(),
                    column,
                    values,
                    encoding: self.encoding.clone(),
                    note,
                })
            }
        }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each row's number, or the position of its level among the sorted levels: NaN for a level
    /// that the first sheet lacks.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Whether the values are levels.
    pub fn is_categorical(&self) -> bool {
        matches!(self.encoding, Encoding::Levels(_))
    }

    /// The number of columns that it takes in the matrix.
    pub fn width(&self) -> usize {
        if let Encoding::Levels(levels) = &self.encoding { levels.len() } else { 1 }
    }

    pub(crate) fn mark(&self) -> Option<Decimal> {
        if let Encoding::Number { mark, .. } = self.encoding { mark } else { None }
    }

    pub(super) fn describe(&self) -> String {
        match &self.encoding {
            Encoding::Levels(levels) => format!("{} ({} levels)", self.name, levels.len()),
            Encoding::Number { mark: None, .. } => format!("{} (dates or times)", self.name),
            Encoding::Number { unit, .. } if !unit.is_empty() => {
                format!("{} (in {unit})", self.name)
            }
            Encoding::Number { .. } => self.name.clone(),
        }
    }
}

fn described(unit: &str) -> String {
    if unit.is_empty() { "no unit".into() } else { format!("the unit {}", quoted(unit)) }
}

fn levels(reader: &Reader<'_>, column: usize) -> Result<Levels, Error> {
    let too_many = || {
        reader.sheet.column_error(column, format!("this is past the limit of {} levels; group them, or leave the column out with --ignore", limits::LEVELS))
    };
    Levels::read(
        reader.sheet,
        column,
        reader.spelling.keep_case,
        limits::LEVELS,
        |value: Value<'_>| value.is_gap(),
    )?
    .ok_or_else(too_many)
}
