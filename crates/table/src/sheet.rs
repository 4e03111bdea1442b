//! A table with a header, and the row numbers that its owner sees.

use crate::text::{folded, listed, nearest, quoted};
use crate::{Column, Dialect, Error, NoteKind, Place, Remedy, Value, limits};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;

/// Columns of equal length, with distinct names. Rows are addressed by position, from 0.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub(crate) name: String,
    pub(crate) columns: Vec<Column>,
    pub(crate) header_row: usize,
    pub(crate) row_numbers: Vec<u32>,
    pub(crate) dialect: Option<Dialect>,
}

impl Sheet {
    /// A sheet that messages call `name`. Its rows are numbered from 2, as under a header.
    pub fn new(name: impl Into<String>, columns: Vec<Column>) -> Result<Self, Error> {
        let (name, rows) = (name.into(), columns.first().map_or(0, |column| column.values().len()));
        if columns.iter().any(|column| column.values().len() != rows) {
            return Err(Error::unreadable(name, "the columns must be equally long"));
        }
        Self::check_size(&name, rows, columns.len())?;
        let row_numbers = (2..).take(rows).collect();
        Self { name, columns, header_row: 1, row_numbers, dialect: None }.with_checked_names()
    }

    pub(crate) fn check_size(name: &str, rows: usize, columns: usize) -> Result<(), Error> {
        let sizes = [
            (rows, limits::ROWS, "rows"),
            (columns, limits::COLUMNS, "columns"),
            (rows.saturating_mul(columns), limits::CELLS, "cells"),
        ];
        match sizes.into_iter().find(|(size, limit, _)| size > limit) {
            Some((_, limit, what)) => Err(Error::past_limit(name, limit, what)),
            None => Ok(()),
        }
    }

    /// Drops columns that have neither name nor cells, and names the other nameless ones.
    pub(crate) fn with_checked_names(mut self) -> Result<Self, Error> {
        let (mut seen, mut kept) = (HashMap::new(), Vec::new());
        for (position, mut column) in self.columns.into_iter().enumerate() {
            let letter = rust_xlsxwriter::utility::column_number_to_name(position as u16);
            column.name = column.name.trim().into();
            column.unnamed = column.name.is_empty();
            if column.unnamed && column.values().all(Value::is_empty) {
                continue;
            } else if column.unnamed {
                column.name = format!("column {letter}");
            }
            if let Some(first) = seen.insert(column.name.clone(), letter.clone()) {
                let problem = format!(
                    "columns {first} and {letter} are both called {}",
                    quoted(&column.name)
                );
                return Err(Error::at(
                    Place::file(&self.name).row(self.header_row),
                    NoteKind::Conflict,
                    problem,
                )
                .advise("rename one"));
            }
            kept.push(column);
        }
        self.columns = kept;
        Ok(self)
    }

    /// What messages call the sheet.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same without any folders, for a page that may be passed on.
    pub fn file_name(&self) -> &str {
        self.name.rsplit(std::path::is_separator).next().unwrap_or(&self.name)
    }

    /// How the file is spelt, if it is text.
    pub fn dialect(&self) -> Option<Dialect> {
        self.dialect
    }

    /// Such a file has decimal points, unless its cells show otherwise.
    pub(crate) fn is_comma_separated(&self) -> bool {
        self.dialect.is_some_and(|dialect| dialect.delimiter == b',')
    }

    pub(crate) fn without_cells(&self) -> Self {
        Self { name: self.name.clone(), columns: Vec::new(), row_numbers: Vec::new(), ..*self }
    }

    /// The columns, from the left.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The number of rows under the header that are not empty.
    pub fn rows(&self) -> usize {
        self.row_numbers.len()
    }

    /// The number that a spreadsheet shows beside the header.
    pub fn header_row(&self) -> usize {
        self.header_row
    }

    /// The number that a spreadsheet shows beside a row.
    pub fn row_number(&self, row: usize) -> usize {
        self.row_numbers[row] as usize
    }

