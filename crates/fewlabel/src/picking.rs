//! Sets the planner to work, with the objective that the campaign calls for.

use crate::sample::Room;
use crate::table::{self, NoteKind, Place};
use crate::{Campaign, Error, Model, Outcome, Strategy};
use fewlabel_alr_strategies::Pool;
use fewlabel_engine::{Models, Objective, Outlook, Planner, Results, Rules, Seeking, Source};
use std::collections::HashMap;

const MOST_SUGGESTIONS: usize = 10_000;
/// With fewer results, rows are spread out as if there were no goal.
const FEWEST_TO_SEEK: usize = 3;

/// Rows to pick from, all numbered alike.
pub(crate) struct Choices<'a> {
    pub(crate) pool: &'a Pool<'a>,
    /// Fitted, if the strategy asks them.
    pub(crate) models: Option<Models>,
    pub(crate) results: Vec<Results>,
    pub(crate) known: &'a [Vec<f64>],
    pub(crate) groups: Groups,
}

/// Both lists are empty if any rows may make a batch.
#[derive(Default)]
pub(crate) struct Groups {
    /// Rows of one batch must have the same key.
    keys: Vec<Vec<u64>>,
    /// The rows whose group comes first, if it can fill the batch.
    is_preferred: Vec<bool>,
}

pub(crate) fn check_count(count: usize) -> Result<(), Error> {
    if count > MOST_SUGGESTIONS {
        let problem = format!("this is past the limit of {MOST_SUGGESTIONS} rows at a time");
        return Err(table::Error::at(Place::option("count"), NoteKind::PastLimit, problem)
            .advise("ask for fewer")
            .into());
    }
    Ok(())
}

impl Campaign {
    /// Positions in the sheet. `results` are the campaign's, perhaps with open rows closed.
    pub(crate) fn pick(&self, results: &[Results], count: usize) -> Result<Vec<usize>, Error> {
        let asks_models = self.options.chosen_strategy().model() == Model::Gp;
        let room = if asks_models { Room::FOR_MODELS } else { Room::FOR_SCORERS }
            .at_least(count.min(MOST_SUGGESTIONS + 1));
        let needs_more_rows =
            room.rows(&self.inputs).min(self.sheet.rows()) > Room::FOR_MODELS.rows(&self.inputs);
        let sample = if needs_more_rows { self.draw_sample(room)?.into() } else { self.sample()? };
        let results = sample.own(results);
        let models = asks_models.then(|| sample.models(&results)).transpose()?;
        let known = Vec::from_iter(
            self.brief
                .known
                .iter()
                .map(|known| sample.rows.iter().map(|&row| known.values[row]).collect()),
        );
        let shared = self.shared_inputs();
        let key = |&row: &usize| shared.iter().map(|input| input.values()[row].to_bits()).collect();
        let rows = if shared.is_empty() { &[][..] } else { &sample.rows };
        let groups = Groups {
            keys: rows.iter().map(key).collect(),
            is_preferred: self
                .new_settings(&self.results, rows.len(), |input, row| input.values()[rows[row]]),
        };
        let picks = self
            .plan(Choices { pool: &sample.pool, models, results, known: &known, groups }, count)?;
        Ok(picks.into_iter().map(|row| sample.rows[row]).collect())
    }

    /// Whether there are goals, and enough results to pursue them.
    pub(crate) fn can_seek(&self) -> bool {
        let targets = || {
            self.brief.goals.iter().filter_map(|goal| {
                if let Source::Target(target) = goal.source {
                    Some(&self.results[target])
                } else {
                    None
                }
            })
        };
        let differ = |results: &Results| {
            let mut numbers = results.readings().map(|(_, reading)| reading.number());
            numbers.next().is_some_and(|first| numbers.any(|number| number != first))
        };
        let has_two_classes = |results: &Results| {
            results
                .votes()
                .any(|vote| results.votes().next().is_some_and(|first| first.1 != vote.1))
        };
        targets().any(|results| differ(results) || has_two_classes(results))
            && targets().all(|results| results.counts().measured > 0)
            && Results::rows_where(&self.results, Outcome::is_measured).len() >= FEWEST_TO_SEEK
    }

    pub(crate) fn seeks(&self) -> bool {
        self.can_seek() && self.options.chosen_strategy() == Strategy::default()
    }

    pub(crate) fn plan(&self, choices: Choices<'_>, count: usize) -> Result<Vec<usize>, Error> {
        let Choices { pool, models, results, known, groups } = choices;
        let strategy = self.options.chosen_strategy();
        let costs = self
            .brief
            .cost
            .filter(|_| strategy == Strategy::default())
            .map(|cost| &known[cost][..]);
        let mut planner = Planner::new(pool.points(), results, Rules::PRACTICAL)?.with_costs(costs);
        check_count(count.min(planner.open_rows().count()))?;
        // No result can help a row that is known to miss a requirement.
        let is_allowed = |row: usize| {
            self.brief.goals.iter().all(|goal| match goal.source {
                Source::Known(column) => goal.wish.allows(known[column][row]),
                _ => true,
            })
        };
        if self.brief.has_requirements() {
            planner.restrict(is_allowed);
        }
        match models {
            Some(models) if self.seeks() => {
                let outlook = Outlook::new(&models, planner.results(), &self.brief.goals, known)?;
                Ok(batch(planner, &mut Seeking::new(outlook), &groups, count)?)
            }
            models => {
                let mut objective = strategy.objective(pool, planner.results().len(), models);
                Ok(batch(planner, &mut objective, &groups, count)?)
            }
        }
    }
}

/// The best row decides the group, among those that can fill the batch best.
fn batch<O: Objective>(
    mut planner: Planner<'_>,
    objective: &mut O,
    Groups { keys: groups, is_preferred }: &Groups,
    count: usize,
) -> Result<Vec<usize>, O::Error> {
    let mut picks = Vec::new();
    if !groups.is_empty() && count > 0 {
        let mut sizes = HashMap::<&[u64], usize>::new();
        planner.open_rows().for_each(|row| *sizes.entry(&groups[row]).or_default() += 1);
        let enough = sizes.values().max().map_or(0, |&largest| largest.min(count));
        planner.restrict(|row| sizes.get(&groups[row][..]).is_some_and(|&size| size >= enough));
        if planner.open_rows().any(|row| is_preferred[row]) {
            planner.restrict(|row| is_preferred[row]);
        }
        picks.extend(planner.pick(objective)?.map(|choice| choice.row));
        planner.restrict(|row| picks.first().is_some_and(|&first| groups[first] == groups[row]));
    }
    picks.extend(planner.batch(objective, count - picks.len())?.iter().map(|choice| choice.row));
    Ok(picks)
}
