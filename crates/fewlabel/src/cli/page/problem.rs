//! Why a request could not be met, as the page shows it.

use crate::Error;
use crate::table::{Note, NoteKind};
use serde::Serialize;

/// Notes with their places and remedies, which the page turns into controls.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Problem {
    notes: Vec<Note>,
}

impl Problem {
    pub(super) fn new(text: impl std::fmt::Display) -> Self {
        Self { notes: vec![Note::new(NoteKind::Other, text)] }
    }

    pub(super) fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl<E: Into<Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        match error.into() {
            Error::Table(error) => Self { notes: error.notes().cloned().collect() },
            other => Self::new(other),
        }
    }
}
