//! The classes of a target, and whether it has any.

use crate::text::{folded, listed, nearest, quoted};
use crate::values::chemistry::are_different_substances;
use crate::values::levels::{FORMULA_ERRORS, Levels, key};
use crate::{
    Column, Error, Note, NoteKind, Place, Remedy, Sheet, Spelling, Target, Value, limits,
    parse_number,
};
use fewlabel_domain::{Outcome, Results};
use std::collections::HashMap;

/// A class that is this many times rarer than a near namesake may be a slip.
const RARER: usize = 3;
const MOST_SLIPS: usize = 3;

/// The classes of one target. An [`Outcome`] names a class by its position here.
#[derive(Clone, Debug)]
pub struct ClassList {
    names: Vec<String>,
    /// Whether the user listed them, so that any other word is a slip.
    is_closed: bool,
    keep_case: bool,
    notes: Vec<Note>,
}

/// What a cell means unless it is the name of a class.
fn state_of(value: Value<'_>) -> Option<Outcome> {
    if value.is_gap() && value.trimmed() != "Na" {
        Some(Outcome::Open)
    } else if value.is_one_of(&["pending"]) {
        Some(Outcome::Pending)
    } else {
        value.is_one_of(&["skip", "skipped"]).then_some(Outcome::Skipped)
    }
}

/// A limit, a range such as 5-6 and a rough ~5 are all meant as numbers.
fn is_meant_as_a_number(value: Value<'_>) -> bool {
    let text = value.trimmed();
    let bare = text.trim_start_matches([
        '<', '>', '=', '≤', '≥', '≦', '≧', '＜', '＞', '~', '≈', '+', '-', '−', '.', ',', ' ',
    ]);
    bare.starts_with(|c: char| c.is_ascii_digit())
        || parse_number(bare).is_some()
        || value.is_one_of(FORMULA_ERRORS)
}

/// Each cell of the column `name` that holds a result: its sheet, row, column and value.
fn results_in<'a>(
    sheets: &'a [&'a Sheet],
    name: &'a str,
) -> impl Iterator<Item = (&'a Sheet, usize, usize, Value<'a>)> {
    let columns = sheets.iter().filter_map(move |&sheet| Some((sheet, sheet.position(name)?)));
    let cells = columns.flat_map(|(sheet, column)| {
        sheet.columns[column].filled_cells().map(move |(row, value)| (sheet, row, column, value))
    });
    cells.filter(|cell| state_of(cell.3).is_none())
}

impl ClassList {
    /// These classes and no others.
    pub fn listed(names: &[String], spelling: &Spelling) -> Self {
        Self {
            names: names.to_vec(),
            is_closed: true,
            keep_case: spelling.keep_case,
            notes: Vec::new(),
        }
    }

