//! Errors that say where.

use std::fmt;

/// What is wrong with a table, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    place: String,
    problem: String,
}

impl Error {
    /// A problem with the file or option `place`. It should end with the remedy.
    pub fn new(place: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self { place: place.to_string(), problem: problem.to_string() }
    }

    /// The file, row and column, as far as they are known.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// What is wrong there, and the remedy.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// A problem with the row that a spreadsheet shows as `number`, which leaving it out solves.
    pub(crate) fn in_row(file: &str, number: usize, problem: impl fmt::Display) -> Self {
        Self::new(
            format!("{file}, row {number}"),
            format!("{problem}, or leave the row out with --skip-rows {number}"),
        )
    }

    pub(crate) fn past_limit(
        place: impl fmt::Display,
        limit: impl fmt::Display,
        what: &str,
    ) -> Self {
        Self::new(
            place,
            format!(
                "this is past the limit of {limit} {what}; split the table or remove what is not needed"
            ),
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.place), printable(&self.problem))
    }
}

impl std::error::Error for Error {}

/// `text` with a space for each character that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}

/// A user's text in quotes, cut short if it is long.
pub(crate) fn quoted(text: impl fmt::Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The first few of `items`, with commas.
pub(crate) fn listed<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(20).map(|item| item.to_string())).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
