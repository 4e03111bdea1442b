//! How good the rows are that a replay has found, by their true results.

use super::replay::Replay;
use crate::Outcome;
use fewlabel_engine::{Source, hypervolume};

#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    /// With one goal, its value in the best row that was found and that meets the requirements.
    pub(super) best: f64,
    /// The share of the pool's hypervolume that is still missing, with each goal scaled to the pool's
    /// range. With requirements alone, the share of the rows that meet them.
    pub(super) shortfall: f64,
}

impl Replay {
    /// NaN for what does not apply.
    pub(super) fn found(&self) -> Found {
        let brief = &self.campaign.brief;
        let value = |source, row: usize| match source {
            Source::Known(column) => Some(brief.known[column].values[row]),
            Source::Target(target) => self.truth[target]
                .get(row)
                .value()
                .or(self.truth[target].get(row).class().map(|class| class as f64))
                .or_else(|| Some(self.truth[target].get(row).readings().first()?.number())),
        };
        let ambitions = brief.ambitions();
        let merits = |row: usize| {
            let works = self.truth.iter().all(|truth| *truth.get(row) != Outcome::Failed);
            let qualifies = works
                && brief.goals.iter().all(|goal| {
                    value(goal.source, row).is_some_and(|value| goal.wish.allows(value))
                });
            qualifies.then(|| {
                Vec::from_iter(
                    ambitions.iter().filter_map(|goal| goal.wish.merit(value(goal.source, row)?)),
                )
            })
        };
        let all = Vec::from_iter(
            (0..self.campaign.sheet.rows()).filter(|_| !brief.goals.is_empty()).filter_map(merits),
        );
        let own = Vec::from_iter(
            self.picks
                .iter()
                .filter(|_| !brief.goals.is_empty())
                .filter_map(|&row| Some((row, merits(row)?))),
        );
        if ambitions.is_empty() {
            return Found { best: f64::NAN, shortfall: 1.0 - own.len() as f64 / all.len() as f64 };
        }
        let ends = |goal: usize| {
            all.iter().fold([f64::MAX, f64::MIN], |[low, high], merits| {
                [low.min(merits[goal]), high.max(merits[goal])]
            })
        };
        let ends = Vec::from_iter((0..ambitions.len()).map(ends));
        let scaled = |merits: &Vec<f64>| {
            Vec::from_iter(merits.iter().zip(&ends).map(|(merit, [low, high])| {
                if low < high { (merit - low) / (high - low) } else { 1.0 }
            }))
        };
        let share = hypervolume(&Vec::from_iter(own.iter().map(|found| scaled(&found.1))))
            / hypervolume(&Vec::from_iter(all.iter().map(scaled)));
        let best =
            own.iter().max_by(|a, b| a.1[0].total_cmp(&b.1[0])).filter(|_| ambitions.len() == 1);
        Found {
            best: best.and_then(|best| value(ambitions[0].source, best.0)).unwrap_or(f64::NAN),
            shortfall: 1.0 - share,
        }
    }
}
