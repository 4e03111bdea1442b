//! Invents a batch: draws rows from the ranges, improves the best of them, and lets the planner pick.

use super::space::Ranges;
use crate::picking::{Choices, Groups, check_count};
use crate::stage::{Candidate, Stage};
use crate::{Campaign, Error, Outcome};
use fewlabel_alr_strategies::{Pool, Settings};
use fewlabel_engine::{Objective, Point, Region, Results, Seed, Seeking, Variable};
use std::collections::HashSet;

const DRAWN_ROWS: usize = 1000;
/// The best rows go on to the next round, and have this many neighbours tried.
const PARENTS: usize = 16;
const NEIGHBOURS: usize = 120;
/// How far each round reaches, as a share of each range.
const REACHES: [f64; 4] = [0.3, 0.15, 0.06, 0.02];
/// The best of the drawn rows, which are rated again for each pick.
const RUNNERS_UP: usize = 100;
/// Later rows of a larger batch are picked from the drawn rows as they are.
const MOST_IMPROVED: usize = 24;

struct Search<'a> {
    campaign: &'a Campaign,
    /// A row that stands in the table with no result counts as under way.
    results: Vec<Results>,
    region: Region,
    seed: Seed,
    /// The table's rows and the chosen ones.
    taken: HashSet<Vec<u64>>,
    chosen: Vec<Point>,
}

impl Campaign {
    /// Up to `count` new rows: fewer only if the ranges have no more.
    pub(crate) fn invent(&self, ranges: &Ranges, count: usize) -> Result<Vec<Point>, Error> {
        let mut search = Search::new(self, ranges);
        let wanted = DRAWN_ROWS.max(2 * count.min(10_001));
        let mut drawn = search.draw(wanted);
        let count = count.min(drawn.len());
        check_count(count)?;
        let shared = self.shared_inputs();
        let mut favourites = Vec::new();
        while search.chosen.len() < count && !drawn.is_empty() {
            let settles_the_batch = search.chosen.is_empty() && !shared.is_empty();
            let new_settings =
                if settles_the_batch { search.new_settings(ranges, &drawn) } else { Vec::new() };
            if !new_settings.is_empty() {
                search.choose(&new_settings, 1)?;
            } else if self.seeks() && search.chosen.len() < MOST_IMPROVED {
                favourites = search.improve(if favourites.is_empty() {
                    drawn.clone()
                } else {
                    favourites
                })?;
                search.choose(&favourites, 1)?;
            } else {
                search.choose(
                    &drawn,
                    if settles_the_batch { 1 } else { count - search.chosen.len() },
                )?;
            }
            if settles_the_batch {
                for variable in shared.iter().map(|input| ranges.variable(input)) {
                    search.region.variables[variable] =
                        Variable::listed(vec![search.chosen[0][variable]], true);
                }
                drawn = search.draw(wanted);
                favourites.clear();
            }
            [&mut drawn, &mut favourites]
                .into_iter()
                .for_each(|points| points.retain(|point| !search.taken.contains(&key(point))));
        }
        Ok(search.chosen)
    }
}

fn key(point: &Point) -> Vec<u64> {
    point.iter().map(|value| (value + 0.0).to_bits()).collect()
}

impl<'a> Search<'a> {
    fn new(campaign: &'a Campaign, ranges: &Ranges) -> Self {
        let mut results = campaign.results.clone();
        let mut tried = vec![vec![0.0; ranges.columns.len()]; campaign.sheet.rows()];
        for (row, point) in tried.iter_mut().enumerate() {
            campaign
                .inputs
                .all()
                .iter()
                .for_each(|input| point[ranges.variable(input)] = input.values()[row]);
            results
                .iter_mut()
                .filter(|results| *results.get(row) == Outcome::Open)
                .for_each(|results| results.set(row, Outcome::Pending));
        }
        let seed = campaign.seed().named("invention").numbered(tried.len() as u64);
        Self {
            campaign,
            results,
            region: ranges.region.clone(),
            seed,
            taken: tried.iter().map(key).collect(),
            chosen: Vec::new(),
        }
    }

