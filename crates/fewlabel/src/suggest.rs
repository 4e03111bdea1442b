//! The rows to measure next.

use crate::campaign::row_numbers;
use crate::sample::Sample;
use crate::table::{Column, Listing};
use crate::wording::counted;
use crate::{Campaign, Cell, Error, Strategy};
use fewlabel_alr_strategies::{Candidates, Learner, Scorer, Start};

const MOST_SUGGESTIONS: usize = 10_000;
/// With this many rows under way, no model knows what will be left to learn. Further rows are
/// only spread out, which also keeps a huge batch quick.
const MOST_PLANNED: usize = 300;

impl Campaign {
    /// Up to `count` rows to measure, best first: `rank`, `row`, then the table's own columns.
    pub fn suggest(&self, count: usize) -> Result<Listing<'_>, Error> {
        let rows = self.pick(count)?;
        let ranks = Column::of_numbers("rank", (1..=rows.len()).map(|rank| rank as f64));
        let short = (rows.len() < count).then(|| match rows.len() {
            0 => "No row is open: each is measured, pending or skipped.".into(),
            open => format!("The table has only {}.", counted(open, "open row")),
        });
        let before = vec![ranks, row_numbers(&self.sheet, &rows)];
        Ok(self.listing(rows, before, Vec::new()).with_notes(short))
    }

    /// Positions in the sheet.
    pub(crate) fn pick(&self, count: usize) -> Result<Vec<usize>, Error> {
        let sample = Sample::to_pick_from(self, count.min(MOST_SUGGESTIONS + 1))?;
        let learner_for = |strategy: &Strategy, picked: &[usize]| {
            let mut learner =
                Learner::new(&sample.pool, strategy, self.targets.len()).avoiding_twins();
            let is_known = |&(_, &row): &(usize, &usize)| {
                self.targets.iter().any(|target| target.cells[row] != Cell::Open)
            };
            for (place, &row) in sample.rows.iter().enumerate().filter(is_known) {
                learner.observe(place, &self.cells(row))?;
            }
            picked.iter().try_for_each(|&place| {
                learner.observe(place, &vec![Cell::Pending; self.targets.len()])
            })?;
            Ok::<_, Error>(learner)
        };
        let strategy = self.options.chosen_strategy();
        let mut learner = learner_for(&strategy, &[])?;
        let count = count.min(learner.open_rows().count());
        if count > MOST_SUGGESTIONS {
            return Err(Error::at(
                "-n",
                format!(
                    "this is past the limit of {MOST_SUGGESTIONS} rows at a time; ask for fewer"
                ),
            ));
        }
        let pending = self.targets.iter().map(|target| target.counts()[1]).max().unwrap_or(0);
        let mut picked = Vec::new();
        for _ in 0..count {
            if picked.len() == MOST_PLANNED.saturating_sub(pending)
                && strategy != "random".parse()?
            {
                learner = learner_for(
                    &Strategy::new("spread", Start::None, Candidates::All, Scorer::Gs),
                    &picked,
                )?;
            }
            picked.extend(learner.pick()?.map(|pick| pick.row()));
        }
        Ok(picked.into_iter().map(|place| sample.rows[place]).collect())
    }
}
