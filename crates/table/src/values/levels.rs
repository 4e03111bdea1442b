//! A column as categories.

use super::chemistry::{are_different_substances, is_substance};
use crate::text::{composed, folded, quoted};
use crate::{Error, Note, NoteKind, Remedy, Sheet};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

pub(crate) const FORMULA_ERRORS: &[&str] =
    &["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// Levels in the order of their keys, and each row's.
#[derive(Clone, Debug)]
pub(crate) struct Levels {
    /// What spellings of one level have in common. Empty for the level of the empty cells.
    pub(crate) keys: Vec<String>,
    /// Each level's commonest spelling.
    pub(crate) names: Vec<String>,
    pub(crate) codes: Vec<u32>,
    /// Says so if two spellings were taken for one level.
    pub(crate) note: Option<Note>,
}

impl Levels {
    /// `None` if there are more than `most` spellings.
    pub(crate) fn read(
        sheet: &Sheet,
        column: usize,
        keep_case: bool,
        most: usize,
    ) -> Result<Option<Self>, Error> {
        let (mut spellings, mut counts) = (HashMap::<Cow<'_, str>, u32>::new(), Vec::new());
        let mut codes = Vec::with_capacity(sheet.rows());
        for (row, value) in sheet.columns[column].values().enumerate() {
            let code = *spellings.entry(value.trimmed()).or_insert(counts.len() as u32);
            if code as usize == counts.len() {
                if value.is_one_of(FORMULA_ERRORS) {
                    return Err(sheet
                        .cell_error(row, column, "is a formula's error")
                        .advise("correct the cell or empty it"));
                } else if counts.len() == most {
                    return Ok(None);
                }
                counts.push(0usize);
            }
            counts[code as usize] += 1;
            codes.push(code);
        }
        // Beside "yes", "No" and "NO" are no substances.
        let are_answers = spellings.keys().any(|spelling| spelling.eq_ignore_ascii_case("yes"));
        let mut levels = BTreeMap::<String, Vec<(&str, u32)>>::new();
        for (spelling, &code) in &spellings {
            let mut key = key(spelling, keep_case);
            if !are_answers
                && is_substance(spelling)
                && spellings.keys().any(|other| are_different_substances(spelling, other))
            {
                key = format!("{key}\0{spelling}");
            }
            levels.entry(key).or_default().push((spelling, code));
        }
        let (mut final_codes, mut names, mut note) = (vec![0; counts.len()], Vec::new(), None);
        for (level, spellings) in (0..).zip(levels.values_mut()) {
            spellings.sort_by_key(|&(spelling, code)| {
                (std::cmp::Reverse(counts[code as usize]), spelling)
            });
            spellings.iter().for_each(|&(_, code)| final_codes[code as usize] = level);
            names.push(spellings[0].0.to_owned());
            if let [(first, _), (second, _), ..] = spellings[..]
                && composed(first) != composed(second)
            {
                let (name, first, second) =
                    (quoted(sheet.columns[column].name()), quoted(first), quoted(second));
                let text =
                    format!("In {name}, spellings such as {first} and {second} count as one.");
                let remedy = Remedy::option("tell upper from lower case", "keep_case");
                note = Some(
                    Note::new(NoteKind::Assumption, text)
                        .at(sheet.column_place(column))
                        .remedy(remedy),
                );
            }
        }
        codes.iter_mut().for_each(|code| *code = final_codes[*code as usize]);
        Ok(Some(Self { keys: levels.into_keys().collect(), names, codes, note }))
    }
}

/// `2.0` is the level `2`, since one program writes the first where another writes the second. And
/// a full stop after a word is no part of it.
pub(crate) fn key(spelling: &str, keep_case: bool) -> String {
    let whole = spelling.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok());
    let word = spelling.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic));
    if keep_case {
        composed(whole.unwrap_or(spelling)).into()
    } else {
        folded(whole.or(word).unwrap_or(spelling))
    }
}
