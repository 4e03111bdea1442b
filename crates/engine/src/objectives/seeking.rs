//! Finding the best row: a row is worth what it is expected to add to the best so far, times its
//! chance of meeting the requirements.
//!
//! With one goal that is the expected improvement, and with several the expected gain in
//! hypervolume. The best so far is judged by the model, so a lucky reading sets no bar. A pending
//! row counts as measured at its expected value.

use super::objective::{Objective, Ratings};
use crate::front::OpenRegion;
use crate::{Error, Outcome, Outlook, Results};
use rayon::prelude::*;

/// From this chance on, a row sets the bar for the others.
const LIKELY: f64 = 0.55;
/// Below this chance, a pending row sets none even for the rows that resemble it.
const UNLIKELY: f64 = 0.1;
/// A larger front is thinned, since the boxes grow with a power of its size.
const MOST_ON_FRONT: usize = 24;
/// The reference point lies this share of the merits' range below the worst.
const REFERENCE_MARGIN: f64 = 0.1;

/// Scores rows for goals. Between its ratings, rows may only become pending.
#[derive(Debug)]
pub struct Seeking<'a> {
    outlook: Outlook<'a>,
    committed: Vec<usize>,
}

impl<'a> Seeking<'a> {
    /// Takes an outlook on the planner's rows.
    pub fn new(outlook: Outlook<'a>) -> Self {
        Self { outlook, committed: Vec::new() }
    }

    /// What is not yet covered by the likely rows, nor by the `others`.
    fn open_region(&self, others: &[usize]) -> OpenRegion {
        let outlook = &self.outlook;
        let mut likely = [outlook.measured(), &self.committed].concat();
        likely.retain(|&row| outlook.chance(row) >= LIKELY);
        likely.extend(others);
        let mut front =
            Vec::from_iter(outlook.front(&likely).into_iter().map(|row| outlook.merits(row)));
        front.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        let thinned = Vec::from_iter(
            front
                .iter()
                .step_by(front.len().div_ceil(MOST_ON_FRONT).max(1))
                .chain(front.last())
                .cloned(),
        );
        let reference = outlook
            .spans(outlook.measured())
            .into_iter()
            .map(|span| span.low() - REFERENCE_MARGIN * (span.high() - span.low()));
        OpenRegion::new(&thinned, &Vec::from_iter(reference))
    }
}

impl Objective for Seeking<'_> {
    type Error = Error;

    fn rate(&mut self, results: &[Results], open: Vec<usize>) -> Result<Ratings, Error> {
        for row in Results::rows_where(results, |outcome| *outcome == Outcome::Pending) {
            if !self.committed.contains(&row) {
                self.outlook.commit(row);
                self.committed.push(row);
            }
        }
        let outlook = &self.outlook;
        let unsure = Vec::from_iter(
            self.committed
                .iter()
                .copied()
                .filter(|&row| (UNLIKELY..LIKELY).contains(&outlook.chance(row))),
        );
        let region = self.open_region(&[]);
        let if_they_qualify = (!unsure.is_empty()).then(|| self.open_region(&unsure));
        let none_qualifies =
            1.0 - unsure.iter().map(|&row| outlook.chance(row)).fold(0.0, f64::max);
        let gain_in = |region: &OpenRegion, row: usize| {
            let goals = outlook.ambitions().zip(&region.thresholds);
            region.expected_gain(&Vec::from_iter(
                goals.map(|(goal, thresholds)| outlook.excesses(goal, row, thresholds)),
            ))
        };
        let score = |&row: &usize| {
            let gain = match &if_they_qualify {
                // Requirements alone leave nothing to improve, and a batch is then varied by what is left to learn.
                _ if region.thresholds.is_empty() => outlook.share_left(row),
                None => gain_in(&region, row),
                // A row that resembles a pending one will hardly qualify unless that one does.
                Some(raised) => {
                    let alone = none_qualifies * outlook.share_left(row);
                    alone * gain_in(&region, row) + (1.0 - alone) * gain_in(raised, row)
                }
            };
            // A class is never ruled out, and a remote chance of it must not make a far row the best bet.
            // Where no gain is conceivable, the likeliest and least explored row still comes first.
            (gain + 1e-150 * outlook.share_left(row))
                * outlook.chance(row)
                * outlook.class_chance(row)
        };
        let scores = open
            .par_iter()
            .with_min_len(64)
            .map(score)
            .map(|score| if score.is_nan() { 0.0 } else { score })
            .collect();
        Ok(Ratings::new(open, scores))
    }
}
