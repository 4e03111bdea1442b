//! The column that is to be predicted.

use crate::values::Reader;
use crate::values::levels::Levels;
use crate::{
    Column, Decimal, Error, Note, NoteKind, Remedy, Sheet, Spelling, Value, limits, stray_rows,
};
use fewlabel_domain::{Cell, Outcome, Results};

const PENDING: &[&str] = &["pending"];
const STATES: &[&str] = &["pending", "failed", "skip", "skipped"];

/// A target of numbers.
#[derive(Clone, Debug)]
pub struct Target {
    cells: Vec<Cell>,
    unit: String,
    pub(crate) mark: Option<Decimal>,
}

impl Target {
    /// Reads the column `name`.
    pub fn read(sheet: &Sheet, name: &str, spelling: &Spelling) -> Result<Self, Error> {
        let (column, reader) = (sheet.find(name, "")?, Reader::new(sheet, spelling));
        let numbers = reader
            .numbers(
                column,
                STATES,
                &[Remedy::by_hand("write a number, pending, failed or nothing")],
            )
            .map_err(|error| {
                // A row of units or totals is the likelier cause, and has the better message.
                stray_rows::check(&reader, &[]).err().unwrap_or(error)
            })?;
        let cell = |(value, number): (Value<'_>, f64)| match value {
            _ if !number.is_nan() => Cell::Measured(number),
            _ if value.is_gap() => Cell::Open,
            _ if value.is_one_of(PENDING) => Cell::Pending,
            _ => Cell::Skipped,
        };
        let cells = sheet.columns[column].values().zip(numbers.values).map(cell).collect();
        Ok(Self { cells, unit: numbers.unit, mark: numbers.mark })
    }

    /// A target that has no column yet.
    pub fn open(rows: usize) -> Self {
        Self { cells: vec![Cell::Open; rows], unit: String::new(), mark: None }
    }

    /// Reads one answer that was typed for this target: a number, bare or in its unit, or a state.
    pub fn parse_answer(&self, text: &str, spelling: &Spelling) -> Option<Cell> {
        let mut sheet = Sheet::new("", vec![Column::new("answer", [Value::Text(text)])]).ok()?;
        sheet.comma_separated = self.mark != Some(Decimal::Comma);
        let answer = Self::read(&sheet, "answer", spelling).ok()?;
        (answer.unit.is_empty() || answer.unit == self.unit).then(|| answer.cells[0])
    }

    /// Each row's state.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The same as outcomes.
    pub fn results(&self) -> Results {
        self.cells.iter().map(|&cell| Outcome::from(cell)).collect()
    }

    /// Changes a row's state.
    pub fn set(&mut self, row: usize, cell: Cell) {
        self.cells[row] = cell;
    }

    /// The unit that the values were typed with, or nothing.
    pub fn unit(&self) -> &str {
        &self.unit
    }
}

/// A target of classes. Only an empty cell is open.
#[derive(Clone, Debug)]
pub struct Classes {
    levels: Levels,
    /// 1 if the first level is that of the empty cells.
    first: usize,
}

impl Classes {
    /// Reads the column `name`.
    pub fn read(sheet: &Sheet, name: &str, spelling: &Spelling) -> Result<Self, Error> {
        let column = sheet.find(name, "")?;
        let too_many = || {
            Error::at(
                sheet.column_place(column),
                NoteKind::PastLimit,
                format!("this is past the limit of {} classes", limits::LEVELS),
            )
            .advise("for a target of numbers, use `predict`")
        };
        let levels =
            Levels::read(sheet, column, spelling.keep_case, limits::LEVELS + 1, |value| {
                value.is_empty()
            })?
            .ok_or_else(too_many)?;
        Ok(Self { first: usize::from(levels.keys.first().is_some_and(String::is_empty)), levels })
    }

    /// The classes, sorted, each in its commonest spelling.
    pub fn names(&self) -> &[String] {
        &self.levels.names[self.first..]
    }

    /// A row's position among the names, or `None` if it is open.
    pub fn of(&self, row: usize) -> Option<usize> {
        (self.levels.codes[row] as usize).checked_sub(self.first)
    }

    /// Says so if two spellings were taken for one class.
    pub fn note(&self) -> Option<&str> {
        self.levels.note.as_ref().map(|note| note.text.as_str())
    }

    /// The same as data, with its remedy.
    pub fn remark(&self) -> Option<&Note> {
        self.levels.note.as_ref()
    }
}
