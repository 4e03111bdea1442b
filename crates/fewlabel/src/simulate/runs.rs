//! Plays every strategy on the same pools, and scores it as the labels come in.

use super::curves::{Curve, Curves, ExampleRun, Scores};
use super::leaks;
use super::replay::Replay;
use super::report::Simulation;
use super::trial::Trial;
use crate::table::{self, Inputs, Note, NoteKind, Place, Remedy, quoted};
use crate::wording::counted;
use crate::{Campaign, Error, Outcome, Strategy};
use fewlabel_engine::Results;
use fewlabel_linalg::{Pca, select_rows};
use fewlabel_stats::{mean, rmse};
use rand::seq::SliceRandom;
use rayon::prelude::*;

const FEWEST_ROWS: usize = 10;
/// Of a larger table, a random sample is replayed.
const MOST_ROWS: usize = 5000;
const POOL_SHARE: f64 = 0.8;
const MOST_DOTS: usize = 1500;

/// What one strategy did in one run, for each target.
struct Run {
    scores: Vec<Vec<Scores>>,
    examples: Vec<ExampleRun>,
}

/// The rows that a run's strategies never see.
struct HeldOut {
    x: faer::Mat<f64>,
    truth: Vec<Results>,
}

impl Campaign {
    /// Hides the results, lets each strategy ask for them, and measures the error as they come in.
    /// Calls `progress` after each run, once for each target.
    pub fn simulate(&self, trial: &Trial, progress: impl Fn() + Sync) -> Result<Simulation, Error> {
        if self.brief.known.iter().any(|known| known.is_guessed) {
            return self.without_guesses()?.simulate(trial, progress);
        }
        let strategies = self.strategies_of(trial)?;
        strategies.iter().try_for_each(|strategy| self.options.goals.check_strategy(strategy))?;
        for target in &self.targets {
            strategies
                .iter()
                .try_for_each(|strategy| target.check_method(strategy, self.options.model))?;
        }
        let was_tried = |&row: &usize| {
            self.results.iter().any(|results| {
                results.get(row).is_measured() || *results.get(row) == Outcome::Failed
            })
        };
        let rows = Vec::from_iter(self.order.rows().filter(was_tried).take(MOST_ROWS));
        let mut notes = self.inputs.remarks();
        for target in 0..self.targets.len() {
            notes.extend(self.check_for_simulation(target, &rows)?);
        }
        let pool = (POOL_SHARE * rows.len() as f64).round() as usize;
        let checkpoints = trial.checkpoints(pool, self.inputs.width())?;
        let shown = strategies.len().min(2) - 1;
        let run = |number: u16| {
            let seed = self.seed().named("simulate").numbered(number.into());
            let mut rows = rows.clone();
            rows.shuffle(&mut seed.rng());
            let start = Replay::new(self, &rows[..pool], seed.to_bits())?;
            let held_out = self.held_out(&start.campaign.inputs, &rows[pool..]);
            let play = |(position, strategy)| {
                play(
                    start.following(strategy),
                    &held_out,
                    &checkpoints,
                    trial,
                    (number, position) == (0, shown),
                )
            };
            let runs: Result<Vec<Run>, Error> = strategies.iter().enumerate().map(play).collect();
            self.targets.iter().for_each(|_| progress());
            runs
        };
        let runs: Vec<Vec<Run>> =
            (0..trial.runs.get()).into_par_iter().map(run).collect::<Result<_, _>>()?;

        let labels = Vec::from_iter(checkpoints.iter().map(|&count| count as f64));
        let mut targets = Vec::new();
        for (target, column) in self.targets.iter().enumerate() {
            let mut curves: Vec<Curve> = Vec::new();
            for (position, strategy) in strategies.iter().enumerate() {
                let scores =
                    Vec::from_iter(runs.iter().map(|run| run[position].scores[target].clone()));
                curves.push(Curve::new(name_of(strategy), &labels, &scores, curves.first())?);
            }
            let example = runs[0][shown].examples[target].clone();
            targets.push(Curves {
                target: column.name.clone(),
                unit: column.unit.clone(),
                is_classes: column.classes.is_some(),
                labels: labels.clone(),
                strategies: curves,
                example,
            });
        }
        Ok(Simulation {
            table: self.sheet.file_name().into(),
            provenance: self.provenance(),
            goal: self
                .brief
                .ambitions()
                .first()
                .filter(|_| self.brief.ambitions().len() == 1)
                .map(|goal| self.brief.name(goal.source, &self.targets).into()),
            has_goals: !self.brief.goals.is_empty(),
            inputs: table::listed(self.input_names().into_iter().map(quoted)),
            model: self.options.model,
            trial: trial.clone(),
            targets,
            notes,
        })
    }

    /// In a simulation, a goal is known only if the user says so.
    fn without_guesses(&self) -> Result<Self, Error> {
        let mut options = self.options.clone();
        options.new_target = true;
        let mut campaign = Self::assemble(self.sheet.clone(), None, &options, false)?;
        campaign.results[..self.results.len()].clone_from_slice(&self.results);
        Ok(campaign)
    }

