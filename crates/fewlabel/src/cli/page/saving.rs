//! Typed results on their way into the labels file.
//!
//! **Invariant:** the browser names a row by its own cells, never by its position, and an entry is
//! written with those cells. So no result lands on another row, however the sheet is changed
//! meanwhile. Guarded by `test_a_sorted_sheet_moves_no_result`.

use super::problem::Problem;
use super::project::Project;
use crate::cli::labels_file::{Answer, Entry, Grid, Style};
use crate::labels::{ENTERED_AS, Labels};
use crate::stage::Candidate;
use crate::table::{Sheet, quoted};
use crate::{Campaign, Outcome};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// One cell that the user has filled.
#[derive(Deserialize)]
pub(super) struct Typed {
    key: Entry,
    target: String,
    text: String,
    /// What the cell showed before.
    #[serde(default)]
    seen: String,
    /// `repeat` or `correction`, once the user has said which.
    entered_as: Option<String>,
}

/// What was done to the labels file. Swapping the two undoes it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Change {
    add: Vec<Entry>,
    remove: Vec<Entry>,
}

/// Why a cell was not saved.
#[derive(Serialize)]
struct Refusal {
    text: String,
    /// Whether it can be saved as a repeat or a correction.
    asks: bool,
}

impl Campaign {
    /// A result as the page shows it.
    pub(super) fn shown_result(&self, row: Option<usize>, target: usize) -> String {
        let outcome = row.map_or(&Outcome::Open, |row| self.results[target].get(row));
        Style::default().spell(&self.targets[target].answer_of(outcome))
    }

    /// The row that each cell is of, unless it is gone or yet to be invented.
    fn locate(&self, cells: &[Typed]) -> Result<Vec<Option<usize>>, Problem> {
        let mut keys = Grid::default();
        cells.iter().for_each(|cell| _ = keys.push(&cell.key));
        self.targets.iter().for_each(|target| _ = keys.column(&target.name));
        Ok(self.match_up(&Sheet::new("the page", keys.columns())?)?.rows)
    }

    fn target_named(&self, name: &str) -> Result<usize, Problem> {
        let gone = || {
            Problem::new(format!(
                "{} is no longer a result. Make it one again under Set up.",
                quoted(name)
            ))
        };
        self.targets.iter().position(|target| target.name == name).ok_or_else(gone)
    }
}

/// Saves each cell that can be saved. The reply has the change, and each cell's text and any refusal.
pub(super) fn save(project: &Project, cells: &[Typed]) -> Result<Value, Problem> {
    let ((change, refusals), after) = project.edit(|snapshot, sheet, grid| {
        let campaign = snapshot.campaign()?;
        let labels = campaign.match_up(sheet)?;
        complete_keys(campaign, &labels, grid);
        let mut change = Change::default();
        let mut refusals = Vec::new();
        let mut styles = Vec::new();
        cells.iter().flat_map(|cell| &cell.key).for_each(|(name, _)| _ = grid.column(name));
        for target in &campaign.targets {
            styles.push(Style::of(target, &labels, grid, &campaign.options)?);
        }
        for (cell, row) in cells.iter().zip(campaign.locate(cells)?) {
            let target = campaign.target_named(&cell.target)?;
            refusals.push(match judge(campaign, cell, row, target) {
                Ok(Some(Answer::Outcome(Outcome::Open))) => {
                    change.put_back(campaign, &labels, grid, row, target);
                    None
                }
                Ok(answer) => {
                    answer.inspect(|answer| change.enter(cell, styles[target].spell(answer)));
                    None
                }
                Err(refusal) => Some(refusal),
            });
        }
        change.apply(grid)?;
        Ok((change, refusals))
    })?;
    let campaign = after.campaign()?;
    let mut replies = Vec::new();
    for ((cell, row), refusal) in cells.iter().zip(campaign.locate(cells)?).zip(refusals) {
        let now = campaign.shown_result(row, campaign.target_named(&cell.target)?);
        replies.push(json!({ "now": now, "refusal": refusal, "is_unplaced": row.is_none() && campaign.ranges.is_none() }));
    }
    Ok(json!({ "change": change, "cells": replies, "version": after.version() }))
}

/// For undoing, and for placing or dropping an entry whose row is gone.
pub(super) fn change(project: &Project, change: &Change) -> Result<Value, Problem> {
    let ((), after) = project.edit(|snapshot, sheet, grid| {
        if let Ok(campaign) = snapshot.campaign() {
            complete_keys(campaign, &campaign.match_up(sheet)?, grid);
        }
        change.apply(grid)
    })?;
    Ok(json!({ "version": after.version() }))
}

