//! Texts and embeddings as inputs.

use crate::table::{self, Inputs, NoteKind, Place, Progress, Remedy, Sheet, quoted};
use crate::{Error, Options};
use fewlabel_features::{Npy, TextEncoder};
use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

const TEXT_DIMENSIONS: usize = 256;
/// Very many texts get fewer dimensions, so that their vectors stay near 500 MB.
const TEXT_NUMBERS: usize = 64_000_000;
const MOST_NUMBERS: usize = 250_000_000;
const MOST_COORDINATES: usize = 8192;
/// What the vectors of a file are called among the inputs.
const EMBEDDINGS: &str = "the embeddings";

/// Each text column's name, and what was learnt from it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Encoders(Vec<(String, Arc<TextEncoder>)>);

impl Encoders {
    /// The inputs of a table, and the encoders that give another table the same ones.
    pub(crate) fn read_inputs(
        sheet: &Sheet,
        targets: &[&str],
        progress: &[Progress],
        options: &Options,
    ) -> Result<(Inputs, Self), Error> {
        let mut roles = options.roles.clone();
        let mut encoders = Self::default();
        for name in &options.text {
            let column = sheet
                .find(name, "")
                .map_err(|error| error.remedy(Remedy::option("name another", "text")))?;
            let name = sheet.columns()[column].name();
            let refuse = |problem: &str| {
                table::Error::at(
                    Place::file(sheet.name()).column(name),
                    NoteKind::Conflict,
                    problem,
                )
                .remedy(Remedy::option("name another column of text", "text"))
            };
            if targets
                .iter()
                .copied()
                .chain(roles.id.as_deref())
                .any(|other| sheet.position(other) == Some(column))
            {
                return Err(refuse("it cannot be an input, since it is a target or the ID").into());
            }
            let dimensions = TEXT_DIMENSIONS.min(TEXT_NUMBERS / sheet.rows().max(1));
            let encoder = with_texts(sheet, column, |texts| TextEncoder::fit(texts, dimensions))?;
            if encoder.dimensions() == 0 {
                return Err(refuse("it holds no word").into());
            }
            encoders.0.push((name.into(), encoder.into()));
        }
        // Whatever is named as categorical is never left out by a guess, and vectors come before kinds.
        let named = Vec::from_iter(
            encoders
                .0
                .iter()
                .map(|own| own.0.clone())
                .chain(options.embeddings.as_ref().map(|_| EMBEDDINGS.into())),
        );
        roles.inputs.extend(named.iter().filter(|_| !options.roles.inputs.is_empty()).cloned());
        roles.categorical.extend(named);
        let embedded = encoders.embedded(sheet, options.embeddings.as_deref())?;
        Ok((Inputs::read(&embedded, targets, progress, &roles, &options.spelling)?, encoders))
    }

    /// The same `inputs`, read from another table.
    pub(crate) fn read_like(
        &self,
        inputs: &Inputs,
        other: &Sheet,
        options: &Options,
    ) -> Result<Inputs, Error> {
        if options.embeddings.is_some() && options.on_embeddings.is_none() {
            let error = table::Error::at(
                Place::file(other.name()),
                NoteKind::Missing,
                "its rows need vectors too",
            );
            return Err(error.remedy(Remedy::option("give them", "on_embeddings")).into());
        }
        Ok(inputs.read_from(
            &*self.embedded(other, options.on_embeddings.as_deref())?,
            &options.spelling,
        )?)
    }

    fn embedded<'a>(
        &self,
        sheet: &'a Sheet,
        embeddings: Option<&Path>,
    ) -> Result<Cow<'a, Sheet>, Error> {
        let mut embedded = Cow::Borrowed(sheet);
        for (name, encoder) in &self.0 {
            let coordinates = with_texts(sheet, sheet.find(name, "It is an input.")?, |texts| {
                encoder.encode(texts)
            })?;
            embedded.to_mut().embed(name, coordinates);
        }
        if let Some(path) = embeddings {
            embedded.to_mut().embed(EMBEDDINGS, vectors_in(path, sheet)?);
        }
        Ok(embedded)
    }
}

fn with_texts<T>(
    sheet: &Sheet,
    column: usize,
    work: impl FnOnce(&[&str]) -> Result<T, fewlabel_features::Error>,
) -> Result<T, Error> {
    let texts = Vec::from_iter(sheet.columns()[column].values().map(table::Value::trimmed));
    work(&Vec::from_iter(texts.iter().map(AsRef::as_ref))).map_err(|error| match error {
        fewlabel_features::Error::Matrix(error) => error.into(),
        other => table::Error::new(sheet.name(), other).into(),
    })
}

/// The file may also have vectors for the rows that were left out as empty or skipped.
fn vectors_in(path: &Path, sheet: &Sheet) -> Result<Vec<Vec<f64>>, table::Error> {
    let refuse =
        |kind, problem: String| table::Error::at(Place::file(path.display()), kind, problem);
    let unreadable =
        |error: fewlabel_features::Error| refuse(NoteKind::Unreadable, error.to_string());
    let file = Npy::open(path).map_err(unreadable)?;
    let [rows, columns] = file.shape();
    let line = |row: usize| sheet.row_number(row) - sheet.header_row() - 1;
    if rows != sheet.rows() && sheet.rows().checked_sub(1).is_none_or(|last| rows != line(last) + 1)
    {
        let problem =
            format!("it has {rows} vectors, and {} has {} rows", sheet.name(), sheet.rows());
        return Err(refuse(NoteKind::Conflict, problem)
            .advise("give one for each row, in the table's order"));
    } else if columns > MOST_COORDINATES || rows * columns > MOST_NUMBERS {
        let problem = format!(
            "this is past the limit of {MOST_COORDINATES} numbers in a vector, or {MOST_NUMBERS} in all"
        );
        return Err(refuse(NoteKind::PastLimit, problem).advise("use shorter vectors"));
    }
    let mut coordinates = file.into_columns().map_err(unreadable)?;
    for values in coordinates.iter_mut().filter(|_| rows != sheet.rows()) {
        *values = (0..sheet.rows()).map(|row| values[line(row)]).collect();
    }
    let first_gap = |values: &Vec<f64>| values.iter().position(|value| !value.is_finite());
    match coordinates.iter().filter_map(first_gap).min() {
        Some(row) => {
            let problem = format!(
                "the vector for row {} of {} holds NaN or an infinity",
                sheet.row_number(row),
                quoted(sheet.name())
            );
            Err(refuse(NoteKind::Unreadable, problem).advise("compute it again"))
        }
        None => Ok(coordinates),
    }
}
