//! The predictions, sorted and filtered. They are computed once for each state of the files.

use super::problem::Problem;
use super::project::Snapshot;
use super::tables::{Query, is_found, to_json};
use crate::table::{Column, Listing, Value, parse_number};
use crate::{Campaign, Level};
use rayon::prelude::*;

/// A page of the rows that the `query` asks for.
pub(super) fn screen(snapshot: &Snapshot, query: &Query) -> Result<serde_json::Value, Problem> {
    let (listing, total) = select(snapshot, query, true)?;
    let mut table = to_json(&listing);
    table["total"] = total.into();
    // The sheet's own cell knows nothing of a result that was entered or corrected here.
    let campaign = snapshot.campaign()?;
    for (target, own) in campaign.targets.iter().enumerate() {
        let is_own = |column: &serde_json::Value| column["name"] == *own.name;
        let mut columns = table["columns"].as_array().into_iter().flatten();
        let Some(column) = columns.position(is_own) else { continue };
        for (line, &row) in listing.sheet_rows().iter().enumerate() {
            table["rows"][line][column] = campaign.shown_result(Some(row), target).into();
        }
    }
    Ok(table)
}

/// All of them.
pub(super) fn listing<'a>(snapshot: &'a Snapshot, query: &Query) -> Result<Listing<'a>, Problem> {
    Ok(select(snapshot, query, false)?.0)
}

fn select<'a>(
    snapshot: &'a Snapshot,
    query: &Query,
    is_paged: bool,
) -> Result<(Listing<'a>, usize), Problem> {
    let campaign = snapshot.campaign()?;
    let predicted =
        snapshot.predictions.get_or_compute(|| campaign.predicted_columns(Level::default()))?;
    let (columns, notes) = &*predicted;
    let trust =
        columns.iter().find(|column| column.name() == "trust").filter(|_| !query.only.is_empty());
    let wanted = query.wanted();
    let is_shown = |&row: &usize| {
        trust.is_none_or(|trust| trust.get(row) == Value::Text(&query.only))
            && is_found(&campaign.sheet, row, &wanted)
    };
    let mut rows: Vec<usize> =
        (0..campaign.sheet.rows()).into_par_iter().filter(is_shown).collect();
    // The listing begins with the row's number.
    match query.sort.and_then(|position| {
        campaign.sheet.columns().iter().chain(columns).enumerate().nth(position.checked_sub(1)?)
    }) {
        Some((position, column)) => sort(&mut rows, campaign, position, column, query.descending),
        None if query.descending => rows.reverse(),
        None => {}
    }
    let shown = if is_paged { query.page_of(&rows) } else { &rows };
    let own = columns
        .iter()
        .map(|column| Column::new(column.name(), shown.iter().map(|&row| column.get(row))));
    Ok((
        campaign
            .prediction_listing(shown.to_vec(), own.collect(), Level::default())
            .with_remarks(notes.clone()),
        rows.len(),
    ))
}

/// Numbers by their value, then texts, and empty cells last in either direction.
fn sort(
    rows: &mut [usize],
    campaign: &Campaign,
    position: usize,
    column: &Column,
    descending: bool,
) {
    let input = campaign.inputs.all().iter().find(|input| {
        input.position() == position && !input.is_categorical() && !input.is_embedded()
    });
    let number = |row: usize| match (input, column.get(row)) {
        (Some(input), _) => input.values()[row],
        (_, Value::Number(number)) => number,
        (_, Value::Text(text)) => parse_number(text).unwrap_or(f64::NAN),
    };
    let numbers: Vec<f64> = (0..campaign.sheet.rows()).into_par_iter().map(number).collect();
    rows.par_sort_by(|&a, &b| {
        let by_text = || {
            if numbers[a].is_nan() {
                column.get(a).trimmed().cmp(&column.get(b).trimmed())
            } else {
                std::cmp::Ordering::Equal
            }
        };
        let order = numbers[a].total_cmp(&numbers[b]).then_with(by_text);
        let is_empty = |row: usize| numbers[row].is_nan() && column.get(row).is_empty();
        is_empty(a).cmp(&is_empty(b)).then(if descending { order.reverse() } else { order })
    });
}
