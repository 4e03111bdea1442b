//! Reasons to think that a column is not an input. None depends on the order of the rows.

use crate::text::folded;
use crate::values::{MARKS, number};
use crate::{Column, Progress, Sheet, Value, limits};
use std::collections::HashSet;

/// The last words of names that may be those of counters, but also of quantities or categories.
const NUMBERINGS: &[&str] = &[
    "no",
    "nr",
    "num",
    "number",
    "n°",
    "#",
    "index",
    "idx",
    "row",
    "sample",
    "run",
    "key",
    "code",
    "serial",
    "specimen",
    "entry",
    "experiment",
    "exp",
    "trial",
    "test",
    "order",
    "item",
    "record",
    "obs",
    "case",
    "nummer",
    "numero",
    "número",
    "versuch",
    "probe",
];
/// Names that say nothing more, over the numbers from 1 on.
const BARE_COUNTERS: &[&str] = &["n", "i", "s/n", "...1", "line", "batch", "mix", "recipe"];
const BOOKKEEPING: &[&str] =
    &["priority", "status", "done", "round", "stage", "batch", "queue", "flag", "week"];
pub(super) const MARKS_MEASURED_ROWS: &str = "it marks the measured rows";
const REMARKS: &[&str] = &["note", "notes", "comment", "comments", "remark", "remarks"];

fn words(name: &str) -> Vec<&str> {
    name.split([' ', '_', '-', '.']).filter(|word| !word.is_empty()).collect()
}

fn is_called_id(column: &Column) -> bool {
    let name = folded(&column.name);
    let words = words(&name);
    let is_camel_case = ["ID", "Id"].iter().any(|id| {
        column.name.strip_suffix(id).is_some_and(|stem| stem.ends_with(char::is_lowercase))
    });
    words.last().is_some_and(|last| ["id", "uuid", "guid"].contains(last))
        || words.first() == Some(&"id")
        || is_camel_case
        || name == "sampleid"
}

/// Whether the column is an ID of something that many rows share, as `ligand_id` is.
pub(super) fn names_levels(column: &Column) -> bool {
    is_called_id(column) && words(&folded(&column.name)) != ["id"] && !has_fractions(column)
}

/// An inner diameter is an "ID" too, but is seldom whole.
fn has_fractions(column: &Column) -> bool {
    column
        .values()
        .any(|value| value.trimmed().parse::<f64>().is_ok_and(|number| number.fract().abs() > 0.0))
}

pub(super) fn by_name(sheet: &Sheet, column: &Column, targets: &[&str]) -> Option<&'static str> {
    let name = folded(&column.name);
    let words = words(&name);
    let last = words.last().copied().unwrap_or_default();
    // Repeated measurements repeat a sample's own ID a few times.
    let most_repeats =
        if words.iter().all(|word| *word == "id" || NUMBERINGS.contains(word)) { 4 } else { 2 };
    let is_id = || {
        let different = HashSet::<_>::from_iter(column.values().map(Value::trimmed)).len();
        most_repeats * different > column.values().len()
            || different > limits::LEVELS
            || different == 0
    };
    let numbering = NUMBERINGS.contains(&last)
        && (words.len() == 1
            || NUMBERINGS.contains(&words[0])
            || last != "index" && last != "number");
    if column.unnamed || name.starts_with("unnamed: ") || name.starts_with("__index_level_") {
        Some("it has no name")
    } else if is_our_output(sheet, &column.name, targets) {
        Some("fewlabel's own output")
    } else if (is_called_id(column) && is_id() || numbering && are_distinct(column))
        && !has_fractions(column)
        || BARE_COUNTERS.contains(&&*name) && counts_rows(column)
    {
        Some("an ID")
    } else if REMARKS.contains(&last)
        && column.values().any(|value| !value.is_gap() && value.trimmed().parse::<f64>().is_err())
    {
        Some("free text")
    } else {
        None
    }
}

fn is_our_output(sheet: &Sheet, name: &str, targets: &[&str]) -> bool {
    let has = |name: &str| sheet.columns.iter().any(|column| column.name == name);
    let is_predicted = |stem: &str| {
        has(&format!("{stem}_predicted"))
            && (has(stem)
                || has("goal_chance")
                || has(&format!("{stem}_confidence"))
                || targets.iter().any(|target| folded(target) == folded(stem))
                || has(&format!("{stem}_low")) && has(&format!("{stem}_high")))
    };
    let has_predictions = || {
        sheet
            .columns
            .iter()
            .filter_map(|column| column.name.strip_suffix("_predicted"))
            .any(is_predicted)
    };
    let begins_as_suggestions =
        || sheet.columns.iter().map(Column::name).take(2).eq(["rank", "row"]);
    match name.rsplit_once('_') {
        Some((_, "estimate")) => has("goal_chance"),
        Some((stem, "predicted" | "low" | "high" | "confidence" | "difficulty")) => {
            is_predicted(stem) || has(&format!("{stem}_estimate")) && has("goal_chance")
        }
        // A column of ours that was pasted back, and then renamed to make way for a new one.
        Some((stem, "input")) => {
            has(stem)
                && is_our_output(sheet, stem, targets)
                && !["rank", "row", "trust", "confidence", "difficulty"].contains(&stem)
        }
        _ if name == "rank" => begins_as_suggestions(),
        _ if name == "row" => begins_as_suggestions() || has_predictions(),
        _ if name == "trust" => has("trust_reason") || has_predictions(),
        _ if ["trust_reason", "success_chance", "goal_chance"].contains(&name) => true,
        _ if ["why", "measured"].contains(&name) => has("goal_chance"),
        _ => ["confidence", "difficulty"].contains(&name) && has_predictions(),
    }
}

