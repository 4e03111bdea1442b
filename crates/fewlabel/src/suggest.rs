//! The rows to measure next.

use crate::campaign::row_numbers;
use crate::sample::Room;
use crate::table::{self, Column, Listing, Note, NoteKind, Place};
use crate::wording::counted;
use crate::{Campaign, Error, Model};
use fewlabel_engine::{Planner, Results, Rules};

const MOST_SUGGESTIONS: usize = 10_000;

impl Campaign {
    /// Up to `count` rows to measure, best first: `rank`, `row`, then the table's own columns.
    pub fn suggest(&self, count: usize) -> Result<Listing<'_>, Error> {
        let rows = self.pick(&self.results, count)?;
        let ranks = Column::of_numbers("rank", (1..=rows.len()).map(|rank| rank as f64));
        let short = (rows.len() < count).then(|| match rows.len() {
            0 => "No row is open: each is measured, pending or skipped.".into(),
            open => format!("The table has only {}.", counted(open, "open row")),
        });
        let before = vec![ranks, row_numbers(&self.sheet, &rows)];
        Ok(self
            .listing(rows, before, Vec::new())
            .with_remarks(self.cell_cautions()?)
            .with_remarks(short.map(|text| Note::new(NoteKind::Missing, text))))
    }

    /// Positions in the sheet. `results` are the campaign's, perhaps with open rows closed.
    pub(crate) fn pick(&self, results: &[Results], count: usize) -> Result<Vec<usize>, Error> {
        let strategy = self.options.chosen_strategy();
        let asks_models = strategy.model() == Model::Gp;
        let room = if asks_models { Room::FOR_MODELS } else { Room::FOR_SCORERS }
            .at_least(count.min(MOST_SUGGESTIONS + 1));
        let needs_more_rows =
            room.rows(&self.inputs).min(self.sheet.rows()) > Room::FOR_MODELS.rows(&self.inputs);
        let sample = if needs_more_rows { self.draw_sample(room)?.into() } else { self.sample()? };
        let results = sample.own(results);
        let models = asks_models.then(|| sample.models(&results)).transpose()?;
        let mut objective = strategy.objective(&sample.pool, results.len(), models);
        let mut planner = Planner::new(sample.pool.points(), results, Rules::PRACTICAL)?;
        if count.min(planner.open_rows().count()) > MOST_SUGGESTIONS {
            let problem = format!("this is past the limit of {MOST_SUGGESTIONS} rows at a time");
            return Err(table::Error::at(Place::option("count"), NoteKind::PastLimit, problem)
                .advise("ask for fewer")
                .into());
        }
        Ok(planner
            .batch(&mut objective, count)?
            .iter()
            .map(|choice| sample.rows[choice.row])
            .collect())
    }
}
