//! Results that are kept apart from the table, matched to it by ID.

use crate::table::{self, Column, NoteKind, Place, Remedy, Sheet, Spelling, Target, quoted};
use crate::{Error, Options, Outcome};
use fewlabel_engine::Results;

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
            table::Error::at(
                Place::file(sheet.name()),
                NoteKind::Missing,
                "labels are matched to rows by ID",
            )
            .remedy(Remedy::option("name that column", "id"))
        })?;
        let in_table = table.rows_by_id(table.id_column(id)?)?;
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
            let remedy = Remedy::option("say that the file holds other targets only", "new_target");
            let found = options.targets.first().map(|name| sheet.find(name, "")).transpose();
            found.map_err(|error| error.advise("correct its header").remedy(remedy))?;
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

    /// Adds this file's results for the target `name` to those of `table`.
    pub(crate) fn merge_into(
        &self,
        results: &mut Results,
        unit: &mut String,
        name: &str,
        table: &Sheet,
        spelling: &Spelling,
    ) -> Result<(), Error> {
        let Some(here) = self.target(name, spelling)? else { return Ok(()) };
        if unit.is_empty() {
            *unit = here.unit().into();
        } else if !here.unit().is_empty() && here.unit() != unit {
            let problem = format!(
                "{} is in {} here and in {unit} in {}",
                quoted(name),
                here.unit(),
                table.name()
            );
            return Err(table::Error::at(
                Place::file(self.sheet.name()),
                NoteKind::Conflict,
                problem,
            )
            .advise("write both alike")
            .into());
        }
        for (entry, outcome) in here.results().known() {
            let row = self.rows[entry];
            match results.get(row) {
                there if there.is_measured() && outcome.is_measured() && there != outcome => {
                    return Err(self.conflict(entry, name, table));
                }
                there if stage(outcome) > stage(there) => results.set(row, outcome.clone()),
                _ => {}
            }
        }
        Ok(())
    }

    /// The error for a cell that the table holds too, with another value.
    pub(crate) fn conflict(&self, entry: usize, name: &str, table: &Sheet) -> Error {
        let position = |sheet: &Sheet| sheet.position(name).unwrap_or(0);
        let row = self.rows[entry];
        let there = quoted(table.columns()[position(table)].get(row));
        let problem =
            format!("differs from {there} in {}, row {}", table.name(), table.row_number(row));
        self.sheet
            .at_cell(entry, position(self.sheet), NoteKind::Conflict, problem)
            .advise("delete the wrong one")
            .into()
    }
}

/// Of two states of one cell, the later one in a measurement's life holds.
fn stage(outcome: &Outcome) -> usize {
    match outcome {
        Outcome::Open => 0,
        Outcome::Pending => 1,
        Outcome::Skipped => 2,
        Outcome::Measured(_) => 4,
        _ => 3,
    }
}
