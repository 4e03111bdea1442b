//! A strategy as an objective of the planner: first its start, then its candidates and its scorer.

use crate::candidates::{end_of_farthest_pair, largest_free_cluster};
use crate::{Cell, Error, Pool, Query, Score, Scorer, Start, Strategy};
use fewlabel_engine::{Models, Objective, Outcome, Ratings, Results, VarianceReduction};

pub(crate) struct StrategyObjective<'a> {
    pool: &'a Pool<'a>,
    strategy: Strategy,
    /// One for each target, unless the scorer asks the Gaussian process.
    scorers: Option<Vec<Box<dyn Score + 'a>>>,
    has_own_scorers: bool,
    models: Option<Models>,
    variance: Option<VarianceReduction<'a>>,
}

impl Strategy {
    /// What this strategy makes of the pool's rows, for a planner of `targets` targets. A scorer
    /// that asks the Gaussian process starts from `models`, if there are any of the same rows.
    pub fn objective<'a>(
        &self,
        pool: &'a Pool<'a>,
        targets: usize,
        models: Option<Models>,
    ) -> impl Objective<Error = Error> + use<'a> {
        StrategyObjective { models, ..StrategyObjective::new(pool, self, targets) }
    }
}

impl<'a> StrategyObjective<'a> {
    pub(crate) fn new(pool: &'a Pool<'a>, strategy: &Strategy, targets: usize) -> Self {
        let scorers =
            (0..targets).map(|_| strategy.scorer.build().map(|scorer| scorer as _)).collect();
        Self {
            pool,
            strategy: strategy.clone(),
            scorers,
            has_own_scorers: false,
            models: None,
            variance: None,
        }
    }

    pub(crate) fn replace_scorers(&mut self, scorers: Vec<Box<dyn Score + 'a>>) {
        self.scorers = Some(scorers);
        self.has_own_scorers = true;
    }

    /// The start's ratings, or `None` when the start is over or has no row to offer.
    fn start(&self, open: &[usize], chosen: &[usize]) -> Result<Option<Ratings>, Error> {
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
        let Some(mut scorer) = scorer.build().filter(|_| !rows.is_empty()) else { return Ok(None) };
        let query = Query::new(pool, pool.seed().named("start").numbered(chosen.len() as u64), []);
        let scores = scorer.score(&query, &rows)?;
        Ok(Some(Ratings::new(rows, scores)))
    }

    fn variance(&mut self) -> Result<&mut VarianceReduction<'a>, Error> {
        let objective = match self.variance.take() {
            Some(objective) => objective,
            None => {
                let models = self.models.take().map_or_else(|| self.pool.models().cloned(), Ok)?;
                let objective =
                    VarianceReduction::new(models, self.pool.points(), self.pool.seed());
                if self.strategy.scorer == Scorer::Uncertainty {
                    objective.own_error_only()
                } else {
                    objective
                }
            }
        };
        Ok(self.variance.insert(objective))
    }
}

impl Objective for StrategyObjective<'_> {
    type Error = Error;

    /// With several targets, a row earns from each target that it is open for, relative to the
    /// best row for that target. So no target's units outweigh another's.
    fn rate(&mut self, results: &[Results], open: Vec<usize>) -> Result<Ratings, Error> {
        let chosen = Results::rows_where(results, |outcome| outcome.cell() != Cell::Skipped);
        if let Some(ratings) = self.start(&open, &chosen)? {
            return Ok(ratings);
        }
        let rows = self.strategy.candidates.among(self.pool, open, &chosen)?;
        let Some(scorers) = &mut self.scorers else {
            return Ok(self.variance()?.rate(results, rows)?);
        };
        fewlabel_linalg::Error::check_count("targets", scorers.len(), results.len())?;
        let seed = self
            .pool
            .seed()
            .named("strategy")
            .named(self.strategy.name())
            .numbered(chosen.len() as u64);
        let mut totals = Vec::new();
        for (scorer, target) in scorers.iter_mut().zip(results) {
            let cells = target.known().map(|(row, outcome)| (row, outcome.cell()));
            let scores = scorer.score(&Query::new(self.pool, seed, cells), &rows)?;
            fewlabel_linalg::Error::check_count(
                "scores, one for each candidate",
                rows.len(),
                scores.len(),
            )?;
            if results.len() == 1 {
                return Ok(Ratings::new(rows, scores));
            }
            totals.resize(rows.len(), 0.0);
            let useful =
                || (0..rows.len()).filter(|&position| *target.get(rows[position]) == Outcome::Open);
            let top = useful().fold(f64::MIN_POSITIVE, |top, position| top.max(scores[position]));
            useful().for_each(|position| totals[position] += scores[position] / top);
        }
        Ok(Ratings::new(rows, totals))
    }

    fn plans_ahead(&self) -> bool {
        !self.has_own_scorers && self.strategy.scorer != Scorer::Random
    }
}
