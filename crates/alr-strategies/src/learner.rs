//! The planner with one strategy as its objective.

use crate::objective::StrategyObjective;
use crate::{Cell, Error, Pool, Score, Strategy};
use fewlabel_engine::{Planner, Rules};

/// A row to label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    row: usize,
    score: f64,
}

impl Pick {
    /// The row's index in the pool.
    pub fn row(self) -> usize {
        self.row
    }

    /// The score that won. It compares rows within one step only.
    pub fn score(self) -> f64 {
        self.score
    }
}

/// One strategy at work on one pool.
pub struct Learner<'a> {
    pool: &'a Pool<'a>,
    planner: Planner<'a>,
    objective: StrategyObjective<'a>,
}

impl<'a> Learner<'a> {
    /// Starts with every row open for each of `targets` targets.
    pub fn new(pool: &'a Pool<'a>, strategy: &Strategy, targets: usize) -> Self {
        Self {
            pool,
            planner: Planner::unmeasured(pool.points(), targets, Rules::PUBLISHED),
            objective: StrategyObjective::new(pool, strategy, targets),
        }
    }

    /// Replaces the strategy's scorer, calling `make` once for each target.
    #[must_use]
    pub fn with_scorer<S: Score + 'a>(mut self, mut make: impl FnMut() -> S) -> Self {
        let scorers = self.planner.results().iter().map(|_| Box::new(make()) as _);
        self.objective.replace_scorers(scorers.collect());
        self
    }

    /// Picks repeats of known rows, and near duplicates of pending rows, only after all
    /// other rows. The published strategies do not, but anyone who pays for labels wants it.
    /// Past 300 pending rows, the built-in scorers only spread further rows out.
    #[must_use]
    pub fn avoiding_twins(self) -> Self {
        Self { planner: self.planner.with_rules(Rules::PRACTICAL), ..self }
    }

    /// Sets what is known of `row`, with one cell for each target.
    pub fn observe(&mut self, row: usize, cells: &[Cell]) -> Result<(), Error> {
        self.pool.check_row(row)?;
        fewlabel_linalg::Error::check_count(
            "cells, one for each target",
            self.planner.results().len(),
            cells.len(),
        )?;
        if cells.iter().filter_map(|cell| cell.value()).any(|value| !value.is_finite()) {
            return Err(fewlabel_linalg::Error::TargetNotFinite { row }.into());
        }
        cells
            .iter()
            .enumerate()
            .for_each(|(target, &cell)| self.planner.set(row, target, cell.into()));
        Ok(())
    }

    /// The rows that can still be picked.
    pub fn open_rows(&self) -> impl Iterator<Item = usize> {
        self.planner.open_rows()
    }

    /// The best open row, which becomes pending, or `None` once no row is open.
    pub fn pick(&mut self) -> Result<Option<Pick>, Error> {
        let choice = self.planner.pick(&mut self.objective)?;
        Ok(choice.map(|choice| Pick { row: choice.row, score: choice.score }))
    }

    /// Picks up to `count` rows for a single target, asking `label` for each before the next.
    pub fn run(
        &mut self,
        count: usize,
        mut label: impl FnMut(usize) -> f64,
    ) -> Result<Vec<usize>, Error> {
        let mut rows = Vec::new();
        while rows.len() < count {
            let Some(Pick { row, .. }) = self.pick()? else { break };
            self.observe(row, &[Cell::Measured(label(row))])?;
            rows.push(row);
        }
        Ok(rows)
    }
}
