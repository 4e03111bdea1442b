//! Reads whole columns, in which cells settle each other's spelling.
//!
//! **Invariant:** a cell with two readings, such as `1.250` or `03/04/2026`, is never guessed at.
//! Its own column decides, then the rest of the file, and otherwise it is an error. Guarded by
//! `two_readings_need_the_file_or_an_option_to_settle_them`.

use super::{DateFormat, Decimal, MARKS, Spelling, date, number};
use crate::text::quoted;
use crate::{Error, NoteKind, Remedy, Sheet, Value};
use std::collections::HashMap;
use std::sync::OnceLock;

const ORDERS: [DateFormat; 2] = [DateFormat::DAY_FIRST, DateFormat::MONTH_FIRST];
/// Cells that are enough to see which of two spellings prevails. Any cell of the other is an error.
const VOTERS: usize = 200;

/// What most of a column's cells are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Numbers,
    Dates,
    Text,
}

/// A column as numbers.
#[derive(Clone, Debug)]
pub(crate) struct Numbers {
    /// NaN for a gap.
    pub(crate) values: Vec<f64>,
    pub(crate) unit: String,
    /// `None` for dates.
    pub(crate) mark: Option<Decimal>,
}

pub(crate) struct Reader<'a> {
    pub(crate) sheet: &'a Sheet,
    pub(crate) spelling: &'a Spelling,
    /// The reader of the file that this sheet's cells were taken from.
    origin: Option<&'a Self>,
    file_marks: OnceLock<Votes>,
    file_orders: OnceLock<Votes>,
}

/// How many cells can be read in only the first way, and in only the second.
#[derive(Clone, Copy, Default)]
struct Votes([usize; 2]);

impl Votes {
    fn count<'v>(
        cells: impl Iterator<Item = Value<'v>>,
        read: impl Fn(&str, usize) -> Option<f64>,
    ) -> Self {
        let vote = |value| match value {
            Value::Text(text) => {
                Some([0, 1].map(|way| read(text, way).is_some())).filter(|[a, b]| a != b)
            }
            Value::Number(_) => None,
        };
        cells
            .filter_map(vote)
            .take(VOTERS)
            .map(|vote| Self(vote.map(usize::from)))
            .fold(Self::default(), Self::and)
    }

    fn and(self, other: Self) -> Self {
        Self([0, 1].map(|way| self.0[way] + other.0[way]))
    }

    fn majority(self) -> Option<usize> {
        (self.0 != [0, 0]).then(|| usize::from(self.0[1] > self.0[0]))
    }

    fn unanimous(self) -> Option<usize> {
        self.majority().filter(|way| self.0[1 - way] == 0)
    }
}

fn read_number(text: &str, way: usize) -> Option<f64> {
    number::parse(text, MARKS[way]).map(|parsed| parsed.0)
}

fn read_date(text: &str, way: usize) -> Option<f64> {
    date::parse(text, &ORDERS[way])
}

/// The unit of a cell that is a number under either mark.
fn unit_of(value: Value<'_>) -> Option<&str> {
    let Value::Text(text) = value else { return Some("") };
    if text.is_empty() {
        return None;
    }
    MARKS.iter().find_map(|&mark| number::parse(text, mark)).map(|parsed| parsed.1)
}

impl<'a> Reader<'a> {
    pub(crate) fn new(sheet: &'a Sheet, spelling: &'a Spelling) -> Self {
        Self {
            sheet,
            spelling,
            origin: None,
            file_marks: OnceLock::new(),
            file_orders: OnceLock::new(),
        }
    }

    /// A reader for cells of this sheet that have been taken apart.
    pub(crate) fn of_parts(&'a self, parts: &'a Sheet) -> Self {
        Self { origin: Some(self), ..Self::new(parts, self.spelling) }
    }

    fn cells(&self, column: usize) -> impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a> {
        self.sheet.columns[column].values()
    }

