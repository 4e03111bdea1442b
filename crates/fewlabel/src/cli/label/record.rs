//! A campaign and its labels file, kept in step. Each row has one entry, which is changed in place.

use crate::cli::labels_file::{Answer, Grid, LabelsFile, Style};
use crate::labels::EnteredAs;
use crate::stage::Candidate;
use crate::table::{self, NoteKind, Place, Sheet};
use crate::{Campaign, Error, Options, Outcome};
use std::sync::Arc;

pub(super) const NO_ANSWER: Answer = Answer::Outcome(Outcome::Open);

/// After an error, the file and the campaign hold the same as before.
pub(super) struct Record {
    pub(super) campaign: Campaign,
    file: LabelsFile,
    /// Without the rows that the file adds to it under ranges.
    table: Arc<Sheet>,
}

impl Record {
    pub(super) fn open(
        table: Arc<Sheet>,
        file: LabelsFile,
        options: &Options,
    ) -> Result<Self, Error> {
        Ok(Self {
            campaign: Campaign::assemble(table.clone(), Some(&file.read(options)?), options, true)?,
            file,
            table,
        })
    }

    /// Changes one cell from `old` to `new`, and brings the campaign up to date with the whole file.
    pub(super) fn change(
        &mut self,
        row: usize,
        target: usize,
        old: &Answer,
        new: &Answer,
    ) -> Result<(), Error> {
        let options = &self.campaign.options;
        let sheet = self.file.read(options)?;
        let campaign = self.campaign.with_labels(&self.table, &sheet)?;
        let labels = campaign.match_up(&sheet)?;
        let key = campaign.key_of(&Candidate::Listed(row));
        let mut grid = Grid::new(&sheet);
        let key_columns = Vec::from_iter(key.iter().map(|cell| grid.column(&cell.0)));
        let columns =
            Vec::from_iter(campaign.targets.iter().map(|target| grid.column(&target.name)));
        let own = &campaign.targets[target];
        let stored = own.read_in(&labels, options)?;
        let answer = |entry: usize| {
            stored.as_ref().map_or(NO_ANSWER, |stored| own.answer_of(stored.results().get(entry)))
        };
        let entries = || (0..sheet.rows()).filter(|&entry| labels.rows[entry] == Some(row));
        let latest = entries().rfind(|&entry| answer(entry) != NO_ANSWER);
        if latest.map_or(NO_ANSWER, answer) != *old {
            let problem = "this cell was changed in the file meanwhile";
            return Err(table::Error::at(Place::file(sheet.name()), NoteKind::Conflict, problem)
                .advise("look at it there")
                .into());
        }
        let entry = latest
            .or(entries().find(|&entry| labels.entered_as[entry] == EnteredAs::Unsaid))
            .unwrap_or_else(|| grid.push(&key));
        grid.entries[entry][columns[target]] =
            Style::of(own, &labels, &mut grid, options)?.spell(new);
        // Under ranges, an entry with no result is all the record that there is of its row.
        let is_bare = grid.entries[entry]
            .iter()
            .enumerate()
            .all(|(column, cell)| cell.is_empty() || key_columns.contains(&column));
        if campaign.ranges.is_none() && is_bare {
            grid.entries.remove(entry);
        }
        self.save(&grid)
    }

    /// Writes down an invented row, with no result yet.
    pub(super) fn add(&mut self, invented: &Candidate) -> Result<(), Error> {
        let mut grid = Grid::new(&self.file.read(&self.campaign.options)?);
        grid.push(&self.campaign.key_of(invented));
        self.campaign.targets.iter().for_each(|target| _ = grid.column(&target.name));
        self.save(&grid)
    }

    fn save(&mut self, grid: &Grid) -> Result<(), Error> {
        self.campaign = self.file.rewrite(grid, &self.campaign.options, |labels| {
            self.campaign.with_labels(&self.table, labels)
        })?;
        Ok(())
    }
}
