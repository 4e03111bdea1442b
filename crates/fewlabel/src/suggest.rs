//! The rows to measure next.

use crate::stage::Candidate;
use crate::table::{Column, Listing, Note, NoteKind, quoted};
use crate::wording::counted;
use crate::{Campaign, Error};

impl Campaign {
    /// Up to `count` rows to measure, best first: `rank`, `row`, then the table's own columns. With
    /// goals, `_predicted` for each, `goal_chance` and `why` follow. Under ranges, the rows are new.
    pub fn suggest(&self, count: usize) -> Result<Listing<'_>, Error> {
        self.suggestion(&self.next_rows(count)?, count, None)
    }

    /// The `rows` that were found when `count` were asked for, with perhaps one `more` column.
    pub(crate) fn suggestion(
        &self,
        rows: &[Candidate],
        count: usize,
        more: Option<Column>,
    ) -> Result<Listing<'_>, Error> {
        let ranks = Column::of_numbers("rank", (1..=rows.len()).map(|rank| rank as f64));
        let after =
            [self.formula_columns(rows), self.goal_columns(rows)?, Vec::from_iter(more)].concat();
        let notes = [
            self.cell_cautions()?,
            Vec::from_iter(
                self.under_way_note()
                    .into_iter()
                    .chain((rows.len() < count).then(|| self.shortage(rows.len()))),
            ),
        ];
        Ok(self.listing_of(rows, vec![ranks], after).with_remarks(notes.concat()))
    }

    pub(crate) fn next_rows(&self, count: usize) -> Result<Vec<Candidate>, Error> {
        Ok(match &self.ranges {
            Some(ranges) => {
                self.invent(ranges, count)?.into_iter().map(Candidate::Invented).collect()
            }
            None => self.pick(&self.results, count)?.into_iter().map(Candidate::Listed).collect(),
        })
    }

    fn shortage(&self, found: usize) -> Note {
        let has_known_requirement = self.brief.goals.iter().any(|goal| {
            matches!(goal.source, fewlabel_engine::Source::Known(_))
                && goal.wish.merit(0.0).is_none()
        });
        let allowed =
            if has_known_requirement { " within the requirements on known columns" } else { "" };
        let alike = self
            .brief
            .shared
            .first()
            .map_or(String::new(), |name| format!(" with one value of {}", quoted(name)));
        let text = match (found, &self.ranges) {
            (0, None) if !has_known_requirement => {
                "No row is open: each is measured, pending or skipped.".into()
            }
            (_, None) => {
                format!("The table has only {}{allowed}{alike}.", counted(found, "open row"))
            }
            (_, Some(_)) => {
                format!("The ranges have only {}{allowed}{alike}.", counted(found, "untried row"))
            }
        };
        Note::new(NoteKind::Missing, text)
    }

    fn under_way_note(&self) -> Option<Note> {
        let is_open = |&row: &usize| {
            self.results.iter().any(|results| *results.get(row) == crate::Outcome::Open)
        };
        let open =
            self.ranges.as_ref().map_or(0, |_| (0..self.sheet.rows()).filter(is_open).count());
        (open > 0).then(|| {
            Note::new(
                NoteKind::Assumption,
                format!(
                    "The table has {} with no result yet. Under ranges, such rows count as under \
                     way.",
                    counted(open, "row")
                ),
            )
        })
    }
}
