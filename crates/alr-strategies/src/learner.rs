//! The labelling loop: takes in what is known of each row, and picks the next.
//!
//! **Invariant:** a pick depends on the pool, its seed and the state of the rows, not on the order
//! in which they were observed. So a campaign can be resumed from a table alone: rows are kept
//! sorted, and each step's random stream is keyed by the number of rows chosen. Guarded by
//! `every_strategy_resumes_and_never_repeats`.

use crate::candidates::{end_of_farthest_pair, largest_free_cluster};
use crate::twins::Twins;
use crate::{Error, Pool, Query, Score, Scorer, Start, Strategy};
use std::collections::BTreeMap;

/// Scores this close, relative to the best, are tied, so that rounding cannot decide a pick.
const TIE: f64 = 1e-9;

/// What is known of one target in one row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// Not measured, and free to be picked.
    Open,
    /// Being measured.
    Pending,
    /// Cannot be measured.
    Skipped,
    /// Measured, with a finite value.
    Measured(f64),
}

impl Cell {
    /// The value, if there is one.
    pub fn value(self) -> Option<f64> {
        if let Self::Measured(value) = self { Some(value) } else { None }
    }

    /// Whether a row with these cells can be picked: some target is open and none is pending.
    fn any_to_pick(cells: &[Self]) -> bool {
        cells.contains(&Self::Open) && !cells.contains(&Self::Pending)
    }

    fn is_chosen(self) -> bool {
        matches!(self, Self::Pending | Self::Measured(_))
    }
}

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

    /// The first row whose score ties with the highest.
    fn best(rows: &[usize], scores: &[f64]) -> Option<Self> {
        // A branch that is rarely taken is faster than `f64::max`, which must look for NaN.
        let top = scores
            .iter()
            .fold(f64::NEG_INFINITY, |top, &score| if score > top { score } else { top });
        let position =
            scores.iter().position(|&score| score == top || score >= top - TIE * top.abs());
        let position = position.unwrap_or(0);
        Some(Self { row: *rows.get(position)?, score: scores[position] })
    }
}

/// One strategy at work on one pool.
pub struct Learner<'a> {
    pool: &'a Pool<'a>,
    strategy: Strategy,
    /// One for each target.
    scorers: Vec<Box<dyn Score + 'a>>,
    /// The cells of every row that has been picked or observed.
    known: BTreeMap<usize, Vec<Cell>>,
    is_open: Vec<bool>,
    twins: Option<Twins>,
}

impl<'a> Learner<'a> {
    /// Starts with every row open for each of `targets` targets.
    pub fn new(pool: &'a Pool<'a>, strategy: &Strategy, targets: usize) -> Self {
        Self {
            pool,
            strategy: strategy.clone(),
            scorers: (0..targets).map(|_| strategy.scorer.build()).collect(),
            known: BTreeMap::new(),
            is_open: vec![targets > 0; pool.rows()],
            twins: None,
        }
    }

