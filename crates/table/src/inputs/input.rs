//! One input column.

use crate::text::{listed, quoted};
use crate::values::chemistry::are_different_substances;
use crate::values::levels::{Levels, key};
use crate::values::{Kind, Numbers, Reader};
use crate::{Blank, Decimal, Error, Note, NoteKind, Remedy, Sheet, Value, limits};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Up to this share of gaps, the median stands in without being asked for.
const FEW_GAPS: f64 = 0.05;

/// One input column, as a number for each row.
#[derive(Clone, Debug)]
pub struct Input {
    name: String,
    /// Its position in the sheet.
    pub(crate) column: usize,
    pub(super) values: Arc<Vec<f64>>,
    encoding: Encoding,
    /// Each level as it is most often spelt.
    level_names: Vec<String>,
    /// Whether the matrix holds the logarithms of the values.
    pub(super) is_log: bool,
    pub(super) channel: Option<Channel>,
    pub(super) notes: Vec<Note>,
}

/// An input's part in a spectrum or an embedding.
#[derive(Clone, Copy, Debug)]
pub(super) struct Channel {
    pub(super) is_embedding: bool,
    /// Among the spectra; of an embedding, its column.
    pub(super) spectrum: usize,
    pub(super) position: usize,
}

#[derive(Clone, Debug)]
enum Encoding {
    /// Dates have no decimal mark.
    Number {
        unit: String,
        mark: Option<Decimal>,
    },
    Levels(Vec<String>),
    /// One position of the lists in a column.
    Element {
        column: String,
        element: usize,
        length: usize,
    },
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
        let sheet = reader.sheet;
        let name = sheet.columns[column].name();
        let remedies = [
            Remedy::by_hand("correct the cell"),
            Remedy::set("read the column as categories", "categorical", name),
            Remedy::ignore(name),
        ];
        let Numbers { mut values, unit, mark } = if kind == Kind::Dates {
            reader.dates(column, &remedies)?
        } else {
            reader.numbers(column, &remedies)?
        };

