//! A result as a workbook that is fit to hand to a technician.
//!
//! **Invariant:** rounding is a matter of number formats. Every cell holds its full value, and the
//! workbook reads back as the CSV does. Guarded by `a_workbook_keeps_values_formats_and_dates`.

use super::listing::{Listing, Source};
use crate::Value;
use crate::values::{DateFormat, date};
use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};
use std::collections::HashMap;

/// The second sheet's name, by which reading knows to pass it over.
pub(crate) const NOTES_SHEET: &str = "fewlabel notes";
/// Excel's day 0, in days since the year 1, and the first day that its calendar has right.
const EPOCH: f64 = 693_594.0;
const FIRST_DAY: f64 = 61.0;
const ESTIMATE_COLOUR: &str = "#1F4E9E";
const OWN_FILL: &str = "#DDE8F8";
const WIDTHS: (usize, usize) = (6, 60);

/// A number format, and whether the cell is an estimate.
type Look = (String, bool);

impl Listing<'_> {
    pub(super) fn to_xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        if self.rows() >= 1 << 20 {
            return Err(XlsxError::RowColumnLimitError);
        }
        let mut workbook = Workbook::new();
        // A fixed time makes the same result the same bytes.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        self.write_table(workbook.add_worksheet())?;
        let notes = workbook.add_worksheet().set_name(NOTES_SHEET)?.set_column_width(0, 110)?;
        let legend = "Figures in blue italics are the model's estimates, and not measurements. They are shown to the digits that they are worth.";
        let made_by = format!("Made by fewlabel {}.", env!("CARGO_PKG_VERSION"));
        let lines =
            [&made_by].into_iter().chain(&self.about).chain(self.notes()).map(String::as_str);
        for (row, line) in (0..).zip(lines.chain((!self.intervals.is_empty()).then_some(legend))) {
            notes.write_string_with_format(
                row,
                0,
                String::from_iter(line.chars().take(2000)),
                &Format::new().set_text_wrap(),
            )?;
        }
        workbook.save_to_buffer()
    }

    fn write_table(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        let mut widths = Vec::new();
        for (column, (name, source)) in (0..).zip(&self.columns) {
            let bold = Format::new().set_bold().set_border_bottom(FormatBorder::Thin);
            // A header stands over its numbers, which are set to the right.
            let is_numeric = (0..self.rows().min(20))
                .any(|row| matches!(self.parsed(row).nth(column.into()), Some(Value::Number(_))));
            let bold =
                if is_numeric { bold.set_align(FormatAlign::Right) } else { bold.set_indent(1) };
            sheet.write_string_with_format(
                0,
                column,
                name,
                &if matches!(source, Source::Own(_)) {
                    bold.set_background_color(OWN_FILL)
                } else {
                    bold
                },
            )?;
            widths.push(name.chars().count() + 1);
        }
        let [plain, indented] = [0, 1].map(|depth| Format::new().set_indent(depth));
        let mut formats = HashMap::<Look, Format>::new();
        for row in 0..self.rows() {
            let values = Vec::from_iter(self.parsed(row));
            for (column, &value) in values.iter().enumerate() {
                let (number, look, width) = match value {
                    Value::Number(number) => {
                        let look = self.look(column, number, &values);
                        let decimals =
                            look.0.split_once('.').map(|(_, decimals)| decimals.len() + 1);
                        (
                            number,
                            look,
                            decimals.map_or(value.to_string().len().min(16), |decimals| {
                                format!("{number:.0}").len().min(16) + decimals
                            }),
                        )
                    }
                    Value::Text(text)
                        if let Some((serial, format)) = self.moment(column, row, text) =>
                    {
                        (serial, (format, false), text.len() + 1)
                    }
                    Value::Text(text) => {
                        sheet.write_string_with_format(
                            row as u32 + 1,
                            column as u16,
                            text,
                            if text.is_empty() { &plain } else { &indented },
                        )?;
                        widths[column] = widths[column].max(text.chars().count());
                        continue;
                    }
                };
                sheet.write_number_with_format(
                    row as u32 + 1,
                    column as u16,
                    number,
                    formats.entry(look).or_insert_with_key(format_of),
                )?;
                widths[column] = widths[column].max(width);
            }
        }
        for (column, width) in (0..).zip(widths) {
            sheet.set_column_width(column, (width.clamp(WIDTHS.0, WIDTHS.1) + 2) as f64)?;
        }
        sheet.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?.set_landscape();
        Ok(())
    }

    fn look(&self, column: usize, number: f64, row: &[Value<'_>]) -> Look {
        let interval = self.intervals.iter().find(|columns| columns.contains(&column));
        match (&self.columns[column].1, interval.map(|columns| (row[columns[1]], row[columns[2]])))
        {
            (_, Some((Value::Number(low), Value::Number(high)))) if low == high && low != 0.0 => {
                (String::new(), false)
            }
            (_, Some((Value::Number(low), Value::Number(high)))) => (
                digits_down_to(
                    ((high - low) / 10.0).min(number.abs() / 2.0).max((high - low) / 100.0),
                ),
                true,
            ),
            (_, Some(_)) => (digits_down_to(number / 100.0), true),
            (Source::Sheet(cells, _), _) if let Some(format) = &cells.origin.number_format => {
                (format.clone(), false)
            }
            // The general format would show a long whole number as 1.23E+11.
            _ if number.fract() == 0.0 && (1e10..1e15).contains(&number.abs()) => {
                ("0".into(), false)
            }
            (Source::Own(cells), _)
                if ["_chance", "_confidence", "_difficulty"]
                    .iter()
                    .any(|end| cells.name().ends_with(end)) =>
            {
                ("0.00".into(), false)
            }
            _ => (String::new(), false),
        }
    }

    /// A date or a duration as Excel counts it, and a format for it.
    fn moment(&self, column: usize, row: usize, text: &str) -> Option<(f64, String)> {
        let Source::Sheet(cells, _) = &self.columns[column].1 else { return None };
        let is_iso = text.get(..10).is_some_and(|day| {
            day.as_bytes()[4] == b'-' && day.parse::<chrono::NaiveDate>().is_ok()
        });
        // Excel has no time zones, so a time that names one stays text.
        let has_zone =
            text.split_once(':').is_some_and(|(_, clock)| clock.contains(['+', '-', 'Z', 'U']));
        let days = match self.days.iter().find(|read| read.0 == column) {
            _ if has_zone || Value::Text(text).is_gap() => None,
            Some((_, days)) => Some(days[row]),
            None => date::parse(text, &DateFormat::DAY_FIRST)
                .filter(|_| is_iso || cells.origin.number_format.is_some() && text.contains(':')),
        }?;
        let (serial, format) = match days {
            0.0..366.0 if text.contains('.') => (days, "[h]:mm:ss.000"),
            0.0..366.0 => (days, "[h]:mm:ss"),
            _ if days - EPOCH < FIRST_DAY + 366.0 => return None,
            _ if days.fract() == 0.0 => (days - EPOCH, "yyyy-mm-dd"),
            _ => (days - EPOCH, "yyyy-mm-dd hh:mm:ss"),
        };
        let own = cells
            .origin
            .number_format
            .as_deref()
            .filter(|own| own.to_lowercase().contains(['y', 'h', 's']));
        Some((serial, own.unwrap_or(format).into()))
    }
}

/// A number format whose last digit is about `step`.
fn digits_down_to(step: f64) -> String {
    match (-step.abs().log10()).ceil() {
        ..=0.0 | f64::INFINITY => "0".into(),
        decimals @ ..=8.0 => format!("0.{}", "0".repeat(decimals as usize)),
        _ => "0.00E+00".into(),
    }
}

fn format_of((number_format, is_estimate): &Look) -> Format {
    let format = if number_format.is_empty() {
        Format::new()
    } else {
        Format::new().set_num_format(number_format)
    };
    if *is_estimate { format.set_italic().set_font_color(ESTIMATE_COLOUR) } else { format }
}
