//! Formulas whose stored results are no measurements: never calculated, or calculated from nothing.

use super::grid::{Content, Grid};
use crate::origin::Origin;
use crate::text::quoted;
use crate::{Error, Remedy};
use std::ops::RangeInclusive;

/// How many formulas are followed, one behind the other, in search of an empty cell.
const MOST_STEPS: usize = 3;
/// These give 0 when what they look for is empty.
const LOOKUPS: [&str; 3] = ["LOOKUP(", "INDEX(", "SUMIF"];

pub(super) struct Book<'a> {
    own: &'a Grid,
    others: &'a [(String, Grid)],
    /// A program that writes formulas may store 0 for each.
    has_placeholders: bool,
}

struct Reference<'a> {
    sheet: &'a Grid,
    rows: RangeInclusive<usize>,
    columns: RangeInclusive<usize>,
}

impl<'a> Book<'a> {
    pub(super) fn new(
        own: &'a Grid,
        others: &'a [(String, Grid)],
        awaits_calculation: bool,
    ) -> Self {
        let are_all_zero =
            own.formulas.keys().all(|&(column, row)| own.get(row, column).is_none_or(is_zero));
        Self { own, others, has_placeholders: awaits_calculation && are_all_zero }
    }

    /// Notes what is wrong with the formulas of one column.
    pub(super) fn inspect(
        &self,
        file: &str,
        column: usize,
        is_read: &dyn Fn(usize) -> bool,
        origin: &mut Origin,
    ) {
        for (&(_, row), formula) in
            self.own.formulas.range((column, 0)..(column + 1, 0)).filter(|(at, _)| is_read(at.1))
        {
            if !formula.has_result || self.has_placeholders && self.own.get(row, column).is_some() {
                let problem =
                    format!("the formula {} has never been calculated", quoted(&formula.text));
                origin.fault = Some(Error::in_row(
                    file,
                    row,
                    problem,
                    [Remedy::by_hand("open the workbook in a spreadsheet and save it")],
                ));
                return;
            } else if self.is_fed_by_blanks(self.own, row, column, MOST_STEPS) {
                origin.fed_by_blanks.push(row);
            }
        }
    }

    /// Whether a cell's number comes from nothing but empty cells, or is a 0 that one of them explains.
    fn is_fed_by_blanks(&self, sheet: &'a Grid, row: usize, column: usize, steps: usize) -> bool {
        let (Some(formula), Some(content @ Content::Number(_))) =
            (sheet.formulas.get(&(column, row)), sheet.get(row, column))
        else {
            return false;
        };
        let is_blank = |reference: &Reference<'a>| {
            let rows = reference.sheet.rows.range(reference.rows.clone());
            let mut filled = rows.flat_map(|(&row, cells)| {
                cells.range(reference.columns.clone()).map(move |(&column, _)| (row, column))
            });
            filled.all(|(row, column)| {
                steps > 0 && self.is_fed_by_blanks(reference.sheet, row, column, steps - 1)
            })
        };
        let references = self.references(sheet, &formula.text);
        if is_zero(content) {
            references.iter().any(is_blank)
                || LOOKUPS.iter().any(|name| formula.text.contains(name))
        } else {
            !references.is_empty() && references.iter().all(is_blank)
        }
    }

    /// The ranges in a formula: `'Day 1'!$A$2:B3` as Excel writes them, or `[$'Day 1'.A2:.B3]`.
    fn references(&self, home: &'a Grid, formula: &str) -> Vec<Reference<'a>> {
        let mut is_quoted = false;
        let ends_a_word = |c: char| {
            is_quoted ^= c == '\'';
            !is_quoted && !c.is_alphanumeric() && !"'$!.:_(".contains(c)
        };
        let formula = formula.replace('$', "").replace('(', "( ");
        let reference = |word: &str| {
            let (first, last) = word.rsplit_once(':').unwrap_or((word, word));
            let (name, first) = first.rsplit_once(['!', '.']).unwrap_or(("", first));
            let [first, last] = [cell(first)?, cell(last.rsplit(['!', '.']).next()?)?];
            let name = name.trim_matches('\'').replace("( ", "(");
            let sheet = if name.is_empty() {
                home
            } else {
                self.others.iter().find(|other| other.0 == name).map_or(self.own, |other| &other.1)
            };
            Some(Reference {
                sheet,
                rows: first.0.min(last.0)..=first.0.max(last.0),
                columns: first.1.min(last.1)..=first.1.max(last.1),
            })
        };
        formula.split(ends_a_word).filter_map(reference).collect()
    }
}

fn is_zero(content: &Content) -> bool {
    *content == Content::Number(0.0)
}

/// The row and the column of a name such as `AB12`.
fn cell(name: &str) -> Option<(usize, usize)> {
    let (letters, digits) = name.split_at(
        name.find(|c: char| !c.is_ascii_uppercase()).filter(|count| (1..=3).contains(count))?,
    );
    Some((digits.parse().ok()?, rust_xlsxwriter::utility::column_name_to_number(letters).into()))
}