        let mut notes = Vec::new();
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
                    return Err(Error::at(
                        sheet.column_place(column),
                        NoteKind::Ambiguous,
                        format!("there is no value in {count}"),
                    )
                    .remedy(Remedy::set("count a gap as 0", "blank", "zero"))
                    .remedy(Remedy::set("fill it in", "blank", "median"))
                    .remedy(Remedy::ignore(name)));
                }
                Some(Blank::Zero) if kind != Kind::Dates => (0.0, "0"),
                _ => (median(like.map_or(known, <[f64]>::to_vec)), "the median"),
            };
            values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = filling);
            let text = format!("In {}, {word} stands in for the gaps in {count}.", quoted(name));
            notes.push(Note::new(NoteKind::Assumption, text).at(sheet.column_place(column)));
        }
        Ok(Self {
            name: name.into(),
            column,
            values: values.into(),
            encoding: Encoding::Number { unit, mark },
            level_names: Vec::new(),
            is_log: false,
            channel: None,
            notes,
        })
    }

    pub(super) fn categorical(reader: &Reader<'_>, column: usize) -> Result<Self, Error> {
        let Levels { keys, names, codes, note } = levels(reader, column)?;
        let name = reader.sheet.columns[column].name().into();
        Ok(Self {
            name,
            column,
            values: Arc::new(codes.into_iter().map(f64::from).collect()),
            encoding: Encoding::Levels(keys),
            is_log: false,
            channel: None,
            level_names: names,
            notes: note.into_iter().collect(),
        })
    }

    pub(super) fn of_list(sheet: &Sheet, column: usize, element: usize) -> Self {
        let cells = &sheet.columns[column];
        Self {
            name: format!("{}[{}]", cells.name(), element + 1),
            column,
            values: cells.origin.elements[element].clone(),
            encoding: Encoding::Element {
                column: cells.name().into(),
                element,
                length: cells.origin.elements.len(),
            },
            level_names: Vec::new(),
            is_log: false,
            channel: None,
            notes: Vec::new(),
        }
    }

    pub(super) fn on_log_scale(self, sheet: &Sheet) -> Result<Self, Error> {
        match self.values.iter().position(|&value| value <= 0.0) {
            Some(row) => Err(sheet
                .at_cell(row, self.column, NoteKind::Conflict, "has no logarithm")
                .advise("correct it")
                .advise("take the log scale off its range")),
            None => Ok(Self { is_log: true, ..self }),
        }
    }

    /// Adds those of `names` that are no levels yet, and keeps the levels sorted.
    pub(super) fn add_levels(&mut self, names: &[String]) {
        let Encoding::Levels(keys) = &self.encoding else { return };
        let mut levels = Vec::from_iter(keys.iter().cloned().zip(self.level_names.iter().cloned()));
        levels.extend(
            names
                .iter()
                .filter(|name| self.level(name).is_none())
                .map(|name| (key(name, false), name.clone())),
        );
        levels.sort();
        let code =
            |old: &String| levels.iter().position(|level| level.1 == *old).unwrap_or(0) as f64;
        let codes = Vec::from_iter(self.level_names.iter().map(code));
        Arc::make_mut(&mut self.values)
            .iter_mut()
            .for_each(|value| *value = codes[*value as usize]);
        let keys;
        (keys, self.level_names) = levels.into_iter().unzip();
        self.encoding = Encoding::Levels(keys);
    }

    /// The position of the level that `name` spells.
    pub fn level(&self, name: &str) -> Option<usize> {
        let Encoding::Levels(keys) = &self.encoding else { return None };
        self.level_like(keys, &key(name.trim(), false), name.trim())
    }

    /// A value as the matrix holds it.
    pub fn encode(&self, value: f64) -> f64 {
        if self.is_log { value.ln() } else { value }
    }

    /// The value that a number of the matrix stands for.
    pub fn decode(&self, number: f64) -> f64 {
        if self.is_log { number.exp() } else { number }
    }

    /// The name of the column that it comes from.
    pub fn column_name(&self) -> &str {
        if let Encoding::Element { column, .. } = &self.encoding { column } else { &self.name }
    }

    /// The position among these levels of one that another sheet has.
    fn level_like(&self, keys: &[String], key: &str, name: &str) -> Option<usize> {
        let plain = |key: &str| key.split('\0').next().map(String::from);
        let alike = || {
            (0..keys.len()).filter(|&level| {
                plain(&keys[level]) == plain(key)
                    && !are_different_substances(&self.level_names[level], name)
            })
        };
        // One sheet's only mark for "none" is another's.
        let marks = Vec::from_iter((0..keys.len()).filter(|&level| {
            Value::Text(&self.level_names[level]).is_gap() && self.level_names[level] != "Na"
        }));
        let only_mark = marks
            .first()
            .copied()
            .filter(|_| marks.len() == 1 && Value::Text(name).is_gap() && name != "Na");
        self.level_names.iter().position(|own| own == name).or_else(|| alike().next()).or(only_mark)
    }

    /// Reads a column of another sheet in this input's encoding.
    pub(super) fn read_alike(&self, reader: &Reader<'_>, column: usize) -> Result<Self, Error> {
        let origin = &reader.sheet.columns[column].origin;
        origin.fault.clone().map_or(Ok(()), Err)?;
        match &self.encoding {
            &Encoding::Element { element, length, .. } if origin.elements.len() == length => {
                Ok(Self::of_list(reader.sheet, column, element))
            }
            Encoding::Element { length, .. } => {
                let problem = format!("the first table has a list of {length} numbers in each row");
                Err(Error::at(reader.sheet.column_place(column), NoteKind::Conflict, problem)
                    .advise("give the same here"))
            }
            Encoding::Number { unit, mark } => {
                let other = Self::filled(
                    reader,
                    column,
                    if mark.is_some() { Kind::Numbers } else { Kind::Dates },
                    Some(&self.values[..]),
                )?;
                // A bare 0.4 could be 40% or 0.4%, and bare numbers need not be in the new unit.
                let clash = |own: &str| own != unit && (!own.is_empty() || unit == "%");
                match &other.encoding {
                    Encoding::Number { unit: own, .. } if clash(own) => {
                        let problem = format!(
                            "its numbers have {} here and {} in the first table",
                            described(own),
                            described(unit)
                        );
                        Err(Error::at(
                            reader.sheet.column_place(column),
                            NoteKind::Conflict,
                            problem,
                        )
                        .advise("write both alike"))
                    }
                    _ if self.is_log => other.on_log_scale(reader.sheet),
                    _ => Ok(other),
                }
            }
            Encoding::Levels(known) => {
                let own = levels(reader, column)?;
                let codes = Vec::from_iter(own.keys.iter().zip(&own.names).map(|(key, name)| {
                    self.level_like(known, key, name).map_or(f64::NAN, |code| code as f64)
                }));
                let unseen = Vec::from_iter(
                    own.names
                        .iter()
                        .zip(&codes)
                        .filter(|(_, code)| code.is_nan())
                        .map(|(name, _)| quoted(name)),
                );
                let note = (!unseen.is_empty()).then(|| {
                    format!(
                        "In {}, the first table has no level {}; trust those rows' predictions \
                         less.",
                        quoted(&self.name),
                        listed(unseen)
                    )
                });
                let values = Arc::new(own.codes.iter().map(|&code| codes[code as usize]).collect());
                Ok(Self {
                    name: self.name.clone(),
                    column,
                    values,
                    encoding: self.encoding.clone(),
                    is_log: false,
                    channel: None,
                    level_names: self.level_names.clone(),
                    notes: Vec::from_iter(note.map(|text| {
                        Note::new(NoteKind::Caution, text).at(reader.sheet.column_place(column))
                    })),
                })
            }
        }
    }

    /// The input as a table of only these `rows` would give it, without the levels that they lack.
    pub(super) fn select(&self, rows: &[usize]) -> Self {
        let mut values = Vec::from_iter(rows.iter().map(|&row| self.values[row]));
        let mut encoding = self.encoding.clone();
        let mut level_names = Vec::new();
        if let Encoding::Levels(levels) = &mut encoding {
            let kept =
                Vec::from_iter(BTreeSet::from_iter(values.iter().map(|&code| code as usize)));
            level_names.extend(kept.iter().map(|&code| self.level_names[code].clone()));
            *levels = kept.iter().map(|&code| levels[code].clone()).collect();
            values.iter_mut().for_each(|code| {
                *code = kept.partition_point(|&other| other < *code as usize) as f64
            });
        }
        Self {
            name: self.name.clone(),
            column: self.column,
            values: values.into(),
            encoding,
            level_names,
            is_log: self.is_log,
            channel: self.channel,
            notes: Vec::new(),
        }
    }

    pub(super) fn select_like(&self, rows: &[usize], like: &Self) -> Self {
        let value = |&row: &usize| match (&self.encoding, &like.encoding) {
            (Encoding::Levels(all), Encoding::Levels(kept)) => kept
                .binary_search(&all[self.values[row] as usize])
                .map_or(f64::NAN, |code| code as f64),
            _ => self.values[row],
        };
        Self {
            name: self.name.clone(),
            column: self.column,
            values: Arc::new(rows.iter().map(value).collect()),
            encoding: like.encoding.clone(),
            level_names: like.level_names.clone(),
            is_log: like.is_log,
            channel: like.channel,
            notes: Vec::new(),
        }
    }

    pub(super) fn is_constant(&self) -> bool {
        self.values.iter().all(|&value| value == self.values[0])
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

    /// Whether it is one coordinate of an embedding.
    pub fn is_embedded(&self) -> bool {
        self.channel.is_some_and(|channel| channel.is_embedding)
    }

    /// The levels, in the order of their columns. A number has none.
    pub fn levels(&self) -> &[String] {
        &self.level_names
    }

    /// Whether the values are dates or times, as days.
    pub fn is_time(&self) -> bool {
        matches!(self.encoding, Encoding::Number { mark: None, .. })
    }

    /// The position of its column in the sheet.
    pub fn position(&self) -> usize {
        self.column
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
            Encoding::Element { column, length, .. } if self.is_embedded() => {
                format!("{column} (vectors of {length})")
            }
            Encoding::Element { column, length, .. } => format!("{column} (lists of {length})"),
        }
    }
}

/// The median, or 0 of no values.
fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let middle = |position: usize| values.get(position / 2).copied().unwrap_or(0.0);
    middle(values.len().saturating_sub(1)).midpoint(middle(values.len()))
}

fn described(unit: &str) -> String {
    if unit.is_empty() { "no unit".into() } else { format!("the unit {}", quoted(unit)) }
}

fn levels(reader: &Reader<'_>, column: usize) -> Result<Levels, Error> {
    let too_many = || {
        Error::at(
            reader.sheet.column_place(column),
            NoteKind::PastLimit,
            format!("this is past the limit of {} levels", limits::LEVELS),
        )
        .advise("group them")
        .remedy(Remedy::ignore(reader.sheet.columns[column].name()))
    };
    Levels::read(reader.sheet, column, reader.spelling.keep_case, limits::LEVELS)?
        .ok_or_else(too_many)
}
