//! One worksheet, in memory that follows its filled cells.

use super::{archive, open_document};
use crate::Value;
use crate::values::date::spell_duration;
use calamine::{Data, Dimensions, ExcelDateTime, Reader, Sheets};
use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;

/// A column's number format is that of its first number among this many cells.
const CELLS_WITH_FORMATS: usize = 100_000;
/// No laboratory has dates in the first year of a workbook's calendar: such a value is a duration.
const LONGEST_DURATION: f64 = 366.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    Number(f64),
    Text(Box<str>),
}

/// By column, counting from 0.
pub(super) type Row = BTreeMap<usize, Content>;

pub(super) struct Formula {
    pub(super) text: String,
    pub(super) has_result: bool,
}

/// Rows have the numbers that a spreadsheet shows.
#[derive(Default)]
pub(super) struct Grid {
    pub(super) rows: BTreeMap<usize, Row>,
    /// By column and row.
    pub(super) formulas: BTreeMap<(usize, usize), Formula>,
    pub(super) formats: HashMap<usize, String>,
    merged: Vec<Dimensions>,
}

impl Content {
    /// Dates and truth values become text. `None` for nothing but space.
    fn of(data: &Data) -> Option<Self> {
        let text = match data {
            Data::Float(number) => return Some(Self::Number(*number)),
            Data::Bool(truth) => truth.to_string().to_uppercase(),
            Data::DateTime(moment) => spell(moment),
            Data::DateTimeIso(text) => text.replace('T', " ").trim_end_matches(" 00:00:00").into(),
            Data::DurationIso(text) => {
                seconds_in(text).map_or_else(|| text.clone(), spell_duration)
            }
            _ => data.to_string(),
        };
        (!text.trim().is_empty()).then(|| Self::Text(text.into()))
    }

    pub(super) fn value(&self) -> Value<'_> {
        match self {
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text),
        }
    }
}

impl Grid {
    pub(super) fn read(
        workbook: &mut Sheets<Cursor<&[u8]>>,
        name: &str,
        bytes: &[u8],
    ) -> Result<Self, calamine::Error> {
        let mut grid = Self::default();
        if let Sheets::Xlsx(workbook) = workbook {
            let mut cells = workbook.worksheet_cells_reader(name)?;
            while let Some(cell) = cells.next_cell_with_formula()? {
                let data = Data::from(cell.value);
                grid.insert(cell.pos, &data);
                cell.formula
                    .into_iter()
                    .for_each(|text| grid.insert_formula(cell.pos, text, data != Data::Empty));
            }
            drop(cells);
            grid.read_formats(workbook.worksheet_cells_reader(name)?)?;
        } else {
            let values = workbook.worksheet_range(name)?;
            let formulas = workbook.worksheet_formula(name)?;
            let at = |start: Option<(u32, u32)>, row: usize, column: usize| {
                start.map_or((0, 0), |(top, left)| (top + row as u32, left + column as u32))
            };
            values
                .used_cells()
                .for_each(|(row, column, data)| grid.insert(at(values.start(), row, column), data));
            for (row, column, text) in formulas.used_cells() {
                let position = at(formulas.start(), row, column);
                // These formats store an empty text as they store no result.
                let has_result =
                    values.get_value(position).is_some_and(|data| *data != Data::Empty)
                        || text.contains("\"\"");
                grid.insert_formula(position, text.clone(), has_result);
            }
        }
        grid.merged = match workbook {
            Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(name)?,
            Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(name)?,
            Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(name)?,
            Sheets::Ods(_) => open_document::merged_ranges(
                &archive::part(bytes, "content.xml").unwrap_or_default(),
                name,
            ),
        };
        Ok(grid)
    }

    fn read_formats(
        &mut self,
        mut cells: calamine::XlsxCellReader<'_, Cursor<&[u8]>>,
    ) -> Result<(), calamine::Error> {
        for _ in 0..CELLS_WITH_FORMATS {
            let Some((cell, style)) = cells.next_cell_with_style_id()? else { break };
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let is_number = matches!(
                cell.get_value(),
                calamine::DataRef::Float(_) | calamine::DataRef::DateTime(_)
            );
            if let Some(format) = format.filter(|format| {
                is_number && !["general", "@", ""].contains(&&*format.format_code.to_lowercase())
            }) {
                self.formats
                    .entry(cell.get_position().1 as usize)
                    .or_insert_with(|| format.format_code.clone());
            }
        }
        Ok(())
    }

    fn insert(&mut self, (row, column): (u32, u32), data: &Data) {
        if let Some(content) = Content::of(data) {
            self.rows.entry(row as usize + 1).or_default().insert(column as usize, content);
        }
    }

    fn insert_formula(&mut self, (row, column): (u32, u32), text: String, has_result: bool) {
        self.formulas.insert((column as usize, row as usize + 1), Formula { text, has_result });
    }

    pub(super) fn get(&self, row: usize, column: usize) -> Option<&Content> {
        self.rows.get(&row)?.get(&column)
    }

    pub(super) fn columns_below(&self, header: usize) -> impl Iterator<Item = usize> {
        self.rows.range(header + 1..).flat_map(|(_, cells)| cells.keys().copied())
    }

    /// Gives every cell of a merged range its value, as far as the table goes. A merged title or
    /// header stays one cell.
    pub(super) fn fill_merged_below(&mut self, header: usize) {
        let last_column = self
            .rows
            .get(&header)
            .and_then(|cells| cells.last_key_value())
            .map_or(0, |last| *last.0);
        for Dimensions { start, end } in std::mem::take(&mut self.merged) {
            let rows = start.0 as usize + 1..=end.0 as usize + 1;
            let columns = start.1 as usize..=last_column.min(end.1 as usize);
            let Some(content) = self
                .get(*rows.start(), *columns.start())
                .filter(|_| *rows.start() > header && !rows.is_empty())
                .cloned()
            else {
                continue;
            };
            self.rows.range_mut(rows).for_each(|(_, cells)| {
                cells.extend(columns.clone().map(|column| (column, content.clone())))
            });
        }
    }
}

fn spell(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < LONGEST_DURATION {
        return spell_duration(moment.as_f64() * 86_400.0);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let whole = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
    if milli > 0 {
        format!("{whole}.{milli:03}")
    } else {
        whole.trim_end_matches(" 00:00:00").into()
    }
}

/// The length of an ISO 8601 duration, such as `-P1DT2H30M`.
fn seconds_in(text: &str) -> Option<f64> {
    let part = |part: &str| {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let (_, seconds) = [("D", 86_400.0), ("H", 3600.0), ("M", 60.0), ("S", 1.0)]
            .into_iter()
            .find(|known| known.0 == unit)?;
        Some(number.parse::<f64>().ok()? * seconds)
    };
    let length: f64 = text
        .replace(['P', 'T', '-'], "")
        .split_inclusive(char::is_alphabetic)
        .map(part)
        .sum::<Option<_>>()?;
    Some(if text.starts_with('-') { -length } else { length })
}
