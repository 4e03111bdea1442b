//! A target's cells: numbers, limits such as `<0.01`, repeats such as `101; 104`, and states.

use super::number::{self, MARKS, parse_number};
use super::reader::{Reader, is_same_unit};
use crate::text::{folded, quoted};
use crate::{Column, Decimal, Error, NoteKind, Remedy, Sheet, Value};
use fewlabel_domain::{Outcome, Reading, Results};

type Side = fn(f64) -> Reading;

/// The longer signs come first, so that `<=` is not taken for `<`.
const LIMIT_SIGNS: [(&str, Side); 10] = [
    ("<=", Reading::Below),
    (">=", Reading::Above),
    ("<", Reading::Below),
    (">", Reading::Above),
    ("≤", Reading::Below),
    ("≥", Reading::Above),
    ("≦", Reading::Below),
    ("≧", Reading::Above),
    ("＜", Reading::Below),
    ("＞", Reading::Above),
];

pub(crate) struct Outcomes {
    pub(crate) results: Results,
    pub(crate) unit: String,
    pub(crate) mark: Option<Decimal>,
}

/// One number of a cell.
struct Part<'a> {
    row: usize,
    /// `None` for an exact value.
    side: Option<Side>,
    value: Value<'a>,
}

/// The state that a word stands for, if any.
pub(crate) fn state_of(value: Value<'_>, failed: &[String]) -> Option<Outcome> {
    if !failed.is_empty() && failed.iter().any(|word| folded(word) == folded(&value.trimmed()))
        || value.is_one_of(&["failed"])
    {
        Some(Outcome::Failed)
    } else if value.is_gap() {
        Some(Outcome::Open)
    } else if value.is_one_of(&["pending"]) {
        Some(Outcome::Pending)
    } else {
        value.is_one_of(&["skip", "skipped"]).then_some(Outcome::Skipped)
    }
}

/// The numbers in a cell of limits or repeats. `None` if it holds anything else.
fn split<'a>(row: usize, text: &'a str, failed: &[String]) -> Option<Vec<Part<'a>>> {
    let pieces = text
        .split(';')
        .map(str::trim)
        .filter(|piece| state_of(Value::Text(piece), failed).is_none());
    let part = |piece: &'a str| {
        let limit = LIMIT_SIGNS
            .iter()
            .find_map(|&(sign, side)| Some((Some(side), piece.strip_prefix(sign)?.trim_start())));
        let (side, number) = limit.unwrap_or((None, piece));
        parse_number(number).map(|_| Part { row, side, value: Value::Text(number) })
    };
    pieces.map(part).collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty())
}

/// With `one_number`, a limit or a list of repeats is an error.
pub(crate) fn read(
    reader: &Reader<'_>,
    column: usize,
    one_number: bool,
) -> Result<Outcomes, Error> {
    let sheet = reader.sheet;
    let failed = &reader.spelling.failed;
    let cells = &sheet.columns[column];
    let mut results = Results::new(sheet.rows());
    if state_of(Value::EMPTY, failed) == Some(Outcome::Failed) {
        (0..sheet.rows()).for_each(|row| results.set(row, Outcome::Failed));
    }
    let mut parts = Vec::new();
    for (row, value) in cells.filled_cells() {
        match (state_of(value, failed), value) {
            (Some(state), _) => results.set(row, state),
            (None, Value::Text(text))
                if !one_number && let Some(several) = split(row, text, failed) =>
            {
                parts.extend(several)
            }
            (None, _) => parts.push(Part { row, side: None, value }),
        }
    }

    // Limits are read apart, since one may carry the unit that the numbers go without.
    let limits = Vec::from_iter(
        parts.iter().map(|part| part.side.map_or(("", ""), |_| without_unit(part.value))),
    );
    let exact =
        parts.iter().map(|part| if part.side.is_none() { part.value } else { Value::EMPTY });
    let apart = Sheet {
        columns: vec![
            Column::new(cells.name(), exact),
            Column::new(cells.name(), limits.iter().map(|limit| Value::Text(limit.0))),
        ],
        row_numbers: parts.iter().map(|part| sheet.row_numbers[part.row]).collect(),
        ..sheet.without_cells()
    };
    let remedies = [
        Remedy::by_hand(if one_number {
            "write a number, pending, failed or nothing"
        } else {
            "write a number, a limit such as <0.01, pending, failed, skip or nothing"
        }),
        Remedy::option("name a word for a failed run", "failed"),
        Remedy::option("list the classes", "classes"),
    ];
    let remedies = &remedies[..if one_number { 2 } else { 3 }];
    let part_reader = reader.of_parts(&apart);
    let exact = part_reader.numbers(0, remedies)?;
    let beyond = part_reader.numbers(1, remedies)?;
    let has_exact = exact.values.iter().any(|value| !value.is_nan());
    let units = parts
        .iter()
        .zip(&limits)
        .map(|(part, limit)| (part.row, limit.1))
        .filter(|(_, unit)| !unit.is_empty());
    let unit = Some(&exact.unit[..])
        .filter(|unit| !unit.is_empty())
        .or(units.clone().next().map(|first| first.1))
        .unwrap_or_default();
    for (row, own) in units {
        if !is_same_unit(own, unit) {
            return Err(sheet
                .at_cell(
                    row,
                    column,
                    NoteKind::Conflict,
                    format!("is not in {}, as the other cells are", quoted(unit)),
                )
                .advise("write all in one unit"));
        } else if own == "%"
            && has_exact
            && exact.unit.is_empty()
            && !exact.values.iter().any(|&value| value > 2.0)
        {
            return Err(sheet
                .at_cell(
                    row,
                    column,
                    NoteKind::Ambiguous,
                    "is in percent, and the other cells may be fractions",
                )
                .advise("write it as they are written, without %"));
        }
    }

    let reading = |(i, part): (usize, &Part<'_>)| {
        (part.row, part.side.map_or(Reading::Exact(exact.values[i]), |side| side(beyond.values[i])))
    };
    for cell in Vec::from_iter(parts.iter().enumerate().map(reading)).chunk_by(|a, b| a.0 == b.0) {
        results.set(cell[0].0, Outcome::of_readings(cell.iter().map(|part| part.1).collect()));
    }
    let mark = [exact.mark, beyond.mark]
        .into_iter()
        .find(|&mark| mark == Some(Decimal::Comma))
        .unwrap_or(exact.mark);
    Ok(Outcomes { results, unit: if has_exact { exact.unit.clone() } else { unit.into() }, mark })
}

/// A number's text, and its unit.
fn without_unit(value: Value<'_>) -> (&str, &str) {
    let Value::Text(text) = value else { return ("", "") };
    let unit =
        MARKS.iter().find_map(|&mark| number::parse(text, mark)).map_or("", |parsed| parsed.1);
    (text.strip_suffix(unit).or(text.strip_prefix(unit)).unwrap_or(text).trim(), unit)
}
