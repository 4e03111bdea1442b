//! A note that stops the work.

use crate::note::Flags;
use crate::text::printable;
use crate::{Face, Note, NoteKind, Place, Remedy};
use std::fmt::{self, Display};

/// What is wrong with a table, where, and what to do about it. It shows as the command words it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    note: Box<Note>,
    place: String,
    problem: String,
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
        self.note.remedy(remedy).into()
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
        let place = self.note.place.worded(face);
        let colon = if place.is_empty() { "" } else { ": " };
        printable(&format!("{place}{colon}{}", self.note.worded(face)))
    }

    /// The same error for a file whose options have other keys.
    #[must_use]
    pub fn with_keys(mut self, rename: impl Fn(&str) -> Option<String>) -> Self {
        for key in self.note.remedies.iter_mut().filter_map(|remedy| remedy.option.as_mut()) {
            *key = rename(key).unwrap_or_else(|| key.clone());
        }
        (*self.note).into()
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
        Self { place: note.place.worded(&Flags), problem: note.worded(&Flags), note: note.into() }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(&Flags))
    }
}

impl std::error::Error for Error {}
