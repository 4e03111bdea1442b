//! The column that is to be predicted.

use crate::text::{listed, quoted};
use crate::values::Reader;
use crate::values::levels::Levels;
use crate::values::outcomes::{self, Outcomes};
use crate::{
    Column, Decimal, Dialect, Error, Note, NoteKind, Remedy, Sheet, Spelling, Value, limits,
    stray_rows,
};
use fewlabel_domain::{Cell, Outcome, Results};
use std::sync::OnceLock;

/// A target of numbers.
#[derive(Clone, Debug)]
pub struct Target {
    results: Results,
    cells: OnceLock<Vec<Cell>>,
    unit: String,
    pub(crate) mark: Option<Decimal>,
    caution: Option<Note>,
}

impl Target {
    /// Reads the column `name`, in which a cell holds at most one number.
    pub fn read(sheet: &Sheet, name: &str, spelling: &Spelling) -> Result<Self, Error> {
        Self::read_any(sheet, name, spelling, true)
    }

    /// The same for a column that may also hold limits, such as `<0.01`, and repeats, such as `101; 104`.
    pub fn read_outcomes(sheet: &Sheet, name: &str, spelling: &Spelling) -> Result<Self, Error> {
        Self::read_any(sheet, name, spelling, false)
    }

    fn read_any(
        sheet: &Sheet,
        name: &str,
        spelling: &Spelling,
        one_number: bool,
    ) -> Result<Self, Error> {
        let reader = Reader::new(sheet, spelling);
        // A row of units or totals is the likelier cause of an error, and has the better message.
        let explain = |error| stray_rows::check(&reader, &[]).err().unwrap_or(error);
        let column = sheet.find(name, "")?;
        let origin = &sheet.columns[column].origin;
        origin.fault.clone().map_or(Ok(()), Err)?;
        let Outcomes { results, unit, mark } =
            outcomes::read(&reader, column, one_number).map_err(explain)?;
        let caution = origin.fed_by_blanks.first().map(|&first| {
            let text = format!(
                "Warning: {} results for {} come from formulas over empty cells, and count as \
                 measured. They are in row {}.",
                origin.fed_by_blanks.len(),
                quoted(name),
                listed(&origin.fed_by_blanks)
            );
            let remedy = Remedy::by_hand(
                "to keep such rows open, make the formula give \"\" until its cell is filled, as \
                 =IF(A2=\"\",\"\",A2/10) does",
            );
            Note::new(NoteKind::Caution, text)
                .at(sheet.column_place(column).row(first))
                .remedy(remedy)
        });
        Ok(Self { results, cells: OnceLock::new(), unit, mark, caution })
    }

    /// A target that has no column yet.
    pub fn open(rows: usize) -> Self {
        Self::of(Results::new(rows))
    }

    pub(crate) fn of(results: Results) -> Self {
        Self { results, cells: OnceLock::new(), unit: String::new(), mark: None, caution: None }
    }

    /// Reads one answer that was typed for this target: a number, bare or in its unit, or a state.
    pub fn parse_answer(&self, text: &str, spelling: &Spelling) -> Option<Cell> {
        self.parse_any(text, spelling, true).map(|outcome| outcome.cell())
    }

    /// The same for an answer that may also be a limit or a list of repeats.
    pub fn parse_outcome(&self, text: &str, spelling: &Spelling) -> Option<Outcome> {
        self.parse_any(text, spelling, false)
    }

    fn parse_any(&self, text: &str, spelling: &Spelling, one_number: bool) -> Option<Outcome> {
        let mut sheet = Sheet::new("", vec![Column::new("answer", [Value::Text(text)])]).ok()?;
        sheet.dialect = Some(Dialect::default()).filter(|_| self.mark != Some(Decimal::Comma));
        let answer = Self::read_any(&sheet, "answer", spelling, one_number).ok()?;
        (answer.unit.is_empty() || answer.unit == self.unit).then(|| answer.results.get(0).clone())
    }

    /// Each row's outcome.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// Each row's state.
    pub fn cells(&self) -> &[Cell] {
        self.cells.get_or_init(|| {
            (0..self.results.rows()).map(|row| self.results.get(row).cell()).collect()
        })
    }

    /// Changes a row's state.
    pub fn set(&mut self, row: usize, cell: Cell) {
        self.results.set(row, cell.into());
        self.cells.get_mut().into_iter().for_each(|cells| cells[row] = cell);
    }

    /// The unit that the values were typed with, or nothing.
    pub fn unit(&self) -> &str {
        &self.unit
    }

    /// A reason to doubt that the numbers are measurements.
    pub fn caution(&self) -> Option<&Note> {
        self.caution.as_ref()
    }

    /// The decimal mark that they were read with, if there is a column.
    pub fn decimal(&self) -> Option<Decimal> {
        self.mark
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
        sheet.columns[column].origin.fault.clone().map_or(Ok(()), Err)?;
        let levels = Levels::read(sheet, column, spelling.keep_case, limits::LEVELS + 1)?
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