/// What to write for a cell: nothing, if the file already says the same.
fn judge(
    campaign: &Campaign,
    cell: &Typed,
    row: Option<usize>,
    target: usize,
) -> Result<Option<Answer>, Refusal> {
    let own = &campaign.targets[target];
    let refuse = |text: String| Refusal { text, asks: false };
    let answer = own.parse_answer(&cell.text, &campaign.options).ok_or_else(|| {
        refuse(match &own.classes {
            Some(classes) => format!(
                "{} is none of the classes; {}",
                quoted(&cell.text),
                classes.offer(&cell.text)
            ),
            None if let Some(problem) = own.unclear_comma(&cell.text, &campaign.options) => problem,
            None => format!(
                "{} is no result. Type a number, a limit such as <0.1, failed or skip.",
                quoted(&cell.text)
            ),
        })
    })?;
    let now = campaign.shown_result(row, target);
    let outcome = row.map_or(&Outcome::Open, |row| campaign.results[target].get(row));
    match answer {
        Answer::Outcome(Outcome::Pending) if *outcome != Outcome::Open => Ok(None),
        _ if outcome.is_awaited() => Ok(Some(answer)),
        Answer::Outcome(Outcome::Open) => Err(refuse(format!(
            "This row has the result {now}. Type another in its place, or skip."
        ))),
        _ if cell.entered_as.is_some() && cell.seen == now => Ok(Some(answer)),
        // The reply to an earlier try may have been lost.
        _ if cell.seen != now && Style::default().spell(&answer) == now => Ok(None),
        _ if cell.seen != now => {
            Err(Refusal { text: format!("This row was given {now} meanwhile."), asks: true })
        }
        _ => Err(Refusal { text: format!("This row already has {now}."), asks: true }),
    }
}

/// Gives the entries that go by their cells any column that the table has gained since.
fn complete_keys(campaign: &Campaign, labels: &Labels<'_>, grid: &mut Grid) {
    let is_missing = |name: &str| labels.sheet.position(name).is_none();
    let some_key =
        labels.rows.iter().flatten().next().map(|&row| campaign.key_of(&Candidate::Listed(row)));
    if !some_key.is_some_and(|key| key.iter().any(|cell| is_missing(&cell.0))) {
        return;
    }
    for (entry, row) in
        labels.rows.iter().enumerate().filter_map(|(entry, row)| Some((entry, (*row)?)))
    {
        for (name, cell) in
            campaign.key_of(&Candidate::Listed(row)).into_iter().filter(|cell| is_missing(&cell.0))
        {
            let column = grid.column(&name);
            grid.entries[entry][column] = cell;
        }
    }
}

impl Change {
    /// The cells of one row share an entry.
    fn enter(&mut self, cell: &Typed, text: String) {
        let mut start = Vec::from_iter(cell.key.iter().filter(|cell| !cell.1.is_empty()).cloned());
        start.extend(cell.entered_as.iter().map(|kind| (ENTERED_AS.into(), kind.clone())));
        let is_free = |name: &str| {
            name != cell.target && name != ENTERED_AS && cell.key.iter().all(|own| own.0 != name)
        };
        match self.add.last_mut().filter(|last| {
            last.strip_prefix(&start[..])
                .is_some_and(|rest| rest.iter().all(|cell| is_free(&cell.0)))
        }) {
            Some(last) => last.push((cell.target.clone(), text)),
            None => self.add.push([start, vec![(cell.target.clone(), text)]].concat()),
        }
    }

    /// Removes the entries that only mark a row as pending, for `target` among others.
    fn put_back(
        &mut self,
        campaign: &Campaign,
        labels: &Labels<'_>,
        grid: &mut Grid,
        row: Option<usize>,
        target: usize,
    ) {
        let columns =
            Vec::from_iter(campaign.targets.iter().map(|target| grid.column(&target.name)));
        for entry in
            (0..labels.rows.len()).filter(|&entry| row.is_some() && labels.rows[entry] == row)
        {
            let cell = |column: usize| grid.entries[entry][column].trim().to_lowercase();
            let only_marks = cell(columns[target]) == "pending"
                && columns.iter().all(|&column| ["", "pending"].contains(&&*cell(column)));
            self.remove.extend(
                Some(grid.entry(entry)).filter(|entry| only_marks && !self.remove.contains(entry)),
            );
        }
    }

    fn apply(&self, grid: &mut Grid) -> Result<(), Problem> {
        if !self.remove.iter().all(|entry| grid.remove(entry)) {
            return Err(Problem::new("That entry was changed meanwhile, so nothing was done."));
        }
        self.add.iter().for_each(|entry| _ = grid.push(entry));
        Ok(())
    }
}
