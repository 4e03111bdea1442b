//! All that every screen needs to know of a project: how it was read, and what is wrong with it.

use super::media;
use super::project::{Project, Snapshot};
use super::start::own_ranges;
use super::tables::to_json;
use crate::campaign::row_numbers;
use crate::cli::labels_file::Grid;
use crate::table::{Column, Keywords, Listing, Sheet};
use crate::{Campaign, Options};
use clap::ArgAction;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

const PREVIEW_ROWS: usize = 5;
/// Of a wider table, the last few columns and as many of the first get a line of their own.
const MOST_COLUMNS: usize = 80;
const LAST_COLUMNS: usize = 10;
const MOST_UNPLACED: usize = 50;

pub(super) fn of(project: &Project, snapshot: &Snapshot) -> Value {
    let campaign = snapshot.campaign.as_ref().ok();
    let notes = snapshot.campaign.as_ref().err().map_or(&[][..], |problem| problem.notes());
    let faulty_rows = |file: &str| {
        Vec::from_iter(
            notes.iter().filter(|note| note.place.file == file).filter_map(|note| note.place.row),
        )
    };
    let sheet = campaign.map(|campaign| &*campaign.sheet).or(snapshot.sheet.as_deref());
    let labels = project.labels.read(&snapshot.options).ok();
    let entries = |keep: &dyn Fn(&Sheet, usize) -> bool| {
        let Some(labels) = &labels else { return Vec::new() };
        let kept = Vec::from_iter(
            (0..labels.rows()).filter(|&entry| keep(labels, entry)).take(MOST_UNPLACED),
        );
        let grid = Grid::new(&labels.select(&kept));
        Vec::from_iter((0..kept.len()).map(|entry| grid.entry(entry)))
    };
    json!({
        "project": project.name,
        "version": snapshot.version(),
        "choices": snapshot.choices,
        "options": schema(),
        "problem": snapshot.campaign.as_ref().err(),
        "table": sheet.map(Sheet::name),
        "columns": sheet.map(|sheet| columns(sheet, campaign)),
        "preview": sheet.map(|sheet| preview(sheet, &faulty_rows(sheet.name()))),
        "ranges": own_ranges(project),
        "has_ranges": snapshot.options.goals.has_ranges(),
        "targets": campaign.map(targets),
        "reading": campaign.map(|campaign| campaign.brief.describe(&campaign.targets)),
        "notes": campaign.map(|campaign| campaign.inputs.remarks()),
        "unplaced": entries(&|_, entry| campaign.is_some_and(|campaign| campaign.entry_rows.get(entry) == Some(&None))),
        "faulty_entries": entries(&|labels, entry| faulty_rows(labels.name()).contains(&labels.row_number(entry))),
        "labels_file": file_name(&project.labels.path),
        "folder": project.folder.display().to_string(),
        "arguments": arguments(project),
        "media": media::KINDS,
    })
}

/// Each option's key, help, and whether it is a switch, a list or one value.
fn schema() -> Vec<Value> {
    let option = |argument: &clap::Arg| {
        let kind = match argument.get_action() {
            ArgAction::Append => "list",
            ArgAction::Set => "one",
            _ => "switch",
        };
        Some(
            json!({ "key": argument.get_long()?.replace('-', "_"), "kind": kind, "help": argument.get_help()?.to_string() }),
        )
    };
    Keywords::schema::<Options>().get_arguments().filter_map(option).collect()
}

fn columns(sheet: &Sheet, campaign: Option<&Campaign>) -> Vec<Value> {
    let count = sheet.columns().len();
    let is_shown = |&(position, _): &(usize, &Column)| {
        position < MOST_COLUMNS - LAST_COLUMNS || position + LAST_COLUMNS >= count
    };
    let column = |(position, column): (usize, &Column)| {
        let first = || column.values().take(2000);
        let examples = Vec::from_iter(
            first()
                .filter(|value| !value.is_empty())
                .take(3)
                .map(|value| String::from_iter(value.trimmed().chars().take(40))),
        );
        let different = BTreeSet::from_iter(
            first().filter(|value| !value.is_gap()).map(|value| value.trimmed()),
        );
        json!({
            "name": column.name(),
            "examples": examples,
            "levels": (different.len() <= 100).then_some(different),
            "has_gaps": first().any(|value| value.is_gap()),
            "read_as": campaign.map(|campaign| read_as(campaign, position, column.name())),
        })
    };
    sheet.columns().iter().enumerate().filter(is_shown).map(column).collect()
}

fn read_as(campaign: &Campaign, position: usize, name: &str) -> String {
    if let Some(target) = campaign.targets.iter().find(|target| target.position == Some(position)) {
        return if target.classes.is_some() { "a result: classes" } else { "a result: numbers" }
            .into();
    }
    let groups = campaign.inputs.groups();
    match groups.iter().find(|group| group.iter().any(|input| input.position() == position)) {
        Some([first, ..]) if first.is_embedded() => "an input: text or vectors".into(),
        Some([only]) if only.is_categorical() => format!("an input: {} categories", only.width()),
        Some([only]) if only.is_time() => "an input: dates or times".into(),
        Some([_]) => "an input: numbers".into(),
        Some(_) => "an input: part of a spectrum".into(),
        None => match campaign.inputs.reason_left_out(name) {
            Some(reason) if !reason.contains("-") => format!("left out: {reason}"),
            _ => "left out".into(),
        },
    }
}

/// The first rows, and those that have a fault.
fn preview(sheet: &Sheet, faulty: &[usize]) -> Value {
    let rows = Vec::from_iter(
        (0..sheet.rows())
            .filter(|&row| row < PREVIEW_ROWS || faulty.contains(&sheet.row_number(row))),
    );
    let before = vec![row_numbers(sheet, &rows)];
    let mut table = to_json(&Listing::around(sheet, rows, before, Vec::new()));
    table["total"] = sheet.rows().into();
    table
}

fn targets(campaign: &Campaign) -> Vec<Value> {
    let target = |(position, target): (usize, &crate::target::TargetColumn)| {
        let counts = campaign.counts(position);
        json!({
            "name": target.name,
            "position": target.position,
            "classes": target.classes.as_ref().map(|classes| classes.names()),
            "is_closed": target.classes.as_ref().is_some_and(|classes| classes.is_closed()),
            "measured": counts.measured,
            "failed": counts.failed,
            "pending": counts.pending,
        })
    };
    campaign.targets.iter().enumerate().map(target).collect()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// What follows a command's name to give the page's answers, in the project's folder.
fn arguments(project: &Project) -> String {
    let word = |path: &Path| {
        let text = path.strip_prefix(&project.folder).unwrap_or(path).display().to_string();
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
        let is_expanded = text.contains(['$', '`', '"', '!']);
        if is_plain {
            text
        } else if is_expanded {
            format!("'{}'", text.replace('\'', "'\\''"))
        } else {
            format!("\"{text}\"")
        }
    };
    let labels =
        project.labels.path.exists().then(|| format!("--labels {}", word(&project.labels.path)));
    Vec::from_iter(
        project
            .table
            .as_deref()
            .map(word)
            .into_iter()
            .chain([format!("--settings {}", word(&project.settings))])
            .chain(labels),
    )
    .join(" ")
}
