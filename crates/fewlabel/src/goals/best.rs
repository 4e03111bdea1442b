//! What to ship: the best rows as the model judges them, and not as one lucky reading does.

use crate::stage::Stage;
use crate::table::{self, Column, Listing, Note, NoteKind, Place, Remedy, listed};
use crate::{Campaign, Error};
use fewlabel_engine::{Outlook, Source};
use std::collections::HashMap;

/// Where the runner-up has at least this chance of being the better, the matter is not settled.
const UNSETTLED: f64 = 0.2;
/// A row with a chance between these may or may not meet the requirements.
const IN_DOUBT: std::ops::Range<f64> = 0.4..0.9;
const MOST_REPEATS: usize = 3;

/// The measured rows, the best first. Of equal rows, the first stands for all.
pub(super) struct Ranking {
    pub(super) rows: Vec<usize>,
    /// How many of the first ones qualify and, in a trade-off, are on the front.
    pub(super) leaders: usize,
    pub(super) readings: HashMap<usize, usize>,
}

impl Campaign {
    /// `rank`, `row`, the table's own columns, `_estimate`, `_low` and `_high` for each goal,
    /// `goal_chance` and `measured`: up to `count` measured rows, and then as many untried ones.
    pub fn best(&self, count: usize) -> Result<Listing<'_>, Error> {
        if self.brief.goals.is_empty() {
            return Err(table::Error::at(
                Place::default(),
                NoteKind::BadOption,
                "there is no goal to judge the rows by",
            )
            .remedy(Remedy::option("name one, for example", "maximize"))
            .into());
        }
        self.check_measured()?;
        let stage = self.stage(
            &self.results,
            if self.can_seek() { self.next_rows(count)? } else { Vec::new() },
        )?;
        let outlook = stage.outlook(self)?;
        let ranking = self.rank(&stage, &outlook);
        let mut untried = Vec::from_iter(
            stage
                .others
                .iter()
                .copied()
                .filter(|row| outlook.measured().binary_search(row).is_err()),
        );
        sort(&mut untried, &outlook);
        let rows = [ranking.shown(count, self.brief.ambitions().len() > 1), untried].concat();

