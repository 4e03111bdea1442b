//! Finds rows of a region by drawing and nudging them. Its grid is never listed.
//!
//! **Invariant:** a point is only returned once it meets every rule. Guarded by
//! `every_invented_row_meets_every_rule_as_printed`.

use super::linear::Point;
use super::rules::{Mixture, Region, Rule};
use crate::Seed;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};
use std::collections::HashSet;

/// Fresh draws before one is mended. Mending favours the edges of the region.
const PLAIN_DRAWS: usize = 4;
const NUDGES_FOR_EACH_INPUT: usize = 12;
/// The search for new points ends after this many tries in a row, and more in a larger harvest.
const PATIENCE: usize = 1500;
/// This share of the values is drawn at an end of their range, where the best and the most telling often lie.
const AT_THE_ENDS: f64 = 0.1;

impl Region {
    /// Up to `count` different points from all over the region: fewer only if no more can be found.
    pub fn sample(&self, count: usize, seed: Seed) -> Vec<Point> {
        let mut rng = seed.rng();
        let mut points: Vec<Point> = Vec::new();
        let mut seen = HashSet::new();
        let mut misses = 0;
        while points.len() < count && misses < PATIENCE + 10 * points.len() {
            // In a thin region, a step from a known point succeeds more often than a fresh draw.
            let found = match points.choose(&mut rng).filter(|_| misses % 2 == 1) {
                Some(known) => self.step(known, 0.5, &mut rng),
                None => self.draw(&mut rng),
            };
            misses += 1;
            if let Some(point) = found.filter(|point| {
                seen.insert(Vec::from_iter(point.iter().map(|value| value.to_bits())))
            }) {
                points.push(point);
                misses = 0;
            }
        }
        points
    }

    /// Up to `count` points near the `parents`, and more of them near the first ones. `reach` is a
    /// share of each input's range.
    pub fn neighbours(
        &self,
        parents: &[Point],
        count: usize,
        reach: f64,
        seed: Seed,
    ) -> Vec<Point> {
        let mut rng = seed.rng();
        let child = |_| {
            let parent =
                parents.get((rng.random::<f64>().powi(2) * parents.len() as f64) as usize)?;
            self.step(parent, reach, &mut rng).filter(|child| child != parent)
        };
        (0..count).filter_map(child).collect()
    }

    fn draw(&self, rng: &mut impl Rng) -> Option<Point> {
        let mut point = Point::new();
        for _ in 0..PLAIN_DRAWS {
            point = self
                .variables
                .iter()
                .map(|variable| {
                    variable.at((rng.random::<f64>() - 0.5) / (1.0 - AT_THE_ENDS) + 0.5)
                })
                .collect();
            self.mixtures.iter().for_each(|mixture| self.share_out(mixture, &mut point, rng));
            if self.rules.iter().all(|rule| rule.shortfall(&point).is_none()) {
                break;
            }
        }
        self.mend(point, rng)
    }

    /// Shares what the parts' minima leave of the total evenly over all ways to do so.
    fn share_out(&self, mixture: &Mixture, point: &mut Point, rng: &mut impl Rng) {
        let ends = |part: usize| self.variables[part].ends();
        let mut parts = mixture.parts.clone();
        parts.shuffle(rng);
        parts.sort_by_key(|&part| ends(part)[0] == 0.0);
        let weight = |(rank, &part): (usize, &usize)| {
            let is_used = rank < mixture.most_used && !rng.random_bool(AT_THE_ENDS / 2.0);
            if is_used {
                -(1.0 - rng.random::<f64>()).ln() * (ends(part)[1] - ends(part)[0])
            } else {
                0.0
            }
        };
        let weights = Vec::from_iter(parts.iter().enumerate().map(weight));
        let share = (mixture.total - parts.iter().map(|&part| ends(part)[0]).sum::<f64>())
            / weights.iter().sum::<f64>().max(1e-300);
        parts.iter().zip(weights).for_each(|(&part, weight)| {
            point[part] = self.variables[part].snap(ends(part)[0] + share * weight)
        });
    }