    /// The cells that can show how a column is spelt. In a target, they may be few and far apart.
    fn voters(&self, column: usize) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.sheet.columns[column].filled_cells().map(|(_, value)| value)
    }

    /// Whether cells from all over the column are bare numbers, which settles most questions at once.
    pub(crate) fn is_plain(&self, column: usize) -> bool {
        let cells = &self.sheet.columns[column];
        let is_bare = |row| match cells.get(row) {
            Value::Text(text) => number::parse_short(text.as_bytes(), Decimal::Point).is_some(),
            _ => false,
        };
        self.spelling.date_format.is_none()
            && self.sheet.rows() >= 2 * VOTERS
            && (0..self.sheet.rows()).step_by(self.sheet.rows() / VOTERS).all(is_bare)
    }

    /// Judged on a few thousand cells, spread over the column.
    pub(crate) fn kind(&self, column: usize) -> Kind {
        if self.is_plain(column) {
            return Kind::Numbers;
        }
        let sample = |step| {
            Vec::from_iter(
                (0..self.sheet.rows())
                    .step_by(step)
                    .map(|row| self.sheet.columns[column].get(row))
                    .filter(|value| !value.is_gap())
                    .take(4000),
            )
        };
        let cells = Some(sample((self.sheet.rows() / 2000).max(1)))
            .filter(|cells| cells.len() >= 200)
            .unwrap_or_else(|| sample(1));
        let mostly = |count: usize| 2 * count >= cells.len();
        // Chemists number their compounds 1a, 2a and 2b.
        let units = cells.iter().filter_map(|&value| unit_of(value));
        let units = Vec::from_iter(units.filter(|unit| !["a", "b"].contains(unit)));
        let is_date = |value: &&Value<'_>, formats: &[DateFormat]| match value {
            Value::Text(text) => formats.iter().any(|format| date::parse(text, format).is_some()),
            _ => false,
        };
        let mostly_dates = |formats| {
            !cells.is_empty()
                && mostly(cells.iter().filter(|value| is_date(value, formats)).count())
        };
        // Codes such as 1A and 2B have neither one unit nor a space before it; 5 mg and 2 g have the space.
        let spaced = || cells.iter().filter(|value| value.trimmed().contains(' ')).count();
        let bare = units.iter().filter(|unit| unit.is_empty()).count();
        if mostly_dates(self.spelling.date_format.as_slice()) {
            Kind::Dates
        } else if mostly(units.len()) && (mostly(bare.max(commonest(&units).1)) || mostly(spaced()))
        {
            Kind::Numbers
        } else if mostly_dates(&ORDERS) {
            Kind::Dates
        } else {
            Kind::Text
        }
    }

    /// Reads every cell but the gaps. An error offers the `remedies`.
    pub(crate) fn numbers(&self, column: usize, remedies: &[Remedy]) -> Result<Numbers, Error> {
        let mark = self.mark(column)?;
        let units = self.voters(column).filter_map(unit_of).take(VOTERS);
        let mut unit = commonest(&Vec::from_iter(units)).0;
        let bare = self
            .voters(column)
            .filter(|&value| unit_of(value).is_some())
            .take(VOTERS)
            .map(|value| unit_of(value) == Some("") && value.trimmed() != "0");
        if !unit.is_empty() && bare.map(|bare| if bare { 1 } else { -1 }).sum::<i32>() >= 0 {
            unit = "";
        }
        let read = |row| read_in_unit(self.sheet.columns[column].get(row), mark, unit);
        let mut unread = Vec::new();
        let mut values = vec![0.0; self.sheet.rows()];
        let cells = self.sheet.columns[column].bytes().zip(&mut values);
        for (row, (text, value)) in cells.enumerate() {
            let number = match number::parse_short(text, mark) {
                Some(number) if unit.is_empty() => number,
                _ => read(row).inspect_err(|_| unread.push(row)).unwrap_or(f64::NAN),
            };
            // Adding zero turns −0 into 0.
            *value = number + 0.0;
        }
        Error::of_cells(&unread, |&row| {
            self.refuse(row, column, &read(row).err().unwrap_or_default(), remedies)
        })?;
        Ok(Numbers { values, unit: unit.into(), mark: Some(mark) })
    }

    pub(crate) fn dates(&self, column: usize, remedies: &[Remedy]) -> Result<Numbers, Error> {
        let votes = |column| Votes::count(self.voters(column), read_date);
        let format = match &self.spelling.date_format {
            Some(format) => format,
            None => {
                let way = votes(column)
                    .majority()
                    .or_else(|| self.file_votes(&self.file_orders, Kind::Dates, votes).unanimous());
                let refuse = |row| {
                    let problem = "could have the day or the month first";
                    self.sheet
                        .at_cell(row, column, NoteKind::Ambiguous, problem)
                        .remedy(Remedy::set("put the day first", "date_format", "dmy"))
                        .remedy(Remedy::set("put the month first", "date_format", "mdy"))
                };
                &ORDERS
                    [way.map_or_else(|| self.refuse_two_readings(column, read_date, refuse), Ok)?]
            }
        };
        let read = |value: Value<'_>| {
            date::parse(&value.trimmed(), format).or(value.is_gap().then_some(f64::NAN))
        };
        let days = Vec::from_iter(self.cells(column).map(read));
        let unread = Vec::from_iter((0..days.len()).filter(|&row| days[row].is_none()));
        Error::of_cells(&unread, |&row| {
            self.refuse(row, column, "is not a date like the others in the column", remedies)
        })?;
        Ok(Numbers {
            values: days.into_iter().flatten().collect(),
            unit: String::new(),
            mark: None,
        })
    }

    fn refuse(&self, row: usize, column: usize, problem: &str, remedies: &[Remedy]) -> Error {
        let error = self.sheet.cell_error(row, column, problem);
        remedies
            .iter()
            .cloned()
            .fold(error, Error::remedy)
            .remedy(Remedy::skip_row(self.sheet.row_number(row)))
    }

    fn mark(&self, column: usize) -> Result<Decimal, Error> {
        if self.spelling.decimal.is_some() || !self.has_marks(column) {
            return Ok(self.spelling.decimal.unwrap_or(Decimal::Point));
        }
        let of_the_file = || match self.mark_votes_of_file() {
            Votes([0, 0]) if self.sheet.is_comma_separated() && !self.has(column, b',') => Some(0),
            votes => votes.unanimous(),
        };
        let refuse = |row| {
            let problem = "could have a decimal mark or a thousands separator";
            self.sheet
                .at_cell(row, column, NoteKind::Ambiguous, problem)
                .remedy(Remedy::set("take points as decimal marks", "decimal", "point"))
                .remedy(Remedy::set("take commas", "decimal", "comma"))
        };
        let way = self.mark_votes(column).majority().or_else(of_the_file);
        Ok(MARKS[way.map_or_else(|| self.refuse_two_readings(column, read_number, refuse), Ok)?])
    }

    fn has(&self, column: usize, byte: u8) -> bool {
        memchr::memchr(byte, self.sheet.columns[column].all_text().as_bytes()).is_some()
    }

    fn has_marks(&self, column: usize) -> bool {
        self.has(column, b'.') || self.has(column, b',')
    }

    fn mark_votes(&self, column: usize) -> Votes {
        if self.has_marks(column) {
            Votes::count(self.voters(column), read_number)
        } else {
            Votes::default()
        }
    }

    fn mark_votes_of_file(&self) -> Votes {
        let own =
            self.file_votes(&self.file_marks, Kind::Numbers, |column| self.mark_votes(column));
        self.origin.map_or(own, |origin| own.and(origin.mark_votes_of_file()))
    }

    fn file_votes(
        &self,
        cache: &OnceLock<Votes>,
        kind: Kind,
        votes: impl Fn(usize) -> Votes,
    ) -> Votes {
        let columns = (0..self.sheet.columns.len()).filter(|&column| self.kind(column) == kind);
        *cache.get_or_init(|| columns.map(votes).fold(Votes::default(), Votes::and))
    }

    /// The first way, if it makes no difference.
    fn refuse_two_readings(
        &self,
        column: usize,
        read: fn(&str, usize) -> Option<f64>,
        refuse: impl Fn(usize) -> Error,
    ) -> Result<usize, Error> {
        match self
            .cells(column)
            .position(|value| matches!(value, Value::Text(text) if read(text, 0) != read(text, 1)))
        {
            Some(row) => Err(refuse(row)),
            None => Ok(0),
        }
    }
}

