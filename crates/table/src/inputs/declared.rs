//! Inputs that a file of ranges names.

use super::guesses;
use super::input::Input;
use crate::values::{Kind, Reader};
use crate::{Error, Sheet};

/// An input whose kind is known beforehand.
#[derive(Clone, Debug)]
pub struct Declared {
    /// Its column's name.
    pub name: String,
    /// Those of a category, to which the sheet may add others. A number has none.
    pub levels: Vec<String>,
    /// Whether models should see its logarithm.
    pub is_log: bool,
}

impl Declared {
    pub(super) fn read(&self, reader: &Reader<'_>) -> Result<Input, Error> {
        let sheet = reader.sheet;
        let column = sheet
            .find(&self.name, "The ranges name it.")
            .map_err(|error| error.advise("spell it alike in both"))?;
        sheet.columns[column].origin.fault.clone().map_or(Ok(()), Err)?;
        if self.levels.is_empty() {
            let input = Input::numeric(reader, column, Kind::Numbers)?;
            return if self.is_log { input.on_log_scale(sheet) } else { Ok(input) };
        }
        let mut input = Input::categorical(reader, column)?;
        input.add_levels(&self.levels);
        Ok(input)
    }
}

/// Why a column that the ranges do not name is left out.
pub(super) fn reason_for_other(sheet: &Sheet, column: usize, id: Option<usize>) -> &'static str {
    let cells = &sheet.columns[column];
    let guess = guesses::by_name(sheet, cells, &[]).or_else(|| {
        guesses::of_text(cells)
            .filter(|_| cells.values().all(|value| crate::parse_number(&value.trimmed()).is_none()))
    });
    match guess {
        _ if id == Some(column) => "the ID",
        Some(reason) => reason,
        None => "not in the ranges",
    }
}
