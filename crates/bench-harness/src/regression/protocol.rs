//! One run: draw a pool, let each method label it, and score the model as the labels grow.

use crate::Error;
use faer::MatRef;
use fewlabel_alr_strategies::{
    self as strategies, Learner, Level, Model, Pool, Seed, Settings, Strategy,
};
use fewlabel_engine::Domain;
use fewlabel_linalg::select_rows;
use fewlabel_stats::{correlation, expected_rmse, rmse};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A strategy and the model that predicts from its labels, under the name `strategy[+model]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Method {
    name: String,
    strategy: Strategy,
    model: Model,
}

impl Method {
    /// A method under a name of the caller's choice.
    pub fn new(name: impl Into<String>, strategy: Strategy, model: Model) -> Self {
        Self { name: name.into(), strategy, model }
    }

    pub(super) fn parse(
        name: &str,
        strategy: impl Fn(&str) -> Result<Strategy, strategies::Error>,
    ) -> Result<Self, strategies::Error> {
        let (strategy, model) = match name.rsplit_once('+') {
            Some((first, model)) => (strategy(first)?, model.parse()?),
            None => strategy(name).map(|strategy| (strategy.clone(), strategy.model()))?,
        };
        Ok(Self::new(name, strategy, model))
    }

    /// The name in tables and figures.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// The raw result of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The label counts at which the model was scored.
    pub labels: Vec<usize>,
    /// What each method did.
    pub methods: BTreeMap<String, Trace>,
}

/// One method's picks in one run, and its scores at each label count.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    /// Rows of the data set, counting from 0, in the order picked.
    pub picks: Vec<usize>,
    /// RMSE over the pool, in which a labelled row counts with its true value.
    pub pool_rmse: Vec<f64>,
    /// The correlation over the same.
    pub pool_cc: Vec<f64>,
    /// RMSE over the rows outside the pool.
    pub held_out_rmse: Vec<f64>,
    /// The correlation over the same.
    pub held_out_cc: Vec<f64>,
    /// How well the model knew its own error, if the protocol asks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calibration: Vec<Calibration>,
}

/// A model's claims about the pool's open rows, beside the truth.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Calibration {
    /// The share of the rows that lie in their 90% intervals.
    pub coverage: f64,
    /// The RMSE that the model expects, once it has two different labels.
    pub estimated_rmse: Option<f64>,
    /// The true RMSE.
    pub rmse: f64,
}

/// What every run of a study does.
#[derive(Clone, Debug, Serialize)]
pub struct Protocol {
    pub(super) pool_share: f64,
    pub(super) calibration: bool,
    checkpoints: Option<usize>,
    settings: Settings,
}

impl Protocol {
    /// A pool of 80% of the rows, scored after every label from the end of the start to the budget.
    pub fn new(settings: Settings) -> Self {
        Self { pool_share: 0.8, calibration: false, checkpoints: None, settings }
    }

    /// Scores at this many evenly spaced label counts only, and at least at the first and last.
    #[must_use]
    pub fn checkpoints(self, count: usize) -> Self {
        Self { checkpoints: Some(count.max(2)), ..self }
    }

    /// One run on the standardised rows `x`, of which there must be at least three.
    pub fn run<'a>(
        &self,
        x: MatRef<'_, f64>,
        y: &[f64],
        methods: impl IntoIterator<Item = &'a Method>,
        seed: Seed,
    ) -> Result<Run, Error> {
        self.run_in(None, x, y, methods, seed)
    }

    /// The same, for rows whose domain may be known.
    pub(super) fn run_in<'a>(
        &self,
        domain: Option<&Domain>,
        x: MatRef<'_, f64>,
        y: &[f64],
        methods: impl IntoIterator<Item = &'a Method>,
        seed: Seed,
    ) -> Result<Run, Error> {
        fewlabel_linalg::Error::check_targets(x.nrows(), y)?;
        if y.len() < 3 {
            return Err(Error::data("", "a run needs at least three rows"));
        }
        let mut order: Vec<usize> = (0..y.len()).collect();
        order.shuffle(&mut seed.named("pool").rng());
        let size = ((self.pool_share * y.len() as f64).round() as usize).clamp(2, y.len() - 1);
        let (x, y) =
            (select_rows(x, &order), order.iter().map(|&row| y[row]).collect::<Vec<f64>>());
        let mut pool = Pool::borrowing(x.subrows(0, size), self.settings.clone(), seed)?;
        if let Some(domain) = domain {
            pool = pool.in_domain(domain.clone());
        }
        let mut run = Run { labels: self.label_counts(&pool), methods: BTreeMap::new() };
        for method in methods {
            let picks =
                Learner::new(&pool, &method.strategy, 1).run(pool.budget(), |row| y[row])?;
            let mut trace =
                Trace { picks: picks.iter().map(|&row| order[row]).collect(), ..Trace::default() };
            for rows in run.labels.iter().map(|&count| &picks[..count]) {
                let model = method.model.fit(
                    &pool,
                    rows,
                    &Vec::from_iter(rows.iter().map(|&row| y[row])),
                )?;
                let mut predicted = if self.calibration && rows.len() < size {
                    let predictions = model.predict(x.as_ref(), Level::default())?;
                    let open = (0..size).filter(|row| !rows.contains(row));
                    trace
                        .calibration
                        .push(Calibration::of(open.map(|row| (y[row], predictions[row])))?);
                    predictions.iter().map(|prediction| prediction.value).collect()
                } else {
                    model.values(x.as_ref())?
                };
                rows.iter().for_each(|&row| predicted[row] = y[row]);
                trace.pool_rmse.push(rmse(&y[..size], &predicted[..size])?);
                trace.pool_cc.push(correlation(&y[..size], &predicted[..size])?);
                trace.held_out_rmse.push(rmse(&y[size..], &predicted[size..])?);
                trace.held_out_cc.push(correlation(&y[size..], &predicted[size..])?);
            }
            run.methods.insert(method.name.clone(), trace);
        }
        Ok(run)
    }

    fn label_counts(&self, pool: &Pool<'_>) -> Vec<usize> {
        let (first, span) = (pool.start_rows(), pool.budget() - pool.start_rows());
        let steps = self.checkpoints.map_or(span, |count| span.min(count - 1));
        (0..=steps)
            .map(|step| first + (span as f64 * step as f64 / steps.max(1) as f64).round() as usize)
            .collect()
    }
}

impl Calibration {
    fn of(rows: impl Iterator<Item = (f64, strategies::Prediction)>) -> Result<Self, Error> {
        let (truth, predictions): (Vec<f64>, Vec<_>) = rows.unzip();
        let covered = predictions.iter().zip(&truth).filter(|(p, y)| (p.low..=p.high).contains(y));
        Ok(Self {
            coverage: covered.count() as f64 / truth.len() as f64,
            estimated_rmse: expected_rmse(&predictions),
            rmse: rmse(&truth, &Vec::from_iter(predictions.iter().map(|p| p.value)))?,
        })
    }
}
