//! Rows that are not candidates: units, totals and notes.

use crate::text::{folded, quoted};
use crate::values::outcomes::state_of;
use crate::values::{Kind, MARKS, Reader, number};
use crate::{Column, Error, Remedy, Sheet, Value};
use rayon::prelude::*;
use std::collections::HashSet;

const SUMMARIES: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "average",
    "averages",
    "avg",
    "mean",
    "median",
    "min",
    "minimum",
    "max",
    "maximum",
    "sd",
    "std",
    "stdev",
    "std dev",
    "standard deviation",
    "count",
    "summe",
    "gesamt",
    "mittelwert",
    "moyenne",
    "promedio",
];

/// In the `exempt` columns, "Average" or "max" may be a level.
pub(crate) fn check(reader: &Reader<'_>, exempt: &[usize]) -> Result<(), Error> {
    let sheet = reader.sheet;
    let is_number = |value: Value<'_>| {
        MARKS.iter().any(|&mark| number::parse(&value.trimmed(), mark).is_some())
    };
    if sheet.rows() > 2 && !sheet.columns.iter().any(|column| is_number(column.get(0))) {
        let is_unit = |&column: &usize| {
            let value = sheet.columns[column].get(0);
            let is_a_result = state_of(value, &reader.spelling.failed).is_some()
                || value.trimmed().contains(['<', '>', '≤', '≥', ';']);
            !is_a_result && reader.kind(column) == Kind::Numbers
        };
        if let Some(column) = (0..sheet.columns.len()).find(is_unit) {
            let (text, name) =
                (quoted(sheet.columns[column].get(0)), quoted(sheet.columns[column].name()));
            return Err(Error::in_row(
                sheet.name(),
                sheet.row_number(0),
                format!("this looks like a row of units, with {text} under {name}"),
                [Remedy::by_hand("delete it"), Remedy::by_hand("correct that cell")],
            ));
        }
    }
    let summaries: Vec<_> = sheet.columns.par_iter().map(summary_row).collect();
    for (position, column) in sheet.columns.iter().enumerate() {
        if let Some(row) = summaries[position]
            .filter(|_| !exempt.contains(&position) || reader.kind(position) == Kind::Numbers)
        {
            let (text, name) = (quoted(column.get(row)), quoted(column.name()));
            let problem = format!("{text} under {name} looks like a summary of other rows");
            return Err(Error::in_row(
                sheet.name(),
                sheet.row_number(row),
                problem,
                [
                    Remedy::set("keep it as a category", "categorical", column.name()),
                    Remedy::by_hand("delete it"),
                ],
            ));
        }
    }
    if ends_in_a_nameless_summary(sheet, exempt) {
        let problem = "its numbers are the means or totals of the other rows";
        return Err(Error::in_row(
            sheet.name(),
            sheet.row_number(sheet.rows() - 1),
            problem,
            [Remedy::by_hand("delete it")],
        ));
    }
    Ok(())
}

/// A design's centre point has the mean inputs too, but does not leave its ID or category out.
fn ends_in_a_nameless_summary(sheet: &Sheet, exempt: &[usize]) -> bool {
    let Some(last) = sheet.rows().checked_sub(1).filter(|&last| last >= 5) else { return false };
    let is_left_out = |(position, column): (usize, &Column)| {
        !exempt.contains(&position)
            && column.get(last).is_empty()
            && !column.values().take(last).any(Value::is_empty)
    };
    let sums_up = |column: &Column, mark| {
        let read = |value: Value<'_>| number::parse(&value.trimmed(), mark).map(|parsed| parsed.0);
        let others = Vec::from_iter(column.values().take(last).filter_map(read));
        let total: f64 = others.iter().sum();
        let is_near = |expected: f64| {
            read(column.get(last))
                .is_some_and(|own| (own - expected).abs() <= 0.005 * expected.abs())
        };
        is_near(total) || is_near(total / others.len() as f64)
    };
    let filled = || sheet.columns.iter().filter(|column| !column.get(last).is_empty());
    sheet.columns.iter().enumerate().any(is_left_out)
        && filled().count() >= 2
        && filled().all(|column| MARKS.iter().any(|&mark| sums_up(column, mark)))
}

fn summary_row(column: &Column) -> Option<usize> {
    // Every summary has one of these letters, and a column of numbers has none.
    let bytes = || column.all_text().bytes();
    if bytes().fold(0, u8::max) < b'A' || !bytes().any(|byte| b"amst".contains(&(byte | 0x20))) {
        return None;
    }
    let rows = column.values().len();
    let text = |row: usize| column.get(row).trimmed();
    let is_summary =
        |row: usize| Value::Text(text(row).trim_end_matches([':', '.'])).is_one_of(SUMMARIES);
    let first_word = |row: usize| folded(text(row).split([' ', ':']).next().unwrap_or_default());
    let is_only_one = |row: usize| {
        (0..rows)
            .filter(|&other| {
                text(other)
                    .get(..3)
                    .is_some_and(|start| first_word(row).starts_with(&start.to_lowercase()))
                    && first_word(other) == first_word(row)
            })
            .count()
            <= 1
    };
    // "Total (n = 30)" under the table.
    let is_footer =
        |&row: &usize| SUMMARIES[..9].contains(&first_word(row).as_str()) && is_only_one(row);
    let is_no_level = |&row: &usize| {
        2 * HashSet::<_>::from_iter((0..rows).map(text)).len() > rows + 1
            || rows - row <= 8 && is_only_one(row)
    };
    (0..rows)
        .find(|&row| is_summary(row))
        .filter(is_no_level)
        .or_else(|| (rows.saturating_sub(3)..rows).find(is_footer))
}
