//! Rows as the browser gets them. No reply grows with the table.

use crate::table::{Listing, Sheet, Value};
use crate::wording::rounded;
use serde_json::json;

pub(super) const PAGE_ROWS: usize = 50;
/// Of a wider table, the first and the last of its own columns are shown.
const FIRST_COLUMNS: usize = 24;
const LAST_COLUMNS: usize = 4;

/// The columns that are shown, each with its position in the listing, and each row's cells.
pub(super) fn to_json(listing: &Listing<'_>) -> serde_json::Value {
    let is_own = Vec::from_iter(listing.own_columns().map(|own| own.is_some()));
    let theirs = Vec::from_iter((0..is_own.len()).filter(|&column| !is_own[column]));
    let hidden =
        theirs.get(FIRST_COLUMNS..theirs.len().saturating_sub(LAST_COLUMNS)).unwrap_or_default();
    let is_shown = |column: usize| hidden.binary_search(&column).is_err();
    let names = Vec::from_iter(listing.names());
    let spelt = |(column, value): (usize, Value<'_>)| match value {
        Value::Number(share)
            if is_own[column]
                && ["_chance", "_confidence", "_difficulty"]
                    .iter()
                    .any(|end| names[column].ends_with(end)) =>
        {
            format!("{:.0}%", if share < 1.0 { (100.0 * share).min(99.0) } else { 100.0 })
        }
        Value::Number(number) if is_own[column] => rounded(number, 4),
        _ => value.to_string(),
    };
    let column = |position: usize| json!({ "name": names[position], "position": position, "is_own": is_own[position] });
    let row = |row: usize| {
        Vec::from_iter(listing.typed(row).enumerate().filter(|cell| is_shown(cell.0)).map(spelt))
    };
    json!({
        "columns": Vec::from_iter((0..names.len()).filter(|&position| is_shown(position)).map(column)),
        "rows": Vec::from_iter((0..listing.rows()).map(row)),
        "hidden": hidden.len(),
        "notes": listing.remarks(),
    })
}

/// Whether a row has this number, or a cell that holds the lower-case text `wanted`.
pub(super) fn is_found(sheet: &Sheet, row: usize, wanted: &str) -> bool {
    let holds = |text: &str| {
        if text.is_ascii() {
            text.as_bytes()
                .windows(wanted.len())
                .any(|part| part.eq_ignore_ascii_case(wanted.as_bytes()))
        } else {
            text.to_lowercase().contains(wanted)
        }
    };
    match wanted.strip_prefix("row ").and_then(|number| number.parse::<usize>().ok()) {
        Some(number) => sheet.row_number(row) == number,
        None => {
            wanted.is_empty()
                || sheet.columns().iter().any(|column| holds(&column.get(row).trimmed()))
        }
    }
}

/// Which rows of a long list are wanted.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub(super) struct Query {
    search: String,
    /// A state of the results, or a level of trust. All rows, if it is empty.
    pub(super) only: String,
    offset: usize,
    /// A column's position in the listing.
    pub(super) sort: Option<usize>,
    pub(super) descending: bool,
}

impl Query {
    pub(super) fn wanted(&self) -> String {
        self.search.trim().to_lowercase()
    }

    pub(super) fn page_of<'a>(&self, rows: &'a [usize]) -> &'a [usize] {
        let rest = &rows[self.offset.min(rows.len())..];
        &rest[..PAGE_ROWS.min(rest.len())]
    }
}