pub(super) fn by_cells(column: &Column, progress: &[Progress]) -> Option<&'static str> {
    let is_padded =
        |value| matches!(value, Value::Text(text) if text.len() > 1 && text.starts_with('0'));
    let are_whole = || column.values().all(|value| value.trimmed().parse::<u64>().is_ok());
    if is_filled_afterwards(column, progress) || marks_open_rows(column, progress) {
        Some("filled in after measuring")
    } else if marks_measured_rows(column, progress) {
        Some(MARKS_MEASURED_ROWS)
    } else if are_whole() && column.values().any(is_padded) && are_distinct(column) {
        Some("an ID")
    } else {
        None
    }
}

fn is_filled_afterwards(column: &Column, progress: &[Progress]) -> bool {
    let rows = |wanted| (0..progress.len()).filter(move |&row| progress[row] == wanted);
    let filled =
        |wanted, enough| rows(wanted).filter(|&row| !column.get(row).is_gap()).take(enough).count();
    let count = |wanted| progress.iter().map(|&own| usize::from(own == wanted)).sum::<usize>();
    let open = count(Progress::Open);
    match filled(Progress::Open, open / 10 + 1) {
        // With one or two open rows, a gap there may be just a gap.
        0 => open >= 3,
        // A rare ingredient may happen to be in the first few measured rows, but not in most of many.
        few if 10 * few <= open => {
            let measured = count(Progress::Measured);
            measured >= 3 && 5 * filled(Progress::Measured, measured) >= 4 * measured
        }
        _ => false,
    }
}

/// A formula on the result shows 0 where there is none, and a column "done" says no.
fn marks_open_rows(column: &Column, progress: &[Progress]) -> bool {
    let cells = |wanted| {
        let rows = (0..progress.len()).filter(move |&row| progress[row] == wanted);
        rows.map(|row| folded(&column.get(row).trimmed()))
    };
    let only =
        |wanted| cells(wanted).next().filter(|first| cells(wanted).all(|cell| cell == *first));
    let Some(mark) = only(Progress::Open) else { return false };
    let is_a_mark = match MARKS.iter().find_map(|&decimal| number::parse(&mark, decimal)) {
        Some((number, _)) => number == 0.0,
        None => only(Progress::Measured).is_some(),
    };
    let has = |count: usize, wanted| cells(wanted).nth(count - 1).is_some();
    is_a_mark
        && has(5, Progress::Open)
        && has(3, Progress::Measured)
        && cells(Progress::Measured).all(|cell| cell != mark)
}

/// One value in all measured rows, and in no open one. An ordinary number there is taken for a
/// setting that has yet to be varied.
fn marks_measured_rows(column: &Column, progress: &[Progress]) -> bool {
    let cells = |wanted| {
        (0..progress.len())
            .filter(move |&row| progress[row] == wanted)
            .map(|row| folded(&column.get(row).trimmed()))
    };
    let Some(mark) = cells(Progress::Measured).next() else { return false };
    let is_bookkeeping = words(&folded(&column.name)).iter().any(|word| BOOKKEEPING.contains(word));
    (is_bookkeeping
        || number::parse_number(&mark)
            .is_none_or(|number| number.abs() <= 1.0 && number.fract() == 0.0))
        && cells(Progress::Measured).all(|cell| cell == mark)
        && cells(Progress::Open).all(|cell| cell != mark)
        && [Progress::Measured, Progress::Open]
            .into_iter()
            .all(|wanted| cells(wanted).nth(4).is_some())
}

pub(super) fn counts_rows(column: &Column) -> bool {
    let rows = column.values().len();
    let mut seen = vec![false; rows + 1];
    let is_new = |value: Value<'_>| {
        let number = value.trimmed().trim_end_matches(".0").parse::<usize>().ok();
        number
            .and_then(|number| seen.get_mut(number))
            .is_some_and(|seen| !std::mem::replace(seen, true))
    };
    rows >= 3 && column.values().all(is_new) && !(seen[0] && seen[rows])
}

fn are_distinct(column: &Column) -> bool {
    let mut seen = HashSet::new();
    column.values().filter(|value| !value.is_gap()).all(|value| seen.insert(value.trimmed()))
}

/// A level that hardly ever comes twice says nothing about another row.
pub(super) fn of_text(column: &Column) -> Option<&'static str> {
    let texts = || {
        column
            .values()
            .filter(|value| !value.is_gap() || value.trimmed() == "Na")
            .map(Value::trimmed)
    };
    let (count, levels) = (texts().count(), HashSet::<_>::from_iter(texts()));
    let wordy = 2 * levels.iter().filter(|level| level.split_whitespace().count() > 4).count()
        > levels.len();
    if levels.len() == count && count >= 3 {
        Some(if wordy || count < column.values().len() { "free text" } else { "an ID" })
    } else if 2 * levels.len() > count && (wordy || levels.len() > 20)
        || wordy && levels.len() > limits::LEVELS
    {
        Some("free text")
    } else {
        None
    }
}
