//! A column's cells, as they were typed.

use crate::origin::Origin;
use std::borrow::Cow;
use std::fmt;

/// What one cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// Text, which may spell a number or be empty.
    Text(&'a str),
    /// A number that the file stores as one, so that it has only one reading.
    Number(f64),
}

impl<'a> Value<'a> {
    /// A cell with nothing in it.
    pub const EMPTY: Self = Self::Text("");

    /// The cell as text, without surrounding space.
    pub fn trimmed(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text.trim().into(),
            Self::Number(_) => self.to_string().into(),
        }
    }

    /// Whether the cell holds only space.
    pub fn is_empty(self) -> bool {
        matches!(self, Self::Text(text) if text.trim_start().is_empty())
    }

    /// Whether the cell is empty or holds a mark for "no value".
    pub fn is_gap(self) -> bool {
        match self {
            Self::Text("") => true,
            Self::Text(text) if text.as_bytes()[text.len() - 1].is_ascii_digit() => false,
            _ => self.is_one_of(&["", "na", "n/a", "nan", "null", "-", "–", "—", "?"]),
        }
    }

    pub(crate) fn is_one_of(self, words: &[&str]) -> bool {
        let Self::Text(text) = self else { return false };
        let text = text.trim();
        words.iter().any(|word| word.eq_ignore_ascii_case(text))
    }

    /// A 32-bit float as the number that it is shown as, so that 0.1 is 0.1 in every format.
    pub fn from_f32(value: f32) -> Self {
        Self::Number(value.to_string().parse().unwrap_or(f64::NAN))
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) if number == 0.0 || (1e-7..1e16).contains(&number.abs()) => {
                write!(f, "{number}")
            }
            Self::Number(number) => write!(f, "{number:e}"),
        }
    }
}

/// A name and cells. Millions of cells take little more memory than their text.
#[derive(Clone, Debug, Default)]
pub struct Column {
    pub(crate) name: String,
    /// Whether the header cell was empty, and the name is made up.
    pub(crate) unnamed: bool,
    pub(crate) origin: Box<Origin>,
    text: String,
    ends: Vec<u32>,
    /// NaN where the cell is text. Stops at the last number.
    numbers: Vec<f64>,
}

impl Column {
    /// A column of the given cells. NaN is an empty cell.
    pub fn new<'a>(name: impl Into<String>, cells: impl IntoIterator<Item = Value<'a>>) -> Self {
        let mut column = Self { name: name.into(), ..Self::default() };
        cells.into_iter().for_each(|value| column.push(value));
        column
    }

    /// A column of numbers. NaN is an empty cell.
    pub fn of_numbers(name: impl Into<String>, numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, numbers.into_iter().map(Value::Number))
    }

    /// Adds a cell at the end.
    ///
    /// # Panics
    /// If the column's text would pass 4 GB, which is twice what a sheet may hold.
    #[inline(always)]
    pub fn push(&mut self, value: Value<'_>) {
        match value {
            Value::Text(text) => self.text.push_str(text),
            Value::Number(number) => {
                self.numbers.resize(self.ends.len(), f64::NAN);
                self.numbers.push(number);
            }
        }
        self.ends.push(self.text.len().try_into().expect("a column holds at most 4 GB"));
    }

    /// The name in the header.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One cell.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline(always)]
    pub fn get(&self, row: usize) -> Value<'_> {
        match self.numbers.get(row) {
            Some(number) if !number.is_nan() => Value::Number(*number),
            _ => Value::Text(
                &self.text[row.checked_sub(1).map_or(0, |above| self.ends[above] as usize)
                    ..self.ends[row] as usize],
            ),
        }
    }

    /// All cells, from the top.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value<'_>> + Clone {
        (0..self.ends.len()).map(|row| self.get(row))
    }

    /// The cells with their rows, but for those with no text at all, which are quickly passed over.
    pub(crate) fn filled_cells(&self) -> impl Iterator<Item = (usize, Value<'_>)> {
        let rows = self.bytes().enumerate();
        rows.filter(|(row, text)| !text.is_empty() || *row < self.numbers.len())
            .map(|(row, _)| (row, self.get(row)))
    }

    /// Adds cells of a text that is within the limit of a sheet.
    #[inline(always)]
    pub(crate) fn extend_text<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        // As a local, the text's length stays in a register.
        let mut text = std::mem::take(&mut self.text);
        self.ends.extend(cells.map(|cell| {
            text.push_str(cell);
            text.len() as u32
        }));
        self.text = text;
    }

    /// Adds the cells of a column that stores no numbers.
    pub(crate) fn append_text(&mut self, later: &Self) {
        let shift = self.text.len() as u32;
        self.text.push_str(&later.text);
        self.ends.extend(later.ends.iter().map(|end| end + shift));
    }

    /// Makes room for `factor` times the cells so far, which saves copying them as they come.
    pub(crate) fn expect_growth(&mut self, factor: f64) {
        let more = |length: usize| (length as f64 * (factor - 1.0)) as usize;
        self.text.reserve(more(self.text.len()));
        self.ends.reserve(more(self.ends.len()));
    }

    /// Each cell's text as bytes, which are quicker to cut out. A stored number has none.
    pub(crate) fn bytes(&self) -> impl Iterator<Item = &[u8]> {
        self.ends.iter().scan(0, |start, &end| {
            Some(&self.text.as_bytes()[std::mem::replace(start, end as usize)..end as usize])
        })
    }

    /// The text of all cells run together, for a quick look at which characters occur.
    pub(crate) fn all_text(&self) -> &str {
        &self.text
    }
}
