//! One run: draw a pool, let each method label it, and score the model as the labels grow.

use crate::Error;
use faer::MatRef;
use fewlabel_alr_strategies::{self as strategies, Learner, Pool, Seed, Settings, Strategy};
use fewlabel_linalg::{Ridge, select_rows};
use fewlabel_stats::{correlation, rmse};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A strategy under the name that the manifest gives it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Method {
    name: String,
    strategy: Strategy,
}

impl Method {
    pub(super) fn parse(
        name: &str,
        strategy: impl Fn(&str) -> Result<Strategy, strategies::Error>,
    ) -> Result<Self, strategies::Error> {
        Ok(Self { name: name.into(), strategy: strategy(name)? })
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
}

#[derive(Debug, Serialize)]
pub(super) struct Protocol {
    pub(super) pool_share: f64,
    settings: Settings,
}

impl Protocol {
    pub(super) fn new(settings: Settings) -> Self {
        Self { pool_share: 0.8, settings }
    }

    /// Needs at least three rows.
    pub(super) fn run<'a>(
        &self,
        x: MatRef<'_, f64>,
        y: &[f64],
        methods: impl Iterator<Item = &'a Method>,
        seed: Seed,
    ) -> Result<Run, Error> {
        let mut order: Vec<usize> = (0..y.len()).collect();
        order.shuffle(&mut seed.named("pool").rng());
        let size = ((self.pool_share * y.len() as f64).round() as usize).clamp(2, y.len() - 1);
        let (x, y) =
            (select_rows(x, &order), order.iter().map(|&row| y[row]).collect::<Vec<f64>>());
        let pool = Pool::new(x.subrows(0, size).to_owned(), self.settings.clone(), seed)?;
        let mut run =
            Run { labels: (pool.start_rows()..=pool.budget()).collect(), methods: BTreeMap::new() };
        for method in methods {
            let picks =
                Learner::new(&pool, &method.strategy, 1).run(pool.budget(), |row| y[row])?;
            let mut trace =
                Trace { picks: picks.iter().map(|&row| order[row]).collect(), ..Trace::default() };
            for &count in &run.labels {
                let (rows, labels): (Vec<usize>, Vec<f64>) =
                    picks[..count].iter().map(|&row| (row, y[row])).unzip();
                let model = Ridge::fit(
                    select_rows(x.as_ref(), &rows).as_ref(),
                    &labels,
                    self.settings.penalty,
                )?;
                let mut predicted = model.predict(x.as_ref());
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
}