    /// Replaces the strategy's scorer, calling `make` once for each target.
    #[must_use]
    pub fn with_scorer<S: Score + 'a>(mut self, mut make: impl FnMut() -> S) -> Self {
        self.scorers.fill_with(|| Box::new(make()));
        self
    }

    /// Picks repeats of known rows, and near twins of pending or skipped rows, only after all
    /// other rows. The published strategies do not, but anyone who pays for labels wants it.
    #[must_use]
    pub fn avoiding_twins(self) -> Self {
        Self { twins: Some(Twins::default()), ..self }
    }

    /// Sets what is known of `row`, with one cell for each target.
    pub fn observe(&mut self, row: usize, cells: &[Cell]) -> Result<(), Error> {
        self.pool.check_row(row)?;
        fewlabel_linalg::Error::check_count(
            "cells, one for each target",
            self.scorers.len(),
            cells.len(),
        )?;
        if cells.iter().filter_map(|cell| cell.value()).any(|value| !value.is_finite()) {
            return Err(fewlabel_linalg::Error::TargetNotFinite { row }.into());
        }
        self.is_open[row] = Cell::any_to_pick(cells);
        self.known.insert(row, cells.to_vec());
        Ok(())
    }

    /// The rows that can still be picked.
    pub fn open_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.pool.rows()).filter(|&row| self.is_open[row])
    }

    /// The best open row, which becomes pending, or `None` once no row is open.
    pub fn pick(&mut self) -> Result<Option<Pick>, Error> {
        fewlabel_linalg::Interrupt::check()?;
        let open = self.eligible_rows();
        if open.is_empty() {
            return Ok(None);
        }
        let chosen = self.rows_where(|cells| cells.iter().any(|cell| cell.is_chosen()));
        let pick = match self.start(&open, &chosen)? {
            Some(pick) => Some(pick),
            None => {
                let candidates = self.strategy.candidates.among(self.pool, open, &chosen)?;
                Pick::best(&candidates, &self.score(&candidates, chosen.len())?)
            }
        };
        if let Some(Pick { row, .. }) = pick {
            let cells =
                self.known.entry(row).or_insert_with(|| vec![Cell::Open; self.scorers.len()]);
            cells
                .iter_mut()
                .filter(|cell| **cell == Cell::Open)
                .for_each(|cell| *cell = Cell::Pending);
            self.is_open[row] = false;
        }
        Ok(pick)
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

    fn rows_where(&self, test: impl Fn(&[Cell]) -> bool) -> Vec<usize> {
        self.known.iter().filter(|(_, cells)| test(cells)).map(|(&row, _)| row).collect()
    }

    fn eligible_rows(&mut self) -> Vec<usize> {
        let mut open = Vec::with_capacity(self.pool.rows());
        self.open_rows().for_each(|row| open.push(row));
        if let Some(mut twins) = self.twins.take() {
            let measured = self.rows_where(|cells| cells.iter().any(|cell| cell.value().is_some()));
            let unavailable = self.rows_where(|cells| {
                cells.contains(&Cell::Pending) || cells.iter().all(|&cell| cell == Cell::Skipped)
            });
            twins.hold_back(self.pool, &mut open, &measured, &unavailable);
            self.twins = Some(twins);
        }
        open
    }

    /// The start's pick, or `None` when the start is over or has no row to offer.
    fn start(&self, open: &[usize], chosen: &[usize]) -> Result<Option<Pick>, Error> {
        let pool = self.pool;
        if chosen.len() >= pool.start_rows() {
            return Ok(None);
        }
        let central =
            |partition: &[_]| (largest_free_cluster(partition, open, chosen), Scorer::Central);
        let (rows, scorer) = match self.strategy.start {
            Start::FarthestPair if chosen.is_empty() => {
                (end_of_farthest_pair(pool, open), Scorer::Central)
            }
            Start::None | Start::FarthestPair => return Ok(None),
            Start::Random => (open.to_vec(), Scorer::Random),
            Start::Clusters => central(&pool.clusters(pool.start_rows())?),
            Start::InlierClusters => central(&pool.inlier_clusters()?),
        };
        if rows.is_empty() {
            return Ok(None);
        }
        let query = Query::new(pool, pool.seed().named("start").numbered(chosen.len() as u64), []);
        Ok(Pick::best(&rows, &scorer.build().score(&query, &rows)?))
    }

    /// With several targets, a row earns from each target that it is open for, relative to the
    /// best row for that target. So no target's units outweigh another's.
    fn score(&mut self, rows: &[usize], step: usize) -> Result<Vec<f64>, Error> {
        let seed =
            self.pool.seed().named("strategy").named(self.strategy.name()).numbered(step as u64);
        let (mut totals, targets) = (Vec::new(), self.scorers.len());
        for (target, scorer) in self.scorers.iter_mut().enumerate() {
            let cells = self.known.iter().map(|(&row, cells)| (row, cells[target]));
            let scores = scorer.score(&Query::new(self.pool, seed, cells), rows)?;
            fewlabel_linalg::Error::check_count(
                "scores, one for each candidate",
                rows.len(),
                scores.len(),
            )?;
            if targets == 1 {
                return Ok(scores);
            }
            totals.resize(rows.len(), 0.0);
            let wanted = |row| self.known.get(row).is_none_or(|cells| cells[target] == Cell::Open);
            let useful =
                || rows.iter().zip(&scores).enumerate().filter(|(_, (row, _))| wanted(*row));
            let top = useful().fold(f64::MIN_POSITIVE, |top, (_, (_, &score))| top.max(score));
            useful().for_each(|(position, (_, score))| totals[position] += score / top);
        }
        Ok(totals)
    }
}
