//! Finds the header under any titles.

use crate::text::folded;
use crate::{Error, Layout, NoteKind, Place, Remedy};

/// The header is looked for in this many rows that are not empty.
pub(super) const HEAD_ROWS: usize = 200;

/// A row near the top.
#[derive(Clone)]
pub(super) struct HeadRow {
    pub(super) number: usize,
    pub(super) cells: csv::StringRecord,
}

impl HeadRow {
    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim_start().is_empty()).count()
    }

    pub(super) fn holds(&self, keys: &[&str]) -> bool {
        let keys: std::collections::HashSet<String> = keys.iter().map(|key| folded(key)).collect();
        self.cells.iter().any(|cell| keys.contains(&folded(cell)))
    }
}

/// The first row that holds a key. A title or a note on the set-up may hold one too, but it has
/// fewer cells than the table is wide.
pub(super) fn find<'a>(
    file: &str,
    head: &'a [HeadRow],
    layout: &Layout,
    keys: &[&str],
) -> Result<&'a HeadRow, Error> {
    if let Some(number) = layout.header_row {
        let problem = format!("row {number} is empty or not among the first {HEAD_ROWS}");
        return head.iter().find(|row| row.number == number).ok_or_else(|| {
            Error::at(Place::file(file), NoteKind::Missing, problem)
                .remedy(Remedy::option("name another", "header_row"))
        });
    }
    let widest = head.iter().map(HeadRow::filled).max().unwrap_or(0);
    let wide = || head.iter().filter(|row| 2 * row.filled() > widest);
    let keyed = wide().chain(head).find(|row| row.holds(keys));
    keyed.or(wide().next()).ok_or_else(|| {
        Error::at(Place::file(file), NoteKind::Missing, "there is nothing in it")
            .advise("give it a header and a row for each candidate")
    })
}
