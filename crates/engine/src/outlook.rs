//! How the candidates stand with the goals, as far as the models can tell.

use crate::front::front;
use crate::{Bounds, Error, Goal, Models, Outcome, Results, Seed, Source, Wish};
use fewlabel_gp::{Belief, Design, Side};
use rand::RngExt;

/// From this chance on, a row counts as meeting the requirements.
const QUALIFYING_CHANCE: f64 = 0.8;
const DRAWS: usize = 400;
/// Of a larger front, an even sample stands for the rest.
const MOST_RIVALS: usize = 40;

/// Rows are numbered as the models' candidates.
#[derive(Debug)]
pub struct Outlook<'a> {
    goals: &'a [Goal],
    known: &'a [Vec<f64>],
    /// For each target that has a goal and two different results.
    beliefs: Vec<Option<Belief<'a>>>,
    /// For each target that must have a class.
    class_beliefs: Vec<ClassBelief>,
    /// The chance that a row does not fail, and has every class that is required.
    success: Vec<f64>,
    /// The rows that have a result for a goal, and never failed.
    measured: Vec<usize>,
    /// The one value of each target whose results are all equal.
    constants: Vec<f64>,
}

/// How uncertain the rows' classes were at first, and are once the committed rows are labelled.
#[derive(Debug)]
struct ClassBelief {
    design: Design,
    chances: Vec<f64>,
    first_errors: Vec<f64>,
    errors: Vec<f64>,
}

impl<'a> Outlook<'a> {
    /// Takes models that are fitted to `results`, and a value for each row in each `known` column.
    pub fn new(
        models: &'a Models,
        results: &[Results],
        goals: &'a [Goal],
        known: &'a [Vec<f64>],
    ) -> Result<Self, Error> {
        let x = models.inputs();
        let has_goal = |target| goals.iter().any(|goal| goal.source == Source::Target(target));
        let belief = |target| {
            let gp = models.fit(target).gp();
            (has_goal(target) && gp.is_informed()).then(|| Belief::new(gp, x)).transpose()
        };
        let mut success = models.success_chances(x)?.unwrap_or_else(|| vec![1.0; x.nrows()]);
        let mut measured = Results::rows_where(results, Outcome::is_measured);
        measured.iter().for_each(|&row| success[row] = 1.0);
        Results::rows_where(results, |outcome| *outcome == Outcome::Failed)
            .into_iter()
            .for_each(|row| success[row] = 0.0);
        measured.retain(|&row| success[row] > 0.0);
        let mut class_beliefs = Vec::new();
        for goal in goals {
            let (Source::Target(target), Wish::Class(class)) = (goal.source, goal.wish) else {
                continue;
            };
            let chances = class_chances(models, target, &results[target], class)?;
            success.iter_mut().zip(&chances).for_each(|(success, chance)| *success *= chance);
            let design = models.design(target, x, 0, 0)?;
            class_beliefs.push(ClassBelief {
                chances,
                first_errors: design.errors(),
                errors: design.errors(),
                design,
            });
        }
        let constants = results
            .iter()
            .map(|results| results.readings().next().map_or(f64::NAN, |first| first.1.number()))
            .collect();
        Ok(Self {
            goals,
            known,
            beliefs: (0..results.len()).map(belief).collect::<Result<_, _>>()?,
            class_beliefs,
            success,
            measured,
            constants,
        })
    }

    /// The rows that have a result, and never failed.
    pub fn measured(&self) -> &[usize] {
        &self.measured
    }

