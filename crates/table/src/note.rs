//! What we tell the user about their table, as data: a kind, a place, a sentence and remedies.
//!
//! **Invariant:** no sentence spells an option. The command, Python and the page each do that in
//! their own way, through a [`Face`]. Guarded by `no_library_sentence_spells_a_flag`.

use crate::text::{printable, quoted};
use std::fmt::{self, Display};

/// What a note or an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoteKind {
    /// A file, row or cell cannot be read.
    Unreadable,
    /// It can be read in two ways.
    Ambiguous,
    /// Something that is needed is not there.
    Missing,
    /// Two things contradict each other.
    Conflict,
    /// The input is past a stated limit.
    PastLimit,
    /// An option does not exist, or its value is not allowed.
    BadOption,
    /// A file cannot be written.
    Unwritable,
    /// Something was assumed, and the work went on.
    Assumption,
    /// A reason to doubt a result.
    Caution,
    /// Anything else.
    Other,
}

/// How one way of using fewlabel spells options.
pub trait Face {
    /// The option `key`, which has `_` between its words, set to `value` if there is one.
    fn option(&self, key: &str, value: Option<&str>) -> String;
}

/// The command's face, which is also that of [`Display`].
pub(crate) struct Flags;

impl Face for Flags {
    fn option(&self, key: &str, value: Option<&str>) -> String {
        let flag = format!("--{}", key.replace('_', "-"));
        match value {
            None => flag,
            Some(value) if value.chars().all(|c| c.is_alphanumeric() || "_-.=,/".contains(c)) => {
                format!("{flag} {value}")
            }
            Some(value) => format!("{flag} \"{value}\""),
        }
    }
}

/// Where something is, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The name of the file or frame, or nothing.
    pub file: String,
    /// The line of a file that is no table.
    pub line: Option<usize>,
    /// The number that a spreadsheet shows beside the row.
    pub row: Option<usize>,
    /// The column's name.
    pub column: Option<String>,
    /// The key of an option.
    pub option: Option<String>,
}

impl Place {
    /// A whole file.
    pub fn file(name: impl Display) -> Self {
        Self { file: name.to_string(), ..Self::default() }
    }

    /// An option that the user gave.
    pub fn option(key: &str) -> Self {
        Self { option: Some(key.into()), ..Self::default() }
    }

    /// A row there.
    #[must_use]
    pub fn row(self, number: usize) -> Self {
        Self { row: Some(number), ..self }
    }

    /// A column there.
    #[must_use]
    pub fn column(self, name: &str) -> Self {
        Self { column: Some(name.into()), ..self }
    }

    pub(crate) fn worded(&self, face: &dyn Face) -> String {
        let parts = [
            Some(self.file.clone()).filter(|file| !file.is_empty()),
            self.line.map(|line| format!("line {line}")),
            self.row.map(|row| format!("row {row}")),
            self.column.as_ref().map(|name| format!("column {}", quoted(name))),
            self.option.as_ref().map(|key| face.option(key, None)),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }
}

/// One thing that the user can do about a note.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Remedy {
    /// What to do, as a command: "leave the row out".
    pub action: String,
    /// The key of the option that does it, unless it must be done by hand.
    pub option: Option<String>,
    /// The option's value, unless it takes none or the user must choose it.
    pub value: Option<String>,
}

impl Remedy {
    /// Something that no option does.
    pub fn by_hand(action: impl Display) -> Self {
        Self { action: action.to_string(), option: None, value: None }
    }

    /// Something that the option `key` does.
    pub fn option(action: impl Display, key: &str) -> Self {
        Self { option: Some(key.into()), ..Self::by_hand(action) }
    }

    /// Something that the option `key` does with this value.
    pub fn set(action: impl Display, key: &str, value: impl Display) -> Self {
        Self { value: Some(value.to_string()), ..Self::option(action, key) }
    }

    pub(crate) fn skip_row(number: usize) -> Self {
        Self::set("leave the row out", "skip_rows", number)
    }

    /// Leaving the column `name` out of the inputs.
    pub fn ignore(name: &str) -> Self {
        Self::set("leave the column out", "ignore", name)
    }

    fn worded(&self, face: &dyn Face) -> String {
        match &self.option {
            Some(key) => {
                format!("{} with {}", self.action, face.option(key, self.value.as_deref()))
            }
            None => self.action.clone(),
        }
    }
}

/// Something that the user should know. It shows as the command words it, without its place.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Note {
    /// What it is about.
    pub kind: NoteKind,
    /// Where.
    pub place: Place,
    /// What is the matter. After a full stop, the remedies are a sentence of their own.
    pub text: String,
    /// The ways out, the likeliest first.
    pub remedies: Vec<Remedy>,
}

impl Note {
    /// A note with no place or remedy yet.
    pub fn new(kind: NoteKind, text: impl Display) -> Self {
        Self { kind, place: Place::default(), text: text.to_string(), remedies: Vec::new() }
    }

    /// The same note about `place`.
    #[must_use]
    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// Adds a way out.
    #[must_use]
    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// The text and the remedies.
    pub fn worded(&self, face: &dyn Face) -> String {
        let remedies = Vec::from_iter(self.remedies.iter().map(|remedy| remedy.worded(face)));
        let choices = match &remedies[..] {
            [] => return self.text.clone(),
            [only] => only.clone(),
            [others @ .., last] => format!("{}, or {last}", others.join(", ")),
        };
        if self.text.ends_with('.') {
            let mut letters = choices.chars();
            let capital =
                String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase));
            format!("{} {capital}{}.", self.text, letters.as_str())
        } else {
            format!("{}; {choices}", self.text)
        }
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.worded(&Flags)))
    }
}

#[test]
fn each_face_words_the_remedies_its_own_way() {
    struct Keywords;
    impl Face for Keywords {
        fn option(&self, key: &str, value: Option<&str>) -> String {
            format!("{key}={:?}", value.unwrap_or_default())
        }
    }
    let note = |text| {
        Note::new(NoteKind::Other, text)
            .remedy(Remedy::by_hand("mend it"))
            .remedy(Remedy::ignore("--x y"))
    };
    assert_eq!(
        note("bad").to_string(),
        "bad; mend it, or leave the column out with --ignore \"--x y\""
    );
    assert_eq!(
        note("Bad.").worded(&Keywords),
        "Bad. Mend it, or leave the column out with ignore=\"--x y\"."
    );
}