    /// Random rows come first.
    fn strategies_of(&self, trial: &Trial) -> Result<Vec<Strategy>, Error> {
        let own = [self.options.chosen_strategy()];
        let named = [&trial.strategies[..], self.options.strategies(), &own]
            .into_iter()
            .find(|list| !list.is_empty());
        let mut strategies: Vec<Strategy> = vec!["random".parse()?];
        for strategy in named.unwrap_or_default() {
            if !strategies.contains(strategy) {
                strategies.push(strategy.clone());
            }
        }
        Ok(strategies)
    }

    fn check_for_simulation(&self, target: usize, rows: &[usize]) -> Result<Vec<Note>, Error> {
        let name = &self.targets[target].name;
        let measured =
            rows.iter().filter_map(|&row| Some((row, number_of(self.results[target].get(row))?)));
        let (rows, y): (Vec<usize>, Vec<f64>) = measured.unzip();
        let refuse = |problem: String| {
            table::Error::at(
                Place::file(self.sheet.name()).column(name),
                NoteKind::Missing,
                problem,
            )
        };
        if rows.len() < FEWEST_ROWS {
            let problem = format!(
                "it has {}, and a simulation needs {FEWEST_ROWS}",
                counted(rows.len(), "result")
            );
            return Err(refuse(problem).advise("use a table that is fully measured").into());
        } else if y.iter().all(|&label| label == y[0]) {
            let remedy = Remedy::option("name a column whose values differ", "target");
            return Err(refuse("it is constant, so there is nothing to learn".into())
                .remedy(remedy)
                .into());
        }
        let part = format!(
            "For {}, the simulation uses {} measured rows of the table's {}.",
            quoted(name),
            rows.len(),
            self.sheet.rows()
        );
        let part = (rows.len() < self.sheet.rows()).then(|| Note::new(NoteKind::Assumption, part));
        Ok(part
            .into_iter()
            .chain(self.targets[target].in_table.caution().cloned())
            .chain(leaks::warnings(&self.inputs, &rows, &y, &self.targets[target])?)
            .collect())
    }

    fn held_out(&self, pool: &Inputs, rows: &[usize]) -> HeldOut {
        let x = self.inputs.select_like(rows, pool).matrix(&Vec::from_iter(0..rows.len()));
        HeldOut { x, truth: self.results.iter().map(|results| results.select(rows)).collect() }
    }
}

fn name_of(strategy: &Strategy) -> &str {
    if strategy.name() == "bl" { "random" } else { strategy.name() }
}

fn play(
    mut replay: Replay,
    held_out: &HeldOut,
    checkpoints: &[usize],
    trial: &Trial,
    is_shown: bool,
) -> Result<Run, Error> {
    let x = replay.campaign.inputs.matrix(&Vec::from_iter(0..replay.campaign.sheet.rows()));
    let mut scores = vec![Vec::new(); replay.truth.len()];
    for &labels in checkpoints {
        replay.advance(labels, trial.batch.get().into())?;
        let found = replay.found();
        for (target, predictor) in replay.campaign.predictors()?.iter().enumerate() {
            let mut values = predictor.values(x.as_ref())?;
            replay.picks.iter().for_each(|&row| {
                values[row] = number_of(replay.truth[target].get(row)).unwrap_or(values[row])
            });
            let pool = error(&replay.truth[target], &values);
            scores[target].push(Scores {
                found,
                pool,
                held_out: error(&held_out.truth[target], &predictor.values(held_out.x.as_ref())?),
            });
        }
    }
    Ok(Run { scores, examples: if is_shown { examples(&replay, &x)? } else { Vec::new() } })
}

/// A result as a predictor gives it: its value, or the position of its class.
fn number_of(outcome: &Outcome) -> Option<f64> {
    outcome.value().or(outcome.class().map(|class| class as f64))
}

/// The RMSE or the share of wrong classes, over the rows that have a result. NaN if none has.
fn error(truth: &Results, predicted: &[f64]) -> f64 {
    let misses = truth
        .known()
        .filter_map(|(row, outcome)| Some(f64::from(outcome.class()? as f64 != predicted[row])));
    if let Ok(share) = mean(&Vec::from_iter(misses)) {
        return share;
    }
    let pairs = truth.known().filter_map(|(row, outcome)| Some((outcome.value()?, predicted[row])));
    let (truth, predicted): (Vec<f64>, Vec<f64>) = pairs.unzip();
    rmse(&truth, &predicted).unwrap_or(f64::NAN)
}

fn examples(replay: &Replay, x: &faer::Mat<f64>) -> Result<Vec<ExampleRun>, Error> {
    let standardised = replay.campaign.sample()?.standardiser.apply(x.as_ref());
    let count = x.nrows().min(MOST_DOTS);
    let pca = Pca::fit(standardised.subrows(0, count), 2)?;
    let example = |(predictor, truth): (&crate::predictor::Predictor, &Results)| {
        let values = predictor.values(x.subrows(0, count))?.into_iter().enumerate();
        let unpicked = values.filter(|(row, _)| !replay.picks.contains(row));
        Ok(ExampleRun {
            strategy: name_of(&replay.campaign.options.chosen_strategy()).into(),
            agreement: unpicked
                .filter_map(|(row, value)| Some((truth.get(row).value()?, value)))
                .collect(),
            all: pca.places(standardised.subrows(0, count)),
            picked: pca.places(select_rows(standardised.as_ref(), &replay.picks).as_ref()),
        })
    };
    replay.campaign.predictors()?.iter().zip(&replay.truth).map(example).collect()
}
