//! Collects the rows of any format into a sheet, within the limits.

use crate::origin::Origin;
use crate::write::unguarded;
use crate::{Column, Error, Layout, NoteKind, Place, Remedy, Sheet, Value, limits};
use rayon::prelude::*;

/// One row of a text file.
pub(super) trait Record {
    fn cells(&self) -> usize;
    /// At least the length of any cell.
    fn bytes(&self) -> usize;
    fn cell(&self, position: usize) -> Option<&str>;
}

#[derive(Clone)]
pub(super) struct Builder<'a> {
    sheet: Sheet,
    layout: &'a Layout,
    /// The cells that a row must have: up to the last named column.
    least_cells: usize,
    text_bytes: u64,
    is_delimited: bool,
    /// The number and the length of the first row under the header.
    first_row: Option<(usize, usize)>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        file: &str,
        header_row: usize,
        names: &[String],
        layout: &'a Layout,
    ) -> Result<Self, Error> {
        Sheet::check_size(file, 0, names.len())?;
        if layout.skips(header_row) {
            let problem = format!("row {header_row} is the header");
            let remedy = Remedy::option(
                "give the numbers of the rows to leave out, not a count,",
                "skip_rows",
            );
            return Err(Error::at(Place::file(file), NoteKind::BadOption, problem).remedy(remedy));
        }
        let columns = names.iter().map(|name| Column::new(name, [])).collect();
        let sheet = Sheet {
            name: file.into(),
            columns,
            header_row,
            row_numbers: Vec::new(),
            dialect: None,
        };
        let least_cells =
            names.iter().rposition(|name| !name.trim().is_empty()).map_or(0, |last| last + 1);
        let mut builder = Self {
            sheet,
            layout,
            least_cells,
            text_bytes: 0,
            is_delimited: false,
            first_row: None,
        };
        names.iter().try_for_each(|name| builder.count_text(header_row, name))?;
        Ok(builder)
    }

    pub(super) fn file(&self) -> &str {
        &self.sheet.name
    }

    pub(super) fn header_row(&self) -> usize {
        self.sheet.header_row
    }

    pub(super) fn width(&self) -> usize {
        self.sheet.columns.len()
    }

    pub(super) fn origin(&mut self, column: usize) -> &mut Origin {
        &mut self.sheet.columns[column].origin
    }

    #[cfg(feature = "parquet")]
    pub(super) fn rows(&self) -> usize {
        self.sheet.rows()
    }

    pub(super) fn skips_rows(&self) -> bool {
        !self.layout.skip_rows.is_empty()
    }

    /// Adds a row, unless it is empty, skipped or not under the header.
    pub(super) fn push<'v>(
        &mut self,
        number: usize,
        mut cells: impl ExactSizeIterator<Item = Value<'v>> + Clone,
    ) -> Result<(), Error> {
        if self.admit(number, cells.clone())? {
            for column in 0..self.width() {
                let value = cells.next().unwrap_or(Value::EMPTY);
                if let Value::Text(text) = value {
                    self.count_text(number, text)?;
                }
                self.sheet.columns[column].push(value);
            }
        }
        Ok(())
    }

    /// The same for numbered rows of a text file. Filling one column at a time suits the cache.
    pub(super) fn push_records(&mut self, records: &[(usize, impl Record)]) -> Result<(), Error> {
        let mut admitted = Vec::with_capacity(records.len());
        for (number, record) in records {
            let cells =
                (0..record.cells()).map(|position| record.cell(position).map_or("", unguarded));
            if self.admit(*number, cells.clone().map(Value::Text))? {
                if record.bytes() > limits::CELL_CHARACTERS {
                    cells.clone().try_for_each(|text| self.count_text(*number, text))?;
                }
                admitted.push(record);
            }
        }
        for (position, column) in self.sheet.columns.iter_mut().enumerate() {
            column.extend_text(
                admitted.iter().map(|record| record.cell(position).map_or("", unguarded)),
            );
        }
        Ok(())
    }

    /// Adds the rows of a later part of the same text, whose numbers are too low by `shift`.
    pub(super) fn append(&mut self, later: Self, shift: usize) -> Result<(), Error> {
        Sheet::check_size(self.file(), self.sheet.rows() + later.sheet.rows(), self.width())?;
        if let Some((number, count)) = later.first_row {
            self.check_like_the_first(number + shift, count)?;
        }
        let Sheet { columns, row_numbers, .. } = later.sheet;
        self.sheet.row_numbers.extend(row_numbers.iter().map(|number| number + shift as u32));
        let pairs = self.sheet.columns.par_iter_mut().zip(columns);
        pairs.for_each(|(column, later)| column.append_text(&later));
        Ok(())
    }

    /// Takes the share of the file that the rows so far came from.
    pub(super) fn expect_the_rest(&mut self, share: f64) {
        let most = limits::ROWS.min(limits::CELLS / self.width().max(1));
        // A little to spare, since running out by one cell would copy them all.
        let factor = (1.1 / share).min(most as f64 / self.sheet.rows().max(1) as f64);
        self.sheet.columns.iter_mut().for_each(|column| column.expect_growth(factor));
    }

    /// Checks a row's shape and numbers it. `false` for a row that is left out.
    fn admit<'v>(
        &mut self,
        number: usize,
        cells: impl ExactSizeIterator<Item = Value<'v>> + Clone,
    ) -> Result<bool, Error> {
        if number <= self.sheet.header_row
            || self.layout.skips(number)
            || cells.clone().all(Value::is_empty)
        {
            return Ok(false);
        }
        let (count, width) = (cells.len(), self.width());
        Sheet::check_size(&self.sheet.name, self.sheet.rows() + 1, width)?;
        if count < self.least_cells || count > width && !cells.skip(width).all(Value::is_empty) {
            return Err(self.ragged(number, count));
        }
        self.check_like_the_first(number, count)?;
        self.sheet.row_numbers.push(number as u32);
        Ok(true)
    }

    /// Empty cells past the header are harmless when every row has them. Otherwise a stray
    /// delimiter has pushed a row's empty target out, and an input into its place.
    #[inline]
    fn check_like_the_first(&mut self, number: usize, count: usize) -> Result<(), Error> {
        let first = *self.first_row.get_or_insert((number, count));
        let (wider, most) = if count > first.1 { (number, count) } else { first };
        if self.is_delimited && count != first.1 && most > self.width() {
            return Err(self.ragged(wider, most));
        }
        Ok(())
    }

    /// For text, where a row's length can reveal a stray delimiter.
    pub(super) fn delimited(self) -> Self {
        Self { is_delimited: true, ..self }
    }

    fn ragged(&self, number: usize, count: usize) -> Error {
        let (header, expected) = (self.sheet.header_row, self.least_cells);
        let plural = if count == 1 { "" } else { "s" };
        let problem =
            format!("it has {count} cell{plural}, but the header in row {header} has {expected}");
        let remedies = [
            Remedy::by_hand(
                "give it one for each column, with quotes round any that holds the separator",
            ),
            Remedy::option("name another separator", "delimiter"),
        ];
        Error::in_row(&self.sheet.name, number, problem, remedies)
    }

    /// Packed formats can repeat one long text in any number of cells.
    #[inline]
    fn count_text(&mut self, number: usize, text: &str) -> Result<(), Error> {
        self.text_bytes += text.len() as u64;
        let may_be_too_long =
            text.len() > limits::CELL_CHARACTERS || self.text_bytes > limits::FILE_BYTES;
        if may_be_too_long { self.check_text(number, text) } else { Ok(()) }
    }

    #[cold]
    fn check_text(&self, number: usize, text: &str) -> Result<(), Error> {
        if text.chars().count() > limits::CELL_CHARACTERS {
            let problem =
                format!("a cell is past the limit of {} characters", limits::CELL_CHARACTERS);
            Err(Error::in_row(&self.sheet.name, number, problem, [Remedy::by_hand("shorten it")]))
        } else if self.text_bytes > limits::FILE_BYTES {
            Err(Error::past_limit(&self.sheet.name, limits::FILE_BYTES, "bytes"))
        } else {
            Ok(())
        }
    }

    pub(super) fn finish(self) -> Result<Sheet, Error> {
        self.sheet.with_checked_names()
    }
}
