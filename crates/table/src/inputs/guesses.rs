//! Reasons to think that a column is not an input. None depends on the order of the rows.

use crate::text::folded;
use crate::values::{MARKS, number};
use crate::{Column, Progress, Sheet, Value, limits};
use std::collections::HashSet;

/// The last words of names that may be those of IDs, but also of quantities or categories.
const NUMBERINGS: &[&str] = &[
    "no", "nr", "num", "number", "#", "index", "idx", "row", "sample", "run", "key", "code",
    "serial", "specimen",
];
const REMARKS: &[&str] = &["note", "notes", "comment", "comments", "remark", "remarks"];

pub(super) fn by_name(sheet: &Sheet, column: &Column) -> Option<&'static str> {
    let name = folded(&column.name);
    let words = Vec::from_iter(name.split([' ', '_', '-', '.']).filter(|word| !word.is_empty()));
    let last = words.last().copied().unwrap_or_default();
    let camel_case = ["ID", "Id"].iter().any(|id| {
        column.name.strip_suffix(id).is_some_and(|stem| stem.ends_with(char::is_lowercase))
    });
    // An inner diameter is an "ID" too, but is seldom whole.
    let has_fractions = || {
        column.values().any(|value| {
            value.trimmed().parse::<f64>().is_ok_and(|number| number.fract().abs() > 0.0)
        })
    };
    let called_id = ["id", "uuid", "guid"].contains(&last)
        || words.first() == Some(&"id")
        || camel_case
        || name == "sampleid";
    let numbering = NUMBERINGS.contains(&last)
        && (words.len() == 1
            || NUMBERINGS.contains(&words[0])
            || last != "index" && last != "number");
    if column.unnamed || name.starts_with("unnamed: ") || name.starts_with("__index_level_") {
        Some("it has no name")
    } else if is_our_output(sheet, &column.name) {
        Some("fewlabel's own output")
    } else if (called_id || numbering && are_distinct(column)) && !has_fractions() {
        Some("an ID")
    } else if REMARKS.contains(&last)
        && column.values().any(|value| !value.is_gap() && value.trimmed().parse::<f64>().is_err())
    {
        Some("free text")
    } else {
        None
    }
}

fn is_our_output(sheet: &Sheet, name: &str) -> bool {
    let has = |name: &str| sheet.columns.iter().any(|column| column.name == name);
    let has_predictions = || sheet.columns.iter().any(|column| column.name.ends_with("_predicted"));
    let begins_as_suggestions =
        || sheet.columns.iter().map(Column::name).take(2).eq(["rank", "row"]);
    match name.rsplit_once('_') {
        Some((_, "predicted")) => true,
        Some((target, "low" | "high")) => has(&format!("{target}_predicted")),
        _ if name == "rank" => begins_as_suggestions(),
        _ if name == "row" => begins_as_suggestions() || has_predictions(),
        _ if name == "trust" => has("trust_reason") || has_predictions(),
        _ if ["trust_reason", "success_chance"].contains(&name) => true,
        _ => ["confidence", "difficulty"].contains(&name) && has_predictions(),
    }
}

pub(super) fn by_cells(column: &Column, progress: &[Progress]) -> Option<&'static str> {
    let is_padded =
        |value| matches!(value, Value::Text(text) if text.len() > 1 && text.starts_with('0'));
    let are_whole = || column.values().all(|value| value.trimmed().parse::<u64>().is_ok());
    if is_filled_afterwards(column, progress) || marks_open_rows(column, progress) {
        Some("filled in after measuring")
    } else if counts_rows(column)
        || are_whole() && column.values().any(is_padded) && are_distinct(column)
    {
        Some("an ID")
    } else {
        None
    }
}

fn is_filled_afterwards(column: &Column, progress: &[Progress]) -> bool {
    let rows = |wanted| (0..progress.len()).filter(move |&row| progress[row] == wanted);
    let filled =
        |wanted, enough| rows(wanted).filter(|&row| !column.get(row).is_gap()).take(enough).count();
    let (open, measured) = (rows(Progress::Open).count(), rows(Progress::Measured).count());
    match filled(Progress::Open, open / 10 + 1) {
        // With one or two open rows, a gap there may be just a gap.
        0 => open >= 3,
        // A rare ingredient may happen to be in the first few measured rows, but not in most of many.
        few => {
            10 * few <= open
                && measured >= 3
                && 5 * filled(Progress::Measured, measured) >= 4 * measured
        }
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

fn counts_rows(column: &Column) -> bool {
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
    column.values().all(|value| seen.insert(value.trimmed()))
}

/// A level that hardly ever comes twice says nothing about another row.
pub(super) fn of_text(column: &Column) -> Option<&'static str> {
    let texts = || column.values().filter(|value| !value.is_gap()).map(Value::trimmed);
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
