//! The loop that turns an objective's scores into a batch of rows.
//!
//! **Invariant:** a pick depends on the rows, the seed and the state of the results, not on the
//! order in which they came. So a campaign can be resumed from a table alone. Guarded by
//! `every_strategy_resumes_and_never_repeats` and `simulate_picks_what_repeated_suggest_picks`.

use crate::near_duplicates::NearDuplicates;
use crate::objectives::Spread;
use crate::{Error, Objective, Outcome, Ratings, Results, Rows};
use fewlabel_linalg::Interrupt;

/// Scores this close, relative to the best, are tied, so that rounding cannot decide a pick.
const TIE: f64 = 1e-9;

/// What the planner does beyond taking the best score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    duplicates_last: bool,
    /// With this many rows under way, no model knows what will be left to learn.
    most_planned: usize,
}

impl Rules {
    /// Nothing, as in the published protocols.
    pub const PUBLISHED: Self = Self { duplicates_last: false, most_planned: usize::MAX };

    /// For anyone who pays for labels. Duplicates of known rows, and near duplicates of pending or
    /// failed ones, come after all others. Past 300 pending rows, further ones are only spread out.
    pub const PRACTICAL: Self = Self { duplicates_last: true, most_planned: 300 };
}

/// A row to measure.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The row's index.
    pub row: usize,
    /// The score that won. It compares rows within one step only.
    pub score: f64,
}

/// Picks rows one after another. A picked row is pending until its outcome is set.
#[derive(Debug)]
pub struct Planner<'a> {
    rows: &'a Rows<'a>,
    /// One for each target.
    results: Vec<Results>,
    is_open: Vec<bool>,
    rules: Rules,
    /// For each row, if costs count.
    costs: Option<&'a [f64]>,
    near_duplicates: NearDuplicates,
    spread: Spread<'a>,
}

impl<'a> Planner<'a> {
    /// Takes what is known of each target.
    pub fn new(rows: &'a Rows<'a>, results: Vec<Results>, rules: Rules) -> Result<Self, Error> {
        for target in &results {
            Error::check_count("outcomes, one for each row", rows.count(), target.rows())?;
        }
        let mut planner = Self::unmeasured(rows, results.len(), rules);
        planner.results = results;
        Results::rows_where(&planner.results, |_| true)
            .into_iter()
            .for_each(|row| planner.review(row));
        Ok(planner)
    }

    /// Starts with every row open for each of `targets` targets.
    pub fn unmeasured(rows: &'a Rows<'a>, targets: usize, rules: Rules) -> Self {
        Self {
            rows,
            results: vec![Results::new(rows.count()); targets],
            is_open: vec![targets > 0; rows.count()],
            rules,
            costs: None,
            near_duplicates: NearDuplicates::default(),
            spread: Spread::new(rows),
        }
    }

    /// The same planner under other rules.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Divides each row's score, which must not be negative, by its cost, which must be positive.
    #[must_use]
    pub fn with_costs(self, costs: Option<&'a [f64]>) -> Self {
        Self { costs, ..self }
    }

    /// Picks only among the rows that `keep` accepts.
    pub fn restrict(&mut self, keep: impl Fn(usize) -> bool) {
        self.is_open.iter_mut().enumerate().for_each(|(row, is_open)| *is_open &= keep(row));
    }

    /// What is known of each target.
    pub fn results(&self) -> &[Results] {
        &self.results
    }

    /// Sets the outcome of one target in one row.
    ///
    /// # Panics
    /// If there is no such row or target.
    pub fn set(&mut self, row: usize, target: usize, outcome: Outcome) {
        self.results[target].set(row, outcome);
        self.review(row);
    }

    /// The rows that can be picked: some target is open, and none is pending.
    pub fn open_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.is_open.len()).filter(|&row| self.is_open[row])
    }

    /// The best open row, which becomes pending, or `None` once no row is open.
    pub fn pick<O: Objective + ?Sized>(
        &mut self,
        objective: &mut O,
    ) -> Result<Option<Choice>, O::Error> {
        Interrupt::check()?;
        let pending = Results::rows_where(&self.results, |outcome| *outcome == Outcome::Pending);
        let open = self.eligible_rows(&pending);
        if open.is_empty() {
            return Ok(None);
        }
        let mut ratings = if pending.len() >= self.rules.most_planned && objective.plans_ahead() {
            self.spread.rate(&self.results, open)?
        } else {
            objective.rate(&self.results, open)?
        };
        Error::check_count(
            "scores, one for each candidate",
            ratings.rows.len(),
            ratings.scores.len(),
        )?;
        if let Some(costs) = self.costs {
            ratings
                .scores
                .iter_mut()
                .zip(&ratings.rows)
                .for_each(|(score, &row)| *score /= costs[row]);
        }
        let Some(choice) = best(&ratings) else { return Ok(None) };
        for target in 0..self.results.len() {
            if *self.results[target].get(choice.row) == Outcome::Open {
                self.set(choice.row, target, Outcome::Pending);
            }
        }
        Ok(Some(choice))
    }

    /// Up to `count` rows, the best first. Each is picked as if those before it were under way.
    pub fn batch<O: Objective + ?Sized>(
        &mut self,
        objective: &mut O,
        count: usize,
    ) -> Result<Vec<Choice>, O::Error> {
        std::iter::from_fn(|| self.pick(objective).transpose()).take(count).collect()
    }

    fn review(&mut self, row: usize) {
        let has = |state: Outcome| self.results.iter().any(|target| *target.get(row) == state);
        self.is_open[row] = has(Outcome::Open) && !has(Outcome::Pending);
    }

    fn eligible_rows(&mut self, pending: &[usize]) -> Vec<usize> {
        let mut open = Vec::with_capacity(self.is_open.len());
        self.open_rows().for_each(|row| open.push(row));
        if self.rules.duplicates_last {
            let is_given_up = |&row: &usize| {
                self.results
                    .iter()
                    .all(|target| matches!(target.get(row), Outcome::Skipped | Outcome::Failed))
            };
            let mut closed =
                Results::rows_where(&self.results, |outcome| *outcome == Outcome::Skipped);
            closed.retain(is_given_up);
            closed.extend(Results::rows_where(&self.results, Outcome::is_measured));
            closed.sort();
            let mut unavailable =
                Results::rows_where(&self.results, |outcome| *outcome == Outcome::Failed);
            unavailable.retain(is_given_up);
            unavailable.extend(pending);
            unavailable.sort();
            self.near_duplicates.hold_back(self.rows, &mut open, &closed, &unavailable);
        }
        open
    }
}

/// The first row whose score ties with the highest.
fn best(Ratings { rows, scores }: &Ratings) -> Option<Choice> {
    // A branch that is rarely taken is faster than `f64::max`, which must look for NaN.
    let top =
        scores.iter().fold(f64::NEG_INFINITY, |top, &score| if score > top { score } else { top });
    let position = scores.iter().position(|&score| score == top || score >= top - TIE * top.abs());
    let position = position.unwrap_or(0);
    Some(Choice { row: *rows.get(position)?, score: scores[position] })
}
