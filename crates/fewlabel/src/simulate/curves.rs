//! Mean learning curves, and the labels that one saves against another.

use super::found::Found;
use crate::Error;
use fewlabel_stats::{first_reaching, mean};

/// One target's errors at one label count of one run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scores {
    /// Over the pool, in which a measured row counts as exact.
    pub(super) pool: f64,
    pub(super) held_out: f64,
    pub(super) found: Found,
}

#[derive(Clone, Debug)]
pub(super) struct Curves {
    pub(super) target: String,
    pub(super) unit: String,
    /// If so, the errors are shares of the rows.
    pub(super) is_classes: bool,
    pub(super) labels: Vec<f64>,
    /// The first is that of random rows.
    pub(super) strategies: Vec<Curve>,
    pub(super) example: ExampleRun,
}

#[derive(Clone, Debug)]
pub(super) struct Curve {
    pub(super) strategy: String,
    pub(super) error: Vec<f64>,
    pub(super) held_out_error: Vec<f64>,
    /// These two are NaN without goals.
    pub(super) best: Vec<f64>,
    pub(super) shortfall: Vec<f64>,
    /// Labels saved against random rows, at each count. Negative if more are needed.
    pub(super) saved: Vec<f64>,
}

/// Where the first run of the first strategy after random ended.
#[derive(Clone, Debug)]
pub(super) struct ExampleRun {
    pub(super) strategy: String,
    /// The measured and the predicted value of rows that were not picked.
    pub(super) agreement: Vec<(f64, f64)>,
    /// Points on a map of the pool.
    pub(super) all: Vec<(f64, f64)>,
    pub(super) picked: Vec<(f64, f64)>,
}

impl Curve {
    /// Takes the scores of each run at each of the `labels`, and the curve of random rows.
    pub(super) fn new(
        strategy: &str,
        labels: &[f64],
        runs: &[Vec<Scores>],
        random: Option<&Self>,
    ) -> Result<Self, Error> {
        let means = |of: fn(&Scores) -> f64| {
            // A run may have no row with a value to be scored on.
            let at = |point: usize| {
                mean(&Vec::from_iter(
                    runs.iter().map(|run| of(&run[point])).filter(|error| !error.is_nan()),
                ))
            };
            Vec::from_iter((0..labels.len()).map(|point| at(point).unwrap_or(f64::NAN)))
        };
        let error = means(|scores| scores.pool);
        let shortfall = means(|scores| scores.found.shortfall);
        // With goals, labels are saved in finding good rows, and not in learning all.
        let is_seeking = shortfall.iter().all(|shortfall| shortfall.is_finite());
        let own = if is_seeking { &shortfall } else { &error };
        let random =
            random.map_or(own, |random| if is_seeking { &random.shortfall } else { &random.error });
        let saved = (0..labels.len())
            .map(|point| labels_saved(labels, own, random, point))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            strategy: strategy.into(),
            held_out_error: means(|scores| scores.held_out),
            best: means(|scores| scores.found.best),
            shortfall,
            error,
            saved,
        })
    }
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
