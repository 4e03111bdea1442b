//! The round of showing a row, asking and saving.

use super::prompt::{Menu, Reply, ask, doubt, help, read_line, show};
use super::record::{NO_ANSWER, Record};
use crate::cli::arguments::TableArguments;
use crate::cli::failure::{Failure, tell};
use crate::cli::labels_file::{Answer, LabelsFile};
use crate::cli::output::check_paths;
use crate::cli::progress::working;
use crate::wording::counted;
use crate::{Error, Outcome};
use std::collections::BTreeSet;
use std::path::Path;

/// What `undo` takes back.
enum Step {
    Saved { row: usize, target: usize, answer: Answer },
    Deferred { row: usize },
}

struct Session {
    record: Record,
    steps: Vec<Step>,
    /// One for each target.
    menus: Vec<Menu>,
}

pub(in crate::cli) fn run(table: &TableArguments) -> Result<(), Failure> {
    let path = table.labels.clone().unwrap_or_default();
    if table.path.iter().chain([&path]).any(|path| path == Path::new("-")) {
        return Err(Failure::Usage(
            "label reads your answers from standard input, so the table and the labels must be \
             files"
                .into(),
        ));
    }
    check_paths(&Vec::from_iter(table.path.iter().chain(&table.options.goals.ranges)), &[&path])?;
    let record = working("Reading", || {
        Record::open(table.sheet()?.into(), LabelsFile::lock(&path)?, &table.options)
    })?;
    let campaign = &record.campaign;
    tell(campaign.reading().iter().map(String::as_str).chain(campaign.inputs.notes()));
    tell(BTreeSet::from_iter(campaign.targets.iter().map(help)));
    tell(campaign.cell_cautions()?.iter().map(ToString::to_string));
    let mut session =
        Session { menus: vec![Menu::default(); campaign.targets.len()], record, steps: Vec::new() };
    let outcome = session.converse();
    let saved = session.steps.iter().filter(|step| matches!(step, Step::Saved { .. })).count();
    tell([format!("Saved {} in {}.", counted(saved, "answer"), path.display())]);
    outcome
}

impl Session {
    fn converse(&mut self) -> Result<(), Failure> {
        let mut current = None;
        loop {
            if current.is_none_or(|row| self.open_target(row).is_none()) {
                current = working("Choosing a row", || self.next_row())?;
            }
            let Some(row) = current else {
                tell(["No open row is left to show."]);
                return Ok(());
            };
            let target = self.open_target(row).unwrap_or(0);
            let campaign = &self.record.campaign;
            show(campaign, row)?;
            match ask(&campaign.targets[target], &mut self.menus[target], &campaign.options)? {
                Reply::Answer(answer) => {
                    if let Answer::Outcome(outcome) = &answer {
                        tell(doubt(&campaign.results[target], outcome));
                    }
                    self.save(row, target, answer)?;
                }
                Reply::Later => {
                    self.steps.push(Step::Deferred { row });
                    current = None;
                }
                Reply::Undo => current = self.undo()?.or(current),
                Reply::Quit => return Ok(()),
            }
        }
    }

    /// An answer that cannot be saved is kept until it can, or until the user gives it up.
    fn save(&mut self, row: usize, target: usize, answer: Answer) -> Result<(), Failure> {
        let lost = format!("the answer for {} was not saved", self.record.campaign.id_of(row));
        while let Err(error) = self.record.change(row, target, &NO_ANSWER, &answer) {
            tell([format!("So far {lost}: {error}")]);
            let reply = loop {
                let reply = read_line("Press Enter to try again, or type undo or quit> ")?
                    .map(|line| line.trim().to_lowercase());
                if reply
                    .as_deref()
                    .is_none_or(|word| ["", "undo", "u", "quit", "q"].contains(&word))
                {
                    break reply;
                }
            };
            match reply.as_deref() {
                Some("") => {}
                Some("undo" | "u") => return Ok(()),
                _ => return Err(crate::table::Error::new(lost, error).into()),
            }
        }
        self.steps.push(Step::Saved { row, target, answer });
        Ok(())
    }

    /// For this one pick, the open cells of deferred rows count as pending.
    fn next_row(&mut self) -> Result<Option<usize>, Error> {
        let campaign = &self.record.campaign;
        let mut results = campaign.results.clone();
        for step in &self.steps {
            let &Step::Deferred { row } = step else { continue };
            let open = results.iter_mut().filter(|results| *results.get(row) == Outcome::Open);
            open.for_each(|results| results.set(row, Outcome::Pending));
        }
        if campaign.ranges.is_none() {
            return Ok(campaign.pick(&results, 1)?.first().copied());
        }
        // Under ranges, the rows that are under way come first. A new one is written down before it is shown.
        let rows = campaign.sheet.rows();
        if let Some(row) =
            (0..rows).find(|&row| results.iter().any(|results| *results.get(row) == Outcome::Open))
        {
            return Ok(Some(row));
        }
        let Some(invented) = campaign.next_rows(1)?.pop() else { return Ok(None) };
        self.record.add(&invented).map(|()| Some(rows))
    }

    fn open_target(&self, row: usize) -> Option<usize> {
        self.record.campaign.results.iter().position(|results| *results.get(row) == Outcome::Open)
    }

    /// The row of the step that was taken back.
    fn undo(&mut self) -> Result<Option<usize>, Error> {
        let row = match self.steps.last() {
            Some(&Step::Saved { row, target, ref answer }) => {
                self.record.change(row, target, answer, &NO_ANSWER).map(|()| Some(row))?
            }
            Some(&Step::Deferred { row }) => Some(row),
            None => None,
        };
        self.steps.pop();
        tell([row.map_or("There is nothing to undo since this command began.".into(), |row| {
            format!("Took back the answer for {}.", self.record.campaign.id_of(row))
        })]);
        Ok(row)
    }
}
