//! Replays a campaign on rows whose results are known.

mod leaks;
mod report;

use crate::campaign::TargetColumn;
use crate::wording::counted;
use crate::{Campaign, Error, Model, Strategy};
use fewlabel_alr_strategies::{Budget, Settings, Share};
use fewlabel_bench_harness::regression::{Method, Protocol, Run, Trace};
use fewlabel_linalg::Standardiser;
use fewlabel_stats::{first_reaching, mean};
use rayon::prelude::*;
use std::num::NonZeroU16;

const FEWEST_ROWS: usize = 10;
/// Of a larger table, a random sample is replayed.
const MOST_ROWS: usize = 5000;
const MOST_LABELS: u16 = 1000;
const CHECKPOINTS: usize = 9;

/// What to simulate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The strategies to set beside random rows. With none, the campaign's own.
    pub strategies: Vec<Strategy>,
    /// How often to replay, each time on another 80% of the rows. The default is 20.
    pub runs: NonZeroU16,
    /// The labels to spend in a run. The default is a tenth of the rows, from 20 to 60.
    pub budget: Option<NonZeroU16>,
}

impl Default for Trial {
    fn default() -> Self {
        Self { strategies: Vec::new(), runs: const { NonZeroU16::new(20).unwrap() }, budget: None }
    }
}

/// Mean learning curves for each target and strategy.
#[derive(Clone, Debug)]
pub struct Simulation {
    table: String,
    model: Model,
    runs: usize,
    targets: Vec<Curves>,
    notes: Vec<String>,
}

#[derive(Clone, Debug)]
struct Curves {
    target: String,
    unit: String,
    labels: Vec<f64>,
    /// The first is that of random rows.
    strategies: Vec<Curve>,
    /// The first run of the first strategy after random.
    example: report::Example,
}

#[derive(Clone, Debug)]
struct Curve {
    strategy: String,
    rmse: Vec<f64>,
    held_out_rmse: Vec<f64>,
    /// Labels saved against random rows, at each count. Negative if more are needed.
    saved: Vec<f64>,
}

impl Campaign {
    /// Hides the results, lets each strategy ask for them, and measures the error as they come in.
    /// Calls `progress` after each run.
    pub fn simulate(&self, trial: &Trial, progress: impl Fn() + Sync) -> Result<Simulation, Error> {
        let (model, own) = (self.options.model, [self.options.chosen_strategy()]);
        let mut strategies: Vec<Strategy> = vec!["random".parse()?];
        for strategy in if trial.strategies.is_empty() { &own } else { &trial.strategies[..] } {
            if !strategies.contains(strategy) {
                strategies.push(strategy.clone());
            }
        }
        let method = |(place, strategy): (usize, Strategy)| {
            Method::new(
                if place == 0 { "random" } else { strategy.name() },
                strategy.clone(),
                model,
            )
        };
        let methods = Vec::from_iter(strategies.into_iter().enumerate().map(method));
        let mut notes = Vec::from_iter(self.inputs.notes().map(String::from));
        let replay = |target| self.replay(target, trial, &methods, &mut notes, &progress);
        let targets = self.targets.iter().map(replay).collect::<Result<_, _>>()?;
        Ok(Simulation {
            table: self.sheet.file_name().into(),
            model,
            runs: trial.runs.get().into(),
            targets,
            notes,
        })
    }