        let candidates = Vec::from_iter(rows.iter().map(|&row| stage.rows[row].clone()));
        let mut after = self.formula_columns(&candidates);
        let mut intervals = Vec::new();
        for source in self.brief.sources() {
            let estimates = self.estimates(&stage, source, &rows)?;
            let names = ["estimate", "low", "high"]
                .map(|part| format!("{}_{part}", self.brief.name(source, &self.targets)));
            let figure = |part: usize| {
                estimates
                    .iter()
                    .map(move |estimate| [estimate.value, estimate.low, estimate.high][part])
                    .map(|figure| if figure.is_finite() { figure } else { f64::NAN })
            };
            after.extend(
                names.iter().enumerate().map(|(part, name)| Column::of_numbers(name, figure(part))),
            );
            intervals.push(names);
        }
        after.extend(self.class_columns(&stage, &rows, "estimate")?);
        after.push(Column::of_numbers("goal_chance", rows.iter().map(|&row| outlook.chance(row))));
        after.push(Column::of_numbers(
            "measured",
            rows.iter().map(|row| ranking.readings.get(row).map_or(0.0, |&count| count as f64)),
        ));
        let ranks = Column::of_numbers("rank", (1..=rows.len()).map(|rank| rank as f64));
        let listing = intervals
            .into_iter()
            .fold(self.listing_of(&candidates, vec![ranks], after), Listing::with_interval);
        Ok(listing
            .with_remarks(self.cautions(&self.inputs)?)
            .with_remarks(self.ranking_notes(&stage, &outlook, &ranking, count)?))
    }

    pub(super) fn rank(&self, stage: &Stage, outlook: &Outlook<'_>) -> Ranking {
        let x = stage.models.inputs();
        let targets = Vec::from_iter(self.brief.goals.iter().filter_map(|goal| {
            if let Source::Target(target) = goal.source { Some(target) } else { None }
        }));
        let mut readings = HashMap::new();
        let mut rows = Vec::new();
        // The seeded order puts equal rows side by side.
        for equals in outlook.measured().chunk_by(|&a, &b| {
            x.row(a) == x.row(b) && stage.known.iter().all(|known| known[a] == known[b])
        }) {
            let count = |&target: &usize| {
                equals
                    .iter()
                    .map(|&row| stage.results[target].get(row))
                    .map(|outcome| outcome.readings().len() + outcome.votes().len())
                    .sum::<usize>()
            };
            let first = equals
                .iter()
                .copied()
                .min_by_key(|&row| stage.row_number(self, row))
                .unwrap_or(equals[0]);
            readings.insert(first, targets.iter().map(count).max().unwrap_or(0).max(1));
            rows.push(first);
        }
        sort(&mut rows, outlook);
        let mut leaders =
            Vec::from_iter(rows.iter().copied().filter(|&row| outlook.qualifies(row)));
        if self.brief.ambitions().len() > 1 {
            leaders = outlook.front(&leaders);
            rows.sort_by_key(|row| !leaders.contains(row));
        }
        Ranking { rows, leaders: leaders.len(), readings }
    }

    pub(super) fn ranking_notes(
        &self,
        stage: &Stage,
        outlook: &Outlook<'_>,
        ranking: &Ranking,
        count: usize,
    ) -> Result<Vec<Note>, Error> {
        let number = |row: usize| stage.row_number(self, row).unwrap_or(0);
        let Some(&first) = ranking.rows.first() else {
            return Ok(vec![Note::new(
                NoteKind::Caution,
                "Every measured row has failed in part, so there is none to ship.",
            )]);
        };
        let may_repeat = |row: usize| ranking.readings[&row] < MOST_REPEATS;
        let ambitions = self.brief.ambitions().len();
        let mut texts = Vec::new();
        if ranking.leaders == 0 {
            texts.push(
                "No measured row has an 80% chance of meeting the specification, so none is ready \
                 to ship. They are listed by that chance."
                    .into(),
            );
        } else if ambitions > 1 && ranking.leaders > count {
            texts.push(format!(
                "The front has {} rows, of which {count} are shown, spread from one end to the \
                 other.",
                ranking.leaders
            ));
        }
        if IN_DOUBT.contains(&outlook.chance(first)) && may_repeat(first) {
            texts.push(format!(
                "Repeat row {} before you rely on it: its chance of meeting the specification is \
                 {:.0}%.",
                number(first),
                100.0 * outlook.chance(first)
            ));
        } else if ambitions == 1 && ranking.leaders > 1 {
            let second = ranking.rows[1];
            let chance = outlook.beating_chance(&[first], &[second], false, self.seed())?;
            let repeats = Vec::from_iter(
                [first, second].into_iter().filter(|&row| may_repeat(row)).map(number),
            );
            if chance >= UNSETTLED && !repeats.is_empty() {
                texts.push(format!(
                    "Row {} may be better than row {}: the chance is {:.0}%. Repeat row {} to \
                     settle it.",
                    number(second),
                    number(first),
                    100.0 * chance,
                    listed(repeats).replace(", ", " and row ")
                ));
            }
        }
        Ok(texts.into_iter().map(|text| Note::new(NoteKind::Caution, text)).collect())
    }
}

/// Those that qualify by their merits, and then the others by their chance.
fn sort(rows: &mut [usize], outlook: &Outlook<'_>) {
    let key = |row: usize| {
        let chance = outlook.chance(row);
        if outlook.qualifies(row) {
            [vec![1.0], outlook.merits(row), vec![chance]]
        } else {
            [vec![0.0], vec![chance], outlook.merits(row)]
        }
        .concat()
    };
    let mut keyed = Vec::from_iter(rows.iter().map(|&row| (key(row), row)));
    keyed.sort_by(|a, b| {
        b.0.iter()
            .zip(&a.0)
            .map(|(b, a)| b.total_cmp(a))
            .find(|order| order.is_ne())
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    rows.iter_mut().zip(keyed).for_each(|(row, keyed)| *row = keyed.1);
}

impl Ranking {
    /// Of a trade-off, only the front is shown, and of a long front an even spread.
    pub(super) fn shown(&self, count: usize, is_trade_off: bool) -> Vec<usize> {
        if is_trade_off && self.leaders > count {
            return (0..count)
                .map(|rank| self.rows[rank * (self.leaders - 1) / (count - 1).max(1)])
                .collect();
        }
        self.rows
            .iter()
            .copied()
            .take(if is_trade_off && self.leaders > 0 { self.leaders } else { count })
            .collect()
    }
}