    fn belief(&self, source: Source) -> Option<&Belief<'a>> {
        if let Source::Target(target) = source { self.beliefs[target].as_ref() } else { None }
    }

    /// A row's likeliest value of one quantity. NaN for a target with no result.
    pub fn value(&self, source: Source, row: usize) -> f64 {
        match (source, self.belief(source)) {
            (_, Some(belief)) => belief.value(row),
            (Source::Target(target), _) => self.constants[target],
            (Source::Known(column), _) => self.known[column][row],
        }
    }

    /// The goals that are no requirements.
    pub(crate) fn ambitions(&self) -> impl Iterator<Item = Goal> + use<'a> {
        self.goals.iter().copied().filter(|goal| goal.wish.merit(0.0).is_some())
    }

    /// A row's likeliest merit for each goal that is no requirement.
    pub fn merits(&self, row: usize) -> Vec<f64> {
        self.ambitions().filter_map(|goal| goal.wish.merit(self.value(goal.source, row))).collect()
    }

    /// The chance that a row does not fail, and meets every requirement.
    pub fn chance(&self, row: usize) -> f64 {
        let chance = |goal: &Goal| match (goal.wish, goal.source, self.belief(goal.source)) {
            (Wish::Require(range), _, Some(belief)) => belief.chance_within(row, range),
            // Equal results say that the next may well be the same, and no more.
            (Wish::Require(_), Source::Target(target), None) if self.constants[target].is_nan() => {
                0.5
            }
            (Wish::Require(_), Source::Target(_), None) => {
                let is_met = goal.wish.allows(self.value(goal.source, row));
                if self.measured.binary_search(&row).is_ok() {
                    is_met.into()
                } else if is_met {
                    0.75
                } else {
                    0.25
                }
            }
            (Wish::Class(_), ..) => 1.0,
            (wish, source, _) => wish.allows(self.value(source, row)).into(),
        };
        self.success[row] * self.goals.iter().map(chance).product::<f64>()
    }

    /// The chance that a row has every class that is required.
    pub(crate) fn class_chance(&self, row: usize) -> f64 {
        self.class_beliefs.iter().map(|belief| belief.chances[row]).product()
    }

    /// Whether a row is likely enough to meet the requirements to be shipped.
    pub fn qualifies(&self, row: usize) -> bool {
        self.chance(row) >= QUALIFYING_CHANCE
    }

    /// Those of `rows` that no other of them beats.
    pub fn front(&self, rows: &[usize]) -> Vec<usize> {
        front(&Vec::from_iter(rows.iter().map(|&row| self.merits(row))))
            .into_iter()
            .map(|position| rows[position])
            .collect()
    }

    /// Counts a row as measured, with the results that are expected of it.
    pub(crate) fn commit(&mut self, row: usize) {
        self.beliefs.iter_mut().flatten().for_each(|belief| belief.commit(row));
        for belief in &mut self.class_beliefs {
            belief.design.commit(row);
            belief.errors = belief.design.errors();
        }
    }

    /// The share of a row's uncertainty that the committed rows leave.
    pub(crate) fn share_left(&self, row: usize) -> f64 {
        let shares = self.beliefs.iter().flatten().map(|belief| belief.share_left(row));
        let shares = shares.chain(
            self.class_beliefs.iter().map(|belief| belief.errors[row] / belief.first_errors[row]),
        );
        shares.clone().sum::<f64>() / shares.count().max(1) as f64
    }

    /// How far a row's merit for one goal is expected to pass each of the ascending `thresholds`.
    pub(crate) fn excesses(&self, goal: Goal, row: usize, thresholds: &[f64]) -> Vec<f64> {
        let Some(belief) = self.belief(goal.source) else {
            let merit = goal.wish.merit(self.value(goal.source, row)).unwrap_or(0.0);
            return thresholds.iter().map(|threshold| (merit - threshold).max(0.0)).collect();
        };
        match goal.wish {
            Wish::Minimize => belief.expected_excesses(
                row,
                &Vec::from_iter(thresholds.iter().map(|merit| -merit)),
                Side::Below,
            ),
            Wish::Aim(aim) => {
                // With a the aim, (r − |v − a|)⁺ is (v − a + r)⁺ − 2 (v − a)⁺ + (v − a − r)⁺.
                let side = if belief.value(row) < aim { Side::Above } else { Side::Below };
                let sign = if side == Side::Above { 1.0 } else { -1.0 };
                let offsets = thresholds
                    .iter()
                    .copied()
                    .chain([0.0])
                    .chain(thresholds.iter().rev().map(|merit| -merit));
                let all = belief.expected_excesses(
                    row,
                    &Vec::from_iter(offsets.map(|offset| aim + sign * offset)),
                    side,
                );
                (0..thresholds.len())
                    .map(|i| {
                        (all[i] - 2.0 * all[thresholds.len()] + all[all.len() - 1 - i]).max(0.0)
                    })
                    .collect()
            }
            _ => belief.expected_excesses(row, thresholds, Side::Above),
        }
    }

    /// The chance that one of the `challengers` works, meets the requirements, and beats each of the
    /// `holders` in some merit: by more than the noise, if there is a `margin`.
    pub fn beating_chance(
        &self,
        holders: &[usize],
        challengers: &[usize],
        margin: bool,
        seed: Seed,
    ) -> Result<f64, Error> {
        let holders = Vec::from_iter(
            holders.iter().copied().step_by(holders.len().div_ceil(MOST_RIVALS).max(1)),
        );
        let rows = [&holders, challengers].concat();
        let draw = |(target, belief): (u64, &Option<Belief<'_>>)| {
            belief
                .as_ref()
                .map(|belief| belief.draws(&rows, DRAWS, seed.numbered(target)))
                .transpose()
        };
        let draws = (0..).zip(&self.beliefs).map(draw).collect::<Result<Vec<_>, _>>()?;
        let value = |source: Source, position: usize, draw: usize| match source {
            Source::Target(target) if let Some(draws) = &draws[target] => draws[(position, draw)],
            _ => self.value(source, rows[position]),
        };
        let mut rng = seed.named("success").rng();
        let is_won = |&draw: &usize| {
            let merit = |goal: Goal, position| {
                goal.wish.merit(value(goal.source, position, draw)).unwrap_or(0.0)
            };
            let noise = |goal: Goal, holder| {
                self.belief(goal.source)
                    .filter(|_| margin)
                    .map_or(0.0, |belief| belief.noise(rows[holder]))
            };
            (holders.len()..rows.len()).any(|own| {
                rng.random_bool(self.success[rows[own]].clamp(0.0, 1.0))
                    && self.goals.iter().all(|goal| {
                        matches!(goal.wish, Wish::Class(_))
                            || goal.wish.allows(value(goal.source, own, draw))
                    })
                    && (0..holders.len()).all(|holder| {
                        self.ambitions().any(|goal| {
                            merit(goal, own) > merit(goal, holder) + noise(goal, holder)
                        })
                    })
            })
        };
        Ok((0..DRAWS).filter(is_won).count() as f64 / DRAWS as f64)
    }

    /// The bounds of the merits of `rows`, for each goal that is no requirement.
    pub(crate) fn spans(&self, rows: &[usize]) -> Vec<Bounds> {
        let merits = Vec::from_iter(rows.iter().map(|&row| self.merits(row)));
        let span = |goal: usize| {
            let values = || merits.iter().map(|merits| merits[goal]);
            let low = values().fold(f64::MAX, f64::min);
            Bounds::new(low, values().fold(f64::MIN, f64::max))
                .or(Bounds::new(low - 1e-3 * low.abs() - 1e-9, low))
                .unwrap_or(Bounds::NOT_NEGATIVE)
        };
        (0..self.ambitions().count()).map(span).collect()
    }
}

/// Each row's chance of having the `class`. A labelled row is taken at its word.
fn class_chances(
    models: &Models,
    target: usize,
    results: &Results,
    class: usize,
) -> Result<Vec<f64>, Error> {
    // Laplace's rule of succession, until there are two classes to tell apart.
    let found = results.votes().filter(|vote| vote.1 == class).count();
    let mut chances =
        vec![(found + 1) as f64 / (results.votes().count() + 2) as f64; results.rows()];
    if let Some(classifier) = models.class_fit(target).map(|fit| fit.classifier())
        && let (Ok(position), 2..) =
            (classifier.classes().binary_search(&class), classifier.classes().len())
    {
        chances =
            classifier.probabilities(models.inputs())?.row(position).iter().copied().collect();
    }
    for (row, outcome) in results.known().filter(|known| known.1.is_measured()) {
        chances[row] = outcome.votes().iter().filter(|&&vote| vote == class).count() as f64
            / outcome.votes().len() as f64;
    }
    Ok(chances)
}