    fn replay(
        &self,
        target: &TargetColumn,
        trial: &Trial,
        methods: &[Method],
        notes: &mut Vec<String>,
        progress: &(impl Fn() + Sync),
    ) -> Result<Curves, Error> {
        let measured = self.order.rows().filter_map(|row| Some((row, target.cells[row].value()?)));
        let (rows, y): (Vec<usize>, Vec<f64>) = measured.take(MOST_ROWS).unzip();
        let place = format!("{}, column \"{}\"", self.sheet.name(), target.name);
        if rows.len() < FEWEST_ROWS {
            return Err(Error::at(
                place,
                format!(
                    "it has {}, and a simulation needs {FEWEST_ROWS}; use a table that is fully measured",
                    counted(rows.len(), "result")
                ),
            ));
        } else if y.iter().all(|&label| label == y[0]) {
            return Err(Error::at(
                place,
                "it is constant, so there is nothing to learn; choose a --target whose values differ",
            ));
        } else if rows.len() < self.sheet.rows() {
            notes.push(format!(
                "For \"{}\", the simulation uses {} measured rows of the table's {}.",
                target.name,
                rows.len(),
                self.sheet.rows()
            ));
        }
        notes.extend(leaks::warnings(&self.inputs, &rows, &y, &target.name)?);

        let mut settings = Settings::default();
        if let Some(labels) = trial.budget.map(NonZeroU16::get) {
            if labels > MOST_LABELS {
                return Err(Error::at(
                    "--budget",
                    format!("this is past the limit of {MOST_LABELS} labels; ask for fewer"),
                ));
            }
            settings.budget = Budget::new(Share::try_from(1.0)?, 1, labels.into())?;
        } else if rows.len() < 40 {
            // Labelling the whole pool would leave no error to compare.
            settings.budget = Budget::new(Share::try_from(0.6)?, 1, rows.len())?;
        }
        let x = self.inputs.matrix(&rows);
        let (x, protocol) = (
            Standardiser::fit(x.as_ref())?.apply(x.as_ref()),
            Protocol::new(settings).checkpoints(CHECKPOINTS),
        );
        let run = |run: u16| {
            protocol
                .run(x.as_ref(), &y, methods, self.seed().named("simulate").numbered(run.into()))
                .inspect(|_| progress())
        };
        let runs: Vec<Run> =
            (0..trial.runs.get()).into_par_iter().map(run).collect::<Result<_, _>>()?;

        let labels = Vec::from_iter(runs[0].labels.iter().map(|&count| count as f64));
        let random = mean_curve(&runs, &methods[0], |trace| &trace.pool_rmse)?;
        let curve = |method: &Method| {
            let rmse = mean_curve(&runs, method, |trace| &trace.pool_rmse)?;
            let saved = (0..labels.len())
                .map(|point| labels_saved(&labels, &rmse, &random, point))
                .collect::<Result<_, _>>()?;
            Ok(Curve {
                strategy: method.name().into(),
                held_out_rmse: mean_curve(&runs, method, |trace| &trace.held_out_rmse)?,
                rmse,
                saved,
            })
        };
        let shown = methods.get(1).unwrap_or(&methods[0]).name();
        let example = report::Example::new(
            x.clone(),
            &y,
            &runs[0].methods[shown].picks,
            shown,
            self.options.model,
        )?;
        Ok(Curves {
            target: target.name.clone(),
            unit: target.unit.clone(),
            strategies: methods.iter().map(curve).collect::<Result<_, Error>>()?,
            labels,
            example,
        })
    }
}

fn mean_curve(
    runs: &[Run],
    method: &Method,
    of: impl Fn(&Trace) -> &Vec<f64>,
) -> Result<Vec<f64>, Error> {
    let at = |point: usize| {
        mean(&Vec::from_iter(runs.iter().map(|run| of(&run.methods[method.name()])[point])))
    };
    Ok((0..runs[0].labels.len()).map(at).collect::<Result<_, _>>()?)
}

/// How much sooner the better of the two curves reaches the error that the worse has at `point`.
fn labels_saved(labels: &[f64], own: &[f64], random: &[f64], point: usize) -> Result<f64, Error> {
    let lead = |curve, goal| {
        first_reaching(labels, curve, goal)
            .map(|sooner| labels[point] - sooner.unwrap_or(labels[point]))
    };
    Ok(match own[point].total_cmp(&random[point]) {
        std::cmp::Ordering::Less => lead(own, random[point])?,
        std::cmp::Ordering::Equal => 0.0,
        std::cmp::Ordering::Greater => 0.0 - lead(random, own[point])?,
    })
}

#[test]
fn savings_are_read_off_between_the_points() {
    let (labels, fast, slow) = ([10.0, 20.0, 30.0], [8.0, 4.0, 2.0], [9.0, 7.0, 5.0]);
    assert_eq!(labels_saved(&labels, &fast, &slow, 2).unwrap(), 12.5);
    assert_eq!(labels_saved(&labels, &slow, &fast, 2).unwrap(), -12.5);
    assert_eq!(labels_saved(&labels, &slow, &slow, 2).unwrap(), 0.0);
}
