//! Results that are kept apart from the table, matched to it by ID.

use crate::campaign::{TargetColumn, precedence};
use crate::table::{Column, Sheet, Spelling, Target};
use crate::{Cell, Error, Options};

pub(crate) struct Labels<'a> {
    pub(crate) sheet: &'a Sheet,
    /// For each row here, the table's row of the same ID.
    pub(crate) rows: Vec<usize>,
}

impl<'a> Labels<'a> {
    pub(crate) fn match_up(
        sheet: &'a Sheet,
        table: &Sheet,
        options: &Options,
    ) -> Result<Self, Error> {
        let id = options.roles.id.as_deref().ok_or_else(|| {
            Error::at(sheet.name(), "labels are matched to rows by ID; name that column with --id")
        })?;
        let in_table = table.rows_by_id(table.find(id, "Check --id.")?)?;
        let column = sheet.find(id, "A labels file has the ID column and then the targets.")?;
        sheet.rows_by_id(column)?;
        let row = |row: usize| {
            let unknown = || {
                sheet.cell_error(
                    row,
                    column,
                    format!("is not an ID in {}; correct it or delete the row", table.name()),
                )
            };
            in_table.get(&sheet.columns()[column].get(row).trimmed()).copied().ok_or_else(unknown)
        };
        let labels = Self { sheet, rows: (0..sheet.rows()).map(row).collect::<Result<_, _>>()? };
        // Under a misspelt header, results would be left out without a word.
        if sheet.columns().len() > 1
            && !options.new_target
            && options.targets.iter().all(|name| labels.column(name).is_none())
        {
            let advice =
                "Correct its header, or pass --new-target if the file holds other targets only.";
            options.targets.first().map(|name| sheet.find(name, advice)).transpose()?;
        }
        Ok(labels)
    }

    pub(crate) fn column(&self, name: &str) -> Option<&'a Column> {
        self.sheet.position(name).map(|position| &self.sheet.columns()[position])
    }

    /// The numbers of the target `name`, if the file has it.
    pub(crate) fn target(&self, name: &str, spelling: &Spelling) -> Result<Option<Target>, Error> {
        let read = |column: &Column| {
            let as_told = || Target::read(self.sheet, name, spelling);
            // `label` writes decimal points, whatever the table has.
            let has_commas = column.values().any(|value| value.trimmed().contains(','));
            if has_commas {
                as_told()
            } else {
                Target::read(self.sheet, name, &Spelling::default()).or_else(|_| as_told())
            }
        };
        Ok(self.column(name).map(read).transpose()?)
    }

    pub(crate) fn merge_into(
        &self,
        target: &mut TargetColumn,
        table: &Sheet,
        spelling: &Spelling,
    ) -> Result<(), Error> {
        let Some(here) = self.target(&target.name, spelling)? else { return Ok(()) };
        if target.unit.is_empty() {
            target.unit = here.unit().into();
        } else if !here.unit().is_empty() && here.unit() != target.unit {
            let problem = format!(
                "\"{}\" is in {} here and in {} in {}; write both alike",
                target.name,
                here.unit(),
                target.unit,
                table.name()
            );
            return Err(Error::at(self.sheet.name(), problem));
        }
        for (place, (&row, &cell)) in self.rows.iter().zip(here.cells()).enumerate() {
            match (target.cells[row], cell) {
                (Cell::Measured(there), Cell::Measured(here)) if there != here => {
                    return Err(self.conflict(place, &target.name, table));
                }
                (there, _) if precedence(cell) > precedence(there) => target.cells[row] = cell,
                _ => {}
            }
        }
        Ok(())
    }

    /// The error for a cell that the table holds too, with another value.
    pub(crate) fn conflict(&self, place: usize, name: &str, table: &Sheet) -> Error {
        let (row, position) = (self.rows[place], |sheet: &Sheet| sheet.position(name).unwrap_or(0));
        let there = table.columns()[position(table)].get(row);
        let problem = format!(
            "differs from \"{there}\" in {}, row {}; delete the wrong one",
            table.name(),
            table.row_number(row)
        );
        self.sheet.cell_error(place, position(self.sheet), problem).into()
    }
}