/// A cell's number, NaN for a gap, or else what is wrong with it.
#[inline(never)]
fn read_in_unit(value: Value<'_>, mark: Decimal, unit: &str) -> Result<f64, String> {
    let (parsed, is_text) = match value {
        Value::Text(text) => (number::parse(text, mark), true),
        Value::Number(number) => (Some((number, "")).filter(|_| number.is_finite()), false),
    };
    match parsed {
        Some((number, "")) if unit.is_empty() => Ok(number),
        Some((number, own)) if is_same_unit(own, unit) || number == 0.0 => Ok(number),
        Some(_) if unit.is_empty() => Err("has more than a number, unlike the other cells".into()),
        Some(_) => Err(format!("is not in {}, as the other cells are", quoted(unit))),
        None if value.is_gap() => Ok(f64::NAN),
        None if is_text && unit_of(value).is_some() => Err(match mark {
            Decimal::Point => "has a decimal comma, but the column is read with decimal points",
            Decimal::Comma => "has a decimal point, but the column is read with decimal commas",
        }
        .into()),
        None => Err("is not a finite number".into()),
    }
}

/// Case counts in the first letter of a symbol alone: mPa is not MPa, but Mpa is, and Days is days.
pub(super) fn is_same_unit(a: &str, b: &str) -> bool {
    let milli_or_mega =
        a.len() <= 3 && a.starts_with(['m', 'M']) && a.bytes().next() != b.bytes().next();
    a == b
        || a.trim_end_matches('s').eq_ignore_ascii_case(b.trim_end_matches('s'))
            && !milli_or_mega
            && a.len().min(b.len()) > 1
            && (a.len() == b.len() || a.len().min(b.len()) > 2)
}

/// The unit that occurs most, and how often. Bare numbers do not count.
fn commonest<'a>(units: &[&'a str]) -> (&'a str, usize) {
    let mut counts = HashMap::new();
    for &unit in units.iter().filter(|unit| !unit.is_empty()) {
        *counts.entry(unit).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(unit, count)| (count, unit)).unwrap_or(("", 0))
}
