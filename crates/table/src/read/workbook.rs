//! XLSX, XLS and ODS.

use super::builder::Builder;
use super::header::{self, HEAD_ROWS, HeadRow};
use crate::text::{folded, listed, quoted};
use crate::{Error, Layout, NoteKind, Place, Remedy, Sheet, Value, limits};
use calamine::{Data, ExcelDateTime, Range, Reader, SheetType};
use std::io::{Cursor, Read};

pub(super) fn read(
    file: &str,
    bytes: &[u8],
    layout: &Layout,
    keys: &[&str],
) -> Result<Sheet, Error> {
    check_unpacked_size(file, bytes)?;
    let damaged = |reason| {
        Error::unreadable(file, format!("this workbook cannot be read ({reason})"))
            .advise("remove any password and save it again, as XLSX or CSV")
    };
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let worksheets =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names = Vec::from_iter(worksheets.map(|sheet| sheet.name.clone()));
    let mut found = Vec::new();
    for name in names
        .iter()
        .filter(|name| layout.sheet.as_ref().is_none_or(|wanted| folded(wanted) == folded(name)))
    {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        let head = head(&range);
        if !head.is_empty() || names.len() == 1 || layout.sheet.is_some() {
            found.push((name, head.iter().any(|row| row.holds(keys)), head, range));
        }
    }
    if found.iter().any(|sheet| sheet.1) {
        found.retain(|sheet| sheet.1);
    }
    let [(name, _, head, range)] = &found[..] else {
        let problem = match &layout.sheet {
            Some(wanted) => format!("there is no sheet {}", quoted(wanted)),
            None if found.iter().any(|sheet| sheet.1) => {
                format!("several sheets have a column {}", quoted(keys[0]))
            }
            None => format!("no sheet has a column {}", quoted(keys.first().unwrap_or(&""))),
        };
        let choose = format!("choose from {}", listed(names.iter().map(quoted)));
        return Err(Error::at(Place::file(file), NoteKind::Ambiguous, problem)
            .remedy(Remedy::option(choose, "sheet")));
    };
    let file =
        &if names.len() > 1 { format!("{file}, sheet {}", quoted(name)) } else { file.into() };
    let header = header::find(file, head, layout, keys)?;
    check_formulas(file, range, &workbook.worksheet_formula(name).map_err(damaged)?, |number| {
        number > header.number && !layout.skips(number)
    })?;
    let mut builder = Builder::new(file, header.number, &header.cells, layout)?;
    for (number, cells) in rows(range) {
        builder.push(number, cells.iter().map(value))?;
    }
    builder.finish()
}

/// Unpacks to count, since the sizes that an archive states may be false.
fn check_unpacked_size(file: &str, bytes: &[u8]) -> Result<(), Error> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut left = limits::UNPACKED_BYTES;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        if part.size() >= left || {
            left -= std::io::copy(&mut part.take(left), &mut std::io::sink()).unwrap_or(0);
            left == 0
        } {
            return Err(Error::past_limit(file, limits::UNPACKED_BYTES, "bytes when unpacked"));
        }
    }
    Ok(())
}

/// A program that writes formulas may store no results, and they would pass for empty cells.
fn check_formulas(
    file: &str,
    values: &Range<Data>,
    formulas: &Range<String>,
    is_read: impl Fn(usize) -> bool,
) -> Result<(), Error> {
    let (top, left) = formulas.start().unwrap_or_default();
    for (row, column, formula) in formulas.used_cells() {
        let place = (top + row as u32, left + column as u32);
        let number = place.0 as usize + 1;
        if is_read(number) && values.get_value(place).is_none_or(|value| *value == Data::Empty) {
            return Err(Error::in_row(
                file,
                number,
                format!("the formula {} has no stored result", quoted(formula)),
                [Remedy::by_hand("open the workbook in a spreadsheet and save it")],
            ));
        }
    }
    Ok(())
}

/// Rows that are not empty, with their numbers, from column A on, and with dates and truth values as text.
fn rows(range: &Range<Data>) -> impl Iterator<Item = (usize, Vec<Data>)> {
    let (top, left) = range.start().unwrap_or_default();
    let plain = |data: &Data| match data {
        Data::Empty | Data::Float(_) | Data::String(_) => data.clone(),
        Data::Bool(truth) => Data::String(truth.to_string().to_uppercase()),
        Data::DateTime(moment) => Data::String(spell(moment)),
        Data::DateTimeIso(text) => {
            Data::String(text.replace('T', " ").trim_end_matches(" 00:00:00").into())
        }
        Data::DurationIso(text) => Data::String(
            text.trim_start_matches("PT").trim_end_matches('S').replace(['H', 'M'], ":"),
        ),
        Data::Int(_) | Data::Error(_) => Data::String(data.to_string()),
    };
    let filled = (top as usize + 1..)
        .zip(range.rows())
        .filter(|(_, cells)| cells.iter().any(|cell| *cell != Data::Empty));
    filled.map(move |(number, cells)| {
        (number, (0..left).map(|_| Data::Empty).chain(cells.iter().map(plain)).collect())
    })
}

fn value(data: &Data) -> Value<'_> {
    match data {
        Data::Float(number) => Value::Number(*number),
        Data::String(text) => Value::Text(text),
        _ => Value::EMPTY,
    }
}

fn spell(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64() * 86_400.0).round() as i64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        .trim_end_matches(" 00:00:00")
        .into()
}

fn head(range: &Range<Data>) -> Vec<HeadRow> {
    let rows = rows(range).map(|(number, cells)| HeadRow {
        number,
        cells: cells.iter().map(|cell| value(cell).to_string()).collect(),
    });
    rows.filter(|row| row.filled() > 0).take(HEAD_ROWS).collect()
}
