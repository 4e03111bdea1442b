//! A note that stops the work.

use crate::note::Flags;
use crate::text::printable;
use crate::{Face, Note, NoteKind, Place, Remedy};
use std::fmt::{self, Display};

const SHOWN_CELLS: usize = 20;

/// What is wrong with a table, where, and what to do about it. It shows as the command words it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    note: Box<Note>,
    place: String,
    problem: String,
    /// Further cells that cannot be read, as far as they are shown.
    others: Vec<Note>,
    /// All such cells, this one among them.
    count: usize,
}

impl Error {
    /// A problem with the file or option `place`. It should end with the remedy.
    pub fn new(place: impl Display, problem: impl Display) -> Self {
        Self::at(Place::file(place), NoteKind::Other, problem)
    }

    /// A problem that has no remedy yet.
    pub fn at(place: Place, kind: NoteKind, problem: impl Display) -> Self {
        Note::new(kind, problem).at(place).into()
    }

    /// Adds a way out.
    #[must_use]
    pub fn remedy(self, remedy: Remedy) -> Self {
        Self { others: self.others, count: self.count, ..self.note.remedy(remedy).into() }
    }

    /// Adds a way out that no option takes.
    #[must_use]
    pub fn advise(self, action: impl Display) -> Self {
        self.remedy(Remedy::by_hand(action))
    }

    /// The file, row and column, as far as they are known.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// What is wrong there, and the remedy.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// The same as data.
    pub fn note(&self) -> &Note {
        &self.note
    }

    /// The place, the problem and the remedies.
    pub fn worded(&self, face: &dyn Face) -> String {
        let mut lines = Vec::new();
        let mut advised = Vec::new();
        for note in self.notes() {
            let place = note.place.worded(face);
            let colon = if place.is_empty() { "" } else { ": " };
            // The remedies are the same all down a column.
            let text = if advised.contains(&&note.place.column) {
                note.text.clone()
            } else {
                note.worded(face)
            };
            advised.push(&note.place.column);
            lines.push(printable(&format!("{place}{colon}{text}")));
        }
        match self.count {
            1 => {}
            count if count > lines.len() => lines.push(format!(
                "{count} cells cannot be read; these are the first {}.",
                lines.len()
            )),
            count => lines.push(format!("{count} cells cannot be read.")),
        }
        lines.join("\n")
    }

    /// The first note and, if it is about a cell, those about up to 19 further cells.
    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        [&*self.note].into_iter().chain(&self.others)
    }

    /// One error for both, if both are about cells that cannot be read. Otherwise this one.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let is_of_a_cell = |error: &Self| {
            error.note.kind == NoteKind::Unreadable
                && error.note.place.row.is_some()
                && error.note.place.column.is_some()
        };
        if !is_of_a_cell(&self) || !is_of_a_cell(&other) {
            return self;
        }
        let mut notes = Vec::from_iter(self.notes().chain(other.notes()).cloned());
        notes.sort_by_key(|note| note.place.row);
        notes.truncate(SHOWN_CELLS);
        let first = notes.remove(0);
        Self { others: notes, count: self.count + other.count, ..first.into() }
    }

    /// All the values, or else all the errors [together](Self::and).
    pub fn collect<T>(results: impl IntoIterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let mut all = Ok(Vec::new());
        for result in results {
            all = match (all, result) {
                (Ok(mut values), Ok(value)) => {
                    values.push(value);
                    Ok(values)
                }
                (Err(first), Err(next)) => Err(Self::and(first, next)),
                (Err(error), _) | (_, Err(error)) => Err(error),
            };
        }
        all
    }

    /// An error unless `cells` is empty. Only those that are shown are described.
    pub fn of_cells<T>(cells: &[T], describe: impl Fn(&T) -> Self) -> Result<(), Self> {
        let shown = cells.iter().take(SHOWN_CELLS).map(describe).reduce(Self::and);
        shown.map_or(Ok(()), |error| Err(Self { count: cells.len(), ..error }))
    }

    /// The same error for a file whose options have other keys.
    #[must_use]
    pub fn with_keys(mut self, rename: impl Fn(&str) -> Option<String>) -> Self {
        let notes = [&mut *self.note].into_iter().chain(&mut self.others);
        for key in
            notes.flat_map(|note| &mut note.remedies).filter_map(|remedy| remedy.option.as_mut())
        {
            *key = rename(key).unwrap_or_else(|| key.clone());
        }
        Self { others: self.others, count: self.count, ..(*self.note).into() }
    }

    pub(crate) fn unreadable(file: impl Display, problem: impl Display) -> Self {
        Self::at(Place::file(file), NoteKind::Unreadable, problem)
    }

    /// A problem with the row that a spreadsheet shows as `number`, which leaving it out solves.
    pub(crate) fn in_row(
        file: &str,
        number: usize,
        problem: impl Display,
        remedies: impl IntoIterator<Item = Remedy>,
    ) -> Self {
        let error = Self::at(Place::file(file).row(number), NoteKind::Unreadable, problem);
        remedies.into_iter().fold(error, Self::remedy).remedy(Remedy::skip_row(number))
    }

    pub(crate) fn past_limit(file: impl Display, limit: impl Display, what: &str) -> Self {
        Self::at(
            Place::file(file),
            NoteKind::PastLimit,
            format!("this is past the limit of {limit} {what}"),
        )
        .advise("split the table or remove what is not needed")
    }
}

impl From<Note> for Error {
    fn from(note: Note) -> Self {
        Self {
            place: note.place.worded(&Flags),
            problem: note.worded(&Flags),
            note: note.into(),
            others: Vec::new(),
            count: 1,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(&Flags))
    }
}

impl std::error::Error for Error {}