    /// The position of the column called `name`, or of the only one that is but for case and spacing.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name).or_else(|| {
            let name = folded(name);
            let mut alike =
                (0..self.columns.len()).filter(|&j| folded(&self.columns[j].name) == name);
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    /// The same, or an error that lists the columns, offers the nearest, and ends with `advice`.
    pub fn find(&self, name: &str, advice: &str) -> Result<usize, Error> {
        self.position(name).ok_or_else(|| {
            let names = || self.columns.iter().map(Column::name);
            let offer = nearest(name, names())
                .map_or(".".into(), |other| format!("; did you mean {}?", quoted(other)));
            let problem = format!(
                "there is no column {}{offer} The columns in row {} are {}. {advice}",
                quoted(name),
                self.header_row,
                listed(names().map(quoted))
            );
            Error::at(Place::file(&self.name), NoteKind::Missing, problem.trim_end())
        })
    }

    /// The position of the column `name`, which the user has called the ID.
    pub fn id_column(&self, name: &str) -> Result<usize, Error> {
        self.find(name, "").map_err(|error| error.remedy(Remedy::option("name another", "id")))
    }

    /// The same sheet with only the given rows, which keep their numbers.
    ///
    /// # Panics
    /// If there is no such row.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let column = |column: &Column| {
            let mut selected = Column::new(column.name(), rows.iter().map(|&row| column.get(row)));
            selected.unnamed = column.unnamed;
            selected
        };
        Self {
            columns: self.columns.iter().map(column).collect(),
            row_numbers: rows.iter().map(|&row| self.row_numbers[row]).collect(),
            ..self.without_cells()
        }
    }

    /// Adds a row after the last, where `cell` gives its value under each column's name.
    pub fn push_row<'v>(&mut self, cell: impl Fn(&str) -> Value<'v>) {
        self.columns.iter_mut().for_each(|column| column.push(cell(&column.name)));
        self.row_numbers
            .push(self.row_numbers.last().map_or(self.header_row as u32, |&last| last) + 1);
    }

    /// Lets a vector stand for each cell of the column `name` among the inputs. `coordinates` has every
    /// row's number for each position in the vector. A missing column is added, with empty cells.
    ///
    /// # Panics
    /// If a coordinate is not given for every row.
    pub fn embed(&mut self, name: &str, coordinates: Vec<Vec<f64>>) {
        assert!(
            coordinates.iter().all(|values| values.len() == self.rows()),
            "every row needs a vector"
        );
        let column = self.position(name).unwrap_or_else(|| {
            self.columns.push(Column::new(name, std::iter::repeat_n(Value::EMPTY, self.rows())));
            self.columns.len() - 1
        });
        let origin = &mut self.columns[column].origin;
        origin.elements = coordinates.into_iter().map(Into::into).collect();
        origin.is_embedded = true;
    }

    /// Empties every cell of a column.
    ///
    /// # Panics
    /// If there is no such column.
    pub fn clear(&mut self, column: usize) {
        self.columns[column] = Column::new(
            self.columns[column].name(),
            std::iter::repeat_n(Value::EMPTY, self.rows()),
        );
    }

    /// The row of each ID in a column, which must give every row one of its own.
    pub fn rows_by_id(
        &self,
        column: usize,
    ) -> Result<HashMap<std::borrow::Cow<'_, str>, usize>, Error> {
        let mut rows = HashMap::with_capacity(self.rows());
        for (row, value) in self.columns[column].values().enumerate() {
            let problem = match rows.entry(value.trimmed()) {
                _ if value.is_empty() => "is no ID".into(),
                Entry::Occupied(first) => {
                    format!("is the ID of row {} too", self.row_number(*first.get()))
                }
                Entry::Vacant(entry) => {
                    entry.insert(row);
                    continue;
                }
            };
            return Err(self
                .at_cell(row, column, NoteKind::Conflict, problem)
                .advise("give each row an ID of its own"));
        }
        Ok(rows)
    }

    /// An error that names a cell and quotes it. `problem` continues the sentence.
    pub fn cell_error(&self, row: usize, column: usize, problem: impl Display) -> Error {
        self.at_cell(row, column, NoteKind::Unreadable, problem)
    }

    /// The same, for an error of any kind.
    pub fn at_cell(
        &self,
        row: usize,
        column: usize,
        kind: NoteKind,
        problem: impl Display,
    ) -> Error {
        let problem = format!("{} {problem}", quoted(self.columns[column].get(row)));
        Error::at(self.column_place(column).row(self.row_number(row)), kind, problem)
    }

    pub(crate) fn column_place(&self, column: usize) -> Place {
        Place::file(&self.name).column(&self.columns[column].name)
    }
}
