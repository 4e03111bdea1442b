//! XLSX, XLS and ODS.

mod archive;
mod formulas;
mod grid;
mod open_document;

use super::builder::Builder;
use super::header::{self, HEAD_ROWS, HeadRow};
use crate::text::{folded, listed, quoted};
use crate::write::NOTES_SHEET;
use crate::{Error, Layout, NoteKind, Place, Remedy, Sheet, Value};
use calamine::{Reader, SheetType, SheetVisible};
use grid::Grid;
use std::collections::BTreeSet;
use std::io::Cursor;

pub(super) fn read(
    file: &str,
    bytes: &[u8],
    layout: &Layout,
    keys: &[&str],
) -> Result<Sheet, Error> {
    archive::check(file, bytes)?;
    let damaged = |reason: calamine::Error| {
        Error::unreadable(file, format!("this workbook cannot be read ({reason})"))
            .advise("remove any password and save it again, as XLSX or CSV")
    };
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut worksheets = workbook.sheets_metadata().to_vec();
    worksheets.retain(|sheet| {
        sheet.typ == SheetType::WorkSheet && (sheet.name != NOTES_SHEET || layout.sheet.is_some())
    });
    // Formulas may draw on any sheet, but one that cannot be read matters only if it is needed.
    let grids = Vec::from_iter(
        worksheets.iter().map(|sheet| Grid::read(&mut workbook, &sheet.name, bytes)),
    );
    let chosen = choose(file, &worksheets, &grids, layout, keys);
    let mut grids = Vec::from_iter(worksheets.iter().map(|sheet| sheet.name.clone()).zip(grids));
    let first_unreadable = grids.iter().position(|grid| grid.1.is_err());
    let (name, grid) = grids.swap_remove(chosen.or_else(|error| first_unreadable.ok_or(error))?);
    let mut grid = grid.map_err(damaged)?;
    let others =
        Vec::from_iter(grids.into_iter().filter_map(|(name, grid)| Some((name, grid.ok()?))));

    let file = &if worksheets.len() > 1 {
        format!("{file}, sheet {}", quoted(&name))
    } else {
        file.into()
    };
    let head = head(&grid);
    let header = header::find(file, &head, layout, keys)?;
    grid.fill_merged_below(header.number);
    // Past the header's last cell, only the columns that hold something take room.
    let columns = Vec::from_iter(BTreeSet::from_iter(
        (0..header.cells.len()).chain(grid.columns_below(header.number)),
    ));
    let names = Vec::from_iter(
        columns.iter().map(|&column| header.cells.get(column).unwrap_or_default().into()),
    );
    let mut builder = Builder::new(file, header.number, &names, layout)?;
    for (&number, cells) in &grid.rows {
        builder.push(
            number,
            columns
                .iter()
                .map(|column| cells.get(column).map_or(Value::EMPTY, grid::Content::value)),
        )?;
    }
    let is_read = |number| number > header.number && !layout.skips(number);
    let book = formulas::Book::new(&grid, &others, archive::awaits_calculation(bytes));
    for (position, &column) in columns.iter().enumerate() {
        let origin = builder.origin(position);
        origin.number_format = grid.formats.get(&column).cloned();
        book.inspect(file, column, &is_read, origin);
    }
    builder.finish()
}

/// The position of the sheet that the user names, or else of the only one that suits best.
fn choose(
    file: &str,
    sheets: &[calamine::Sheet],
    grids: &[Result<Grid, calamine::Error>],
    layout: &Layout,
    keys: &[&str],
) -> Result<usize, Error> {
    let refuse = |problem: String| {
        let choose =
            format!("choose from {}", listed(sheets.iter().map(|sheet| quoted(&sheet.name))));
        Error::at(Place::file(file), NoteKind::Ambiguous, problem)
            .remedy(Remedy::option(choose, "sheet"))
    };
    if let Some(wanted) = &layout.sheet {
        let found = sheets.iter().position(|sheet| folded(&sheet.name) == folded(wanted));
        return found.ok_or_else(|| refuse(format!("there is no sheet {}", quoted(wanted))));
    }
    let merit = |(sheet, grid): (&calamine::Sheet, &Result<Grid, _>)| {
        let head = grid.as_ref().map(head).unwrap_or_default();
        (
            head.iter().any(|row| row.holds(keys)),
            !head.is_empty(),
            sheet.visible == SheetVisible::Visible,
        )
    };
    let merits = Vec::from_iter(sheets.iter().zip(grids).map(merit));
    let best = merits.iter().max().copied().unwrap_or_default();
    let key = quoted(keys.first().unwrap_or(&""));
    match Vec::from_iter((0..sheets.len()).filter(|&sheet| merits[sheet] == best))[..] {
        [only] if best.0 || grids.iter().all(Result::is_ok) => Ok(only),
        _ if best.0 => Err(refuse(format!("several sheets have a column {key}"))),
        _ => Err(refuse(format!("no sheet has a column {key}"))),
    }
}

fn head(grid: &Grid) -> Vec<HeadRow> {
    let row = |(&number, cells): (&usize, &grid::Row)| {
        let width = cells.last_key_value().map_or(0, |last| last.0 + 1);
        HeadRow {
            number,
            cells: (0..width)
                .map(|column| {
                    cells.get(&column).map_or(String::new(), |cell| cell.value().to_string())
                })
                .collect(),
        }
    };
    grid.rows.iter().take(HEAD_ROWS).map(row).collect()
}
