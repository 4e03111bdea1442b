//! A result for people to read.

use crate::table::{Listing, Value, printable};
use crate::wording::{counted, rounded};
use comfy_table::CellAlignment;

/// Up to this many of the user's columns are all shown, however wide they are.
const FEW_COLUMNS: usize = 20;
const LONGEST_CELL: usize = 80;
const GAP: usize = 2;

pub(super) fn aligned(listing: &Listing<'_>) -> String {
    let is_own = Vec::from_iter(listing.own_columns().map(|own| own.is_some()));
    let shown = shown_columns(listing, &is_own);
    let mut table = comfy_table::Table::new();
    table
        .load_style(comfy_table::presets::NOTHING)
        .set_header(only(&shown, listing.names().map(clipped)));
    let mut is_numeric = vec![true; shown.len()];
    for row in 0..listing.rows() {
        let cells = only(
            &shown,
            listing.typed(row).zip(&is_own).zip(&shown).map(|((value, &is_own), &is_shown)| {
                if is_shown { spelt(value, is_own) } else { String::new() }
            }),
        );
        for (is_numeric, cell) in is_numeric.iter_mut().zip(&cells) {
            *is_numeric &= cell.is_empty() || cell.replace(',', ".").parse::<f64>().is_ok();
        }
        table.add_row(cells);
    }
    for (column, is_numeric) in table.column_iter_mut().zip(is_numeric) {
        column.set_padding((0, GAP as u16)).set_cell_alignment(if is_numeric {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    match shown.iter().filter(|&&is_shown| !is_shown).count() {
        0 => table.trim_fmt(),
        hidden => format!(
            "{}\nNot shown: {}. To see all, write a file with -o.",
            table.trim_fmt(),
            counted(hidden, "more column")
        ),
    }
}

/// Ours, and of a wide table as many of its first and last columns as fit.
fn shown_columns(listing: &Listing<'_>, is_own: &[bool]) -> Vec<bool> {
    let theirs = Vec::from_iter((0..is_own.len()).filter(|&column| !is_own[column]));
    if theirs.len() <= FEW_COLUMNS {
        return vec![true; is_own.len()];
    }
    let mut widths = Vec::from_iter(listing.names().map(|name| clipped(name).chars().count()));
    for row in 0..listing.rows().min(100) {
        widths.iter_mut().zip(listing.typed(row)).zip(is_own).for_each(
            |((width, value), &is_own)| *width = spelt(value, is_own).chars().count().max(*width),
        );
    }
    let room = terminal_size::terminal_size().map_or(120, |(width, _)| width.0.into());
    let mut shown = is_own.to_vec();
    let mut used: usize = (0..shown.len())
        .filter(|&column| shown[column])
        .map(|column| widths[column] + GAP)
        .sum::<usize>()
        + 1
        + GAP;
    let from_both_ends =
        theirs.iter().zip(theirs.iter().rev()).flat_map(|(&first, &last)| [first, last]);
    for (rank, column) in from_both_ends.take(theirs.len()).enumerate() {
        used += widths[column] + GAP;
        shown[column] = used <= room || rank < 2;
    }
    shown
}

/// The cells that are shown, with a mark where others are left out.
fn only(shown: &[bool], cells: impl Iterator<Item = String>) -> Vec<String> {
    let kept = |(column, cell): (usize, String)| {
        if shown[column] {
            Some(cell)
        } else {
            (column > 0 && shown[column - 1]).then(|| "…".into())
        }
    };
    cells.enumerate().filter_map(kept).collect()
}

fn spelt(value: Value<'_>, is_own: bool) -> String {
    match value {
        Value::Number(number) if is_own => rounded(number, 6),
        Value::Text(text) if is_own => printable(text),
        _ => clipped(&value.to_string()),
    }
}

fn clipped(text: &str) -> String {
    text.char_indices()
        .nth(LONGEST_CELL)
        .map_or_else(|| printable(text), |(end, _)| printable(&text[..end]) + "…")
}

/// Any format, without the characters in a cell that would steer a terminal.
pub(super) fn harmless(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).lines().map(|line| printable(line) + "\n").collect()
}

#[test]
fn no_escape_code_gets_through() {
    assert_eq!(harmless("a,\u{1b}[2J\u{9b}b\rc\r\nd".as_bytes()), "a, [2J b c\nd\n");
}