    fn draw(&self, count: usize) -> Vec<Point> {
        let mut points = self
            .region
            .sample(count + self.taken.len(), self.seed.numbered(self.chosen.len() as u64));
        points.retain(|point| !self.taken.contains(&key(point)));
        points
    }

    fn new_settings(&self, ranges: &Ranges, points: &[Point]) -> Vec<Point> {
        let is_new = self.campaign.new_settings(&self.results, points.len(), |input, point| {
            points[point][ranges.variable(input)]
        });
        points.iter().zip(is_new).filter(|pair| pair.1).map(|pair| pair.0.clone()).collect()
    }

    /// The known rows, the chosen ones as pending, and last the `points`.
    fn stage(&self, points: &[Point]) -> Result<Stage, Error> {
        let mut stage = self.campaign.stage(
            &self.results,
            self.chosen.iter().chain(points).cloned().map(Candidate::Invented),
        )?;
        for row in Vec::from_iter(stage.others.drain(..self.chosen.len())) {
            stage.results.iter_mut().for_each(|results| results.set(row, Outcome::Pending));
        }
        Ok(stage)
    }

    fn rated(&self, points: Vec<Point>) -> Result<Vec<(f64, Point)>, Error> {
        let stage = self.stage(&points)?;
        let ratings = Seeking::new(stage.outlook(self.campaign)?)
            .rate(&stage.results, stage.others.clone())?;
        let cost = |row: usize| {
            self.campaign
                .brief
                .cost
                .map_or(1.0, |cost| stage.known[cost][row].max(f64::MIN_POSITIVE))
        };
        let mut rated =
            Vec::from_iter(ratings.iter().map(|(row, score)| score / cost(row)).zip(points));
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(rated)
    }

    /// The best of `points`, and better rows near them.
    fn improve(&self, points: Vec<Point>) -> Result<Vec<Point>, Error> {
        let mut seen = HashSet::<Vec<u64>>::from_iter(points.iter().map(key));
        let mut runners_up = self.rated(points)?;
        runners_up.truncate(RUNNERS_UP);
        let mut best = Vec::from_iter(runners_up.drain(..PARENTS.min(runners_up.len())));
        let starts = best.clone();
        for (round, reach) in (0..).zip(REACHES) {
            let parents = Vec::from_iter(best.iter().map(|rated| rated.1.clone()));
            let mut children = self.region.neighbours(
                &parents,
                NEIGHBOURS,
                reach,
                self.seed.named("search").numbered(self.chosen.len() as u64).numbered(round),
            );
            children.retain(|point| !self.taken.contains(&key(point)) && seen.insert(key(point)));
            best.extend(self.rated(children)?);
            best.sort_by(|a, b| b.0.total_cmp(&a.0));
            best.truncate(PARENTS);
        }
        let mut kept = HashSet::new();
        Ok([best, starts, runners_up]
            .into_iter()
            .flatten()
            .map(|rated| rated.1)
            .filter(|point| kept.insert(key(point)))
            .collect())
    }

    fn choose(&mut self, points: &[Point], count: usize) -> Result<(), Error> {
        let stage = self.stage(points)?;
        let x = self.campaign.sample()?.standardiser.apply(stage.models.inputs());
        let pool = Pool::new(x, Settings::default(), self.seed)?;
        let choices = Choices {
            pool: &pool,
            models: Some(stage.models),
            results: stage.results,
            known: &stage.known,
            groups: Groups::default(),
        };
        let picks = self.campaign.plan(choices, count)?;
        // Rounding could make the planner refuse what the region allows, and the search must go on.
        let picks = if picks.is_empty() { vec![stage.others[0]] } else { picks };
        for point in
            picks.into_iter().filter_map(|row| points.get(row.checked_sub(stage.others[0])?))
        {
            self.taken.insert(key(point));
            self.chosen.push(point.clone());
        }
        Ok(())
    }
}
