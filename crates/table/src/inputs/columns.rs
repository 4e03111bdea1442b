//! What one column becomes: inputs, or a reason to leave it out.

use super::guesses;
use super::input::Input;
use super::progress::Progress;
use super::roles::Told;
use crate::text::quoted;
use crate::values::{Kind, Reader, codes};
use crate::{Column, Error, Note, NoteKind, Remedy, Value};
use std::collections::BTreeSet;

/// Cells that are enough to tell codes from quantities.
const SAMPLED_CELLS: usize = 2000;

pub(super) enum Use {
    /// One, or one for each position of a list.
    Inputs(Vec<Input>),
    LeftOut(&'static str),
}

/// A column that the user has named is not second-guessed.
pub(super) fn read(
    reader: &Reader<'_>,
    column: usize,
    targets: &[&str],
    progress: &[Progress],
    told: Told,
) -> Result<Use, Error> {
    let sheet = reader.sheet;
    let cells = &sheet.columns[column];
    let by_name = guesses::by_name(sheet, cells, targets).filter(|_| !told.named);
    if let Some(reason) =
        cells.origin.unusable.or(by_name.filter(|_| cells.origin.elements.is_empty()))
    {
        return Ok(Use::LeftOut(reason));
    }
    cells.origin.fault.clone().map_or(Ok(()), Err)?;
    if !cells.origin.elements.is_empty() {
        return Ok(Use::Inputs(
            (0..cells.origin.elements.len())
                .map(|element| Input::of_list(sheet, column, element))
                .collect(),
        ));
    } else if cells.values().all(|value| value.is_gap() && value.trimmed() != "Na") {
        return Ok(Use::LeftOut("empty"));
    } else if !told.named
        && let Some(reason) = guesses::by_cells(cells, progress)
    {
        return Ok(Use::LeftOut(reason));
    }

    let (kind, note) = kind_of(reader, column, told);
    let mut input = match kind {
        Kind::Text
            if !told.named
                && note.is_none()
                && let Some(reason) = guesses::of_text(cells) =>
        {
            return Ok(Use::LeftOut(reason));
        }
        Kind::Text => Input::categorical(reader, column)?,
        kind => Input::numeric(reader, column, kind)?,
    };
    input.notes.extend(note.map(|note| note.at(sheet.column_place(column))));
    Ok(if input.is_constant() && !told.named {
        Use::LeftOut("constant")
    } else {
        Use::Inputs(vec![input])
    })
}

/// How to read the cells and, if there are two ways, a note that names both.
fn kind_of(reader: &Reader<'_>, column: usize, told: Told) -> (Kind, Option<Note>) {
    let cells = &reader.sheet.columns[column];
    let kind = if told.categorical { Kind::Text } else { reader.kind(column) };
    let name = quoted(cells.name());
    let assume = |text: String, remedy| Some(Note::new(NoteKind::Assumption, text).remedy(remedy));
    if told.numeric && !told.categorical {
        return (if kind == Kind::Text { Kind::Numbers } else { kind }, None);
    } else if kind == Kind::Text
        || cells.values().all(Value::is_gap)
        || guesses::names_levels(cells)
    {
        return (Kind::Text, None);
    } else if !told.named && guesses::counts_rows(cells) {
        return (
            kind,
            assume(
                format!(
                    "{name} has one row for each whole number, and is read as a sweep. If it only numbers the rows, it is no input."
                ),
                Remedy::ignore(cells.name()),
            ),
        );
    }
    if reader.is_plain(column) {
        return (kind, None);
    }
    let different = different_texts(cells);
    let Some(both) = codes::two_readings(&different, reader.spelling.date_format.is_some()) else {
        return (kind, None);
    };
    let example = quoted(different[0]);
    if both.are_likelier_codes {
        let text = format!(
            "In {name}, cells such as {example} are read as categories, and not as {}.",
            both.as_quantities
        );
        (Kind::Text, assume(text, Remedy::set("if that is wrong, say so", "numeric", cells.name())))
    } else {
        let text = format!(
            "In {name}, cells such as {example} are read as {}, and not as categories.",
            both.as_quantities
        );
        (kind, assume(text, Remedy::set("if that is wrong, say so", "categorical", cells.name())))
    }
}

fn different_texts(column: &Column) -> Vec<&str> {
    let rows = column.values().len();
    let sample = (0..rows)
        .step_by(rows.div_ceil(SAMPLED_CELLS))
        .map(|row| column.get(row))
        .filter(|value| !value.is_gap());
    let texts = sample.map(|value| if let Value::Text(text) = value { text.trim() } else { "" });
    Vec::from_iter(BTreeSet::from_iter(texts))
}
