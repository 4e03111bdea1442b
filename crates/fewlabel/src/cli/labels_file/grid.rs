//! The cells of a labels file, as they were typed.

use crate::table::{Column, Dialect, Listing, Sheet, Value, folded};

/// Column names and their cells.
pub(in crate::cli) type Entry = Vec<(String, String)>;

#[derive(Default)]
pub(in crate::cli) struct Grid {
    names: Vec<String>,
    pub(in crate::cli) entries: Vec<Vec<String>>,
    pub(super) dialect: Dialect,
}

impl Grid {
    pub(in crate::cli) fn new(sheet: &Sheet) -> Self {
        let cells = |entry: usize| {
            sheet.columns().iter().map(|column| column.get(entry).to_string()).collect()
        };
        Self {
            names: sheet.columns().iter().map(|column| column.name().into()).collect(),
            entries: (0..sheet.rows()).map(cells).collect(),
            dialect: sheet.dialect().unwrap_or_default(),
        }
    }

    /// The column `name`, which is added if it is missing.
    pub(in crate::cli) fn column(&mut self, name: &str) -> usize {
        let exact = self.names.iter().position(|own| own == name);
        exact
            .or_else(|| self.names.iter().position(|own| folded(own) == folded(name)))
            .unwrap_or_else(|| {
                self.names.push(name.into());
                self.entries.iter_mut().for_each(|cells| cells.push(String::new()));
                self.names.len() - 1
            })
    }

    /// Adds an entry at the end, and returns its position.
    pub(in crate::cli) fn push(&mut self, entry: &Entry) -> usize {
        let position = self.entries.len();
        self.entries.push(vec![String::new(); self.names.len()]);
        for (name, cell) in entry {
            let column = self.column(name);
            self.entries[position][column].clone_from(cell);
        }
        position
    }

    /// The cells of one entry that are not empty.
    pub(in crate::cli) fn entry(&self, position: usize) -> Entry {
        self.names
            .iter()
            .cloned()
            .zip(self.entries[position].iter().cloned())
            .filter(|cell| !cell.1.is_empty())
            .collect()
    }

    /// Removes the last entry that is this one or, failing that, that has since gained further cells.
    pub(in crate::cli) fn remove(&mut self, entry: &Entry) -> bool {
        let holding = || {
            (0..self.entries.len())
                .rev()
                .map(|position| (position, self.entry(position)))
                .filter(|(_, own)| entry.iter().all(|cell| own.contains(cell)))
        };
        let found =
            holding().find(|(_, own)| own.len() == entry.len()).or_else(|| holding().next());
        found.map(|(position, _)| self.entries.remove(position)).is_some()
    }

    pub(in crate::cli) fn columns(&self) -> Vec<Column> {
        let column = |(column, name): (usize, &String)| {
            Column::new(name, self.entries.iter().map(|cells| Value::Text(&cells[column])))
        };
        self.names.iter().enumerate().map(column).collect()
    }

    pub(super) fn to_csv(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Listing::new(self.columns()).write_csv(self.dialect, &mut bytes)?;
        Ok(bytes)
    }
}