    /// The classes in the column `name` of the `sheets`, if it holds two or more different words and no
    /// number. A few numbers among many words are an error.
    pub fn guess(
        sheets: &[&Sheet],
        name: &str,
        spelling: &Spelling,
    ) -> Result<Option<Self>, Error> {
        let counts = |value: Value<'_>| {
            spelling.failed.iter().all(|word| folded(word) != folded(&value.trimmed()))
        };
        let (numbers, words): (Vec<_>, Vec<_>) = results_in(sheets, name)
            .filter(|cell| counts(cell.3))
            .partition(|cell| is_meant_as_a_number(cell.3));
        let mut keys = words.iter().map(|cell| key(&cell.3.trimmed(), spelling.keep_case));
        let has_two = keys.next().is_some_and(|first| keys.any(|other| other != first));
        if !has_two
            || numbers.len() >= words.iter().filter(|cell| !cell.3.is_one_of(&["failed"])).count()
        {
            return Ok(None);
        }
        Error::of_cells(&numbers, |&(sheet, row, column, _)| {
            sheet
                .cell_error(row, column, "is no word, where most results are words")
                .advise("write a class")
                .remedy(Remedy::option("list the classes", "classes"))
                .remedy(Remedy::option("if the words mark failed runs, name them", "failed"))
        })?;
        Self::seen(sheets, name, spelling).map(Some)
    }

    /// Whatever the column `name` of the `sheets` holds, sorted, each in its commonest spelling.
    pub fn seen(sheets: &[&Sheet], name: &str, spelling: &Spelling) -> Result<Self, Error> {
        let cells = Vec::from_iter(
            results_in(sheets, name).filter(|cell| !cell.3.is_one_of(FORMULA_ERRORS)),
        );
        let place = Place::file(sheets[0].name()).column(name);
        let together =
            Sheet::new(sheets[0].name(), vec![Column::new(name, cells.iter().map(|cell| cell.3))])?;
        let too_many = || {
            Error::at(
                place.clone(),
                NoteKind::PastLimit,
                format!("this is past the limit of {} classes", limits::LEVELS),
            )
            .advise("group them")
        };
        let Levels { keys, names, codes, note } =
            Levels::read(&together, 0, spelling.keep_case, 4 * limits::LEVELS)?
                .filter(|levels| levels.names.len() <= limits::LEVELS)
                .ok_or_else(too_many)?;
        let mut sizes = vec![0; names.len()];
        codes.iter().for_each(|&code| sizes[code as usize] += 1);
        let slip = |rare: usize| {
            let common = (0..names.len()).find(|&common| {
                sizes[common] >= RARER * sizes[rare] && is_one_slip(&keys[rare], &keys[common])
            })?;
            let (sheet, row, column, _) =
                cells[codes.iter().position(|&code| code as usize == rare)?];
            let number = sheet.row_number(row);
            let text = format!(
                "In row {number} of {}, {} counts as a class of its own. It may be a slip for {}.",
                sheet.name(),
                quoted(&names[rare]),
                quoted(&names[common])
            );
            Some(
                Note::new(NoteKind::Caution, text)
                    .at(sheet.column_place(column).row(number))
                    .remedy(Remedy::by_hand("if so, correct it")),
            )
        };
        let notes = note
            .into_iter()
            .chain((0..names.len()).filter(|&class| sizes[class] <= MOST_SLIPS).filter_map(slip))
            .collect();
        Ok(Self { names, is_closed: false, keep_case: spelling.keep_case, notes })
    }

    /// The classes.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether the user listed them.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Spellings that were taken for one class, and classes that may be slips.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The class that `text` spells.
    pub fn position(&self, text: &str) -> Option<usize> {
        let text = text.trim();
        let wanted = key(text, self.keep_case);
        let are_answers = self.names.iter().any(|name| name.eq_ignore_ascii_case("yes"));
        let is_alike = |name: &String| {
            key(name, self.keep_case) == wanted
                && (are_answers || !are_different_substances(name, text))
        };
        self.names
            .iter()
            .position(|name| name == text)
            .or_else(|| self.names.iter().position(is_alike))
    }

    /// Whether a word that is no class yet could become one.
    pub fn could_add(&self, name: &str) -> bool {
        !self.is_closed && !is_meant_as_a_number(Value::Text(name))
    }

    /// Makes room for a class that no row has yet, unless the list is closed or it looks like a slip.
    pub fn expect(&mut self, name: &str) -> Option<usize> {
        let is_new = self.position(name).is_none()
            && !self.is_closed
            && self.names.iter().all(|own| !is_one_slip(&folded(own), &folded(name)));
        self.names.extend(is_new.then(|| name.trim().into()));
        self.position(name)
    }

    /// For a word that is no class: the one that it may be a slip for, or else all of them.
    pub fn offer(&self, text: &str) -> String {
        nearest(text, &self.names).map_or_else(
            || format!("choose from {}", listed(self.names.iter().map(quoted))),
            |name| format!("did you mean {}?", quoted(name)),
        )
    }

    /// What one cell or answer stands for, if anything.
    pub fn outcome(&self, text: &str) -> Option<Outcome> {
        self.position(text)
            .map(|class| Outcome::Labelled(vec![class]))
            .or_else(|| state_of(Value::Text(text)))
    }

    /// Reads the column `name`.
    pub fn read(&self, sheet: &Sheet, name: &str) -> Result<Target, Error> {
        let column = sheet.find(name, "")?;
        let cells = &sheet.columns[column];
        cells.origin.fault.clone().map_or(Ok(()), Err)?;
        let mut results = Results::new(sheet.rows());
        let mut meanings = HashMap::new();
        let mut unknown = Vec::new();
        for (row, value) in cells.filled_cells() {
            // Past the cells that an error shows, a word's meaning no longer matters.
            let is_hopeless = meanings.len() > 5 * limits::LEVELS;
            match meanings
                .entry(value.trimmed())
                .or_insert_with_key(|text| if is_hopeless { None } else { self.outcome(text) })
            {
                Some(outcome) => results.set(row, outcome.clone()),
                None => unknown.push(row),
            }
        }
        Error::of_cells(&unknown, |&row| {
            sheet.cell_error(
                row,
                column,
                format!("is none of the classes; {}", self.offer(&cells.get(row).trimmed())),
            )
        })?;
        Ok(Target::of(results))
    }
}

/// Short or numbered names, such as B and C or type 1 and type 2, differ by one letter on purpose.
fn is_one_slip(a: &str, b: &str) -> bool {
    let stem = |text: &str| {
        String::from_iter(
            text.split([' ', '_', '-'])
                .filter(|word| word.chars().count() > 1)
                .flat_map(str::chars)
                .filter(|c| !c.is_numeric()),
        )
    };
    a.len().abs_diff(b.len()) <= 4
        && a.chars().count().max(b.chars().count()) >= 3
        && strsim::osa_distance(a, b) == 1
        && (stem(a) != stem(b) || a.replace([' ', '_', '-'], "") == b.replace([' ', '_', '-'], ""))
}