    fn step(&self, parent: &Point, reach: f64, rng: &mut impl Rng) -> Option<Point> {
        let mut point = parent.clone();
        // One input or many, so that both ridges and single slopes are followed.
        let changes = (self.variables.len() as f64).powf(rng.random()).round() as usize;
        for input in rand::seq::index::sample(rng, point.len(), changes) {
            let variable = &self.variables[input];
            let offset = reach
                * (rng.random::<f64>() - rng.random::<f64>())
                * if rng.random_bool(0.2) { 4.0 } else { 1.0 };
            point[input] = match variable.at(if variable.is_ordered() {
                variable.share(parent[input]) + offset
            } else {
                rng.random()
            }) {
                same if same == parent[input] && changes == 1 => {
                    variable.next(same, offset.signum())
                }
                moved => moved,
            };
        }
        self.mend(point, rng)
    }

    /// Nudges one input after another towards the first rule that is broken.
    fn mend(&self, mut point: Point, rng: &mut impl Rng) -> Option<Point> {
        for _ in 0..NUDGES_FOR_EACH_INPUT * (point.len() + 2) {
            if let Some(mixture) =
                self.mixtures.iter().find(|mixture| mixture.used(&point) > mixture.most_used)
            {
                let optional =
                    Vec::from_iter(mixture.parts.iter().filter(|&&part| {
                        self.variables[part].snap(0.0) == 0.0 && point[part] != 0.0
                    }));
                point[**optional.choose(rng)?] = 0.0;
            } else if let Some((mixture, lack)) =
                self.mixtures.iter().find_map(|mixture| Some((mixture, mixture.shortfall(&point)?)))
            {
                let part = *mixture.parts.choose(rng)?;
                if point[part] != 0.0
                    || mixture.used(&point) < mixture.most_used
                    || rng.random_bool(0.1)
                {
                    self.shift(&mut point, part, lack, 0.2, rng);
                }
            } else if let Some((rule, change)) =
                self.rules.iter().find_map(|rule| Some((rule, rule.shortfall(&point)?)))
            {
                self.nudge(&mut point, rule, change, rng)?;
            } else {
                return Some(point);
            }
        }
        None
    }

    fn nudge(&self, point: &mut Point, rule: &Rule, change: f64, rng: &mut impl Rng) -> Option<()> {
        let term = *rule.sum.terms.choose(rng)?;
        if term.level.is_some() {
            point[term.input] = self.variables[term.input].at(rng.random());
            return Some(());
        }
        // A part of a mixture moves against another, which may stand in the rule too.
        let partner =
            self.mixture_of(term.input).and_then(|mixture| mixture.parts.choose(rng).copied());
        let of_partner = rule
            .sum
            .terms
            .iter()
            .find(|other| Some(other.input) == partner && other.level.is_none());
        let slope = term.coefficient - of_partner.map_or(0.0, |other| other.coefficient);
        if slope != 0.0 {
            let before = point[term.input];
            let overshoot = if rule.is_equation { 1.0 } else { 1.0 + rng.random::<f64>().powi(2) };
            self.shift(point, term.input, overshoot * change / slope, 1.0, rng);
            if let Some(partner) = partner {
                point[partner] =
                    self.variables[partner].snap(point[partner] + before - point[term.input]);
            }
        }
        Some(())
    }

    /// Moves an input by about `amount`. If that is less than its step, it takes one with this `chance`.
    fn shift(&self, point: &mut Point, input: usize, amount: f64, chance: f64, rng: &mut impl Rng) {
        let variable = &self.variables[input];
        point[input] = match variable.snap(point[input] + amount) {
            same if same == point[input] && rng.random_bool(chance) => {
                variable.next(same, amount.signum())
            }
            moved => moved,
        };
    }
}
