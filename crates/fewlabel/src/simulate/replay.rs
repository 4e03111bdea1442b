//! One campaign whose results are hidden, and handed out as it asks for them.
//!
//! **Invariant:** it is a [`Campaign`] like any other, so it picks what `suggest` would. Guarded by
//! `simulate_picks_what_repeated_suggest_picks`.

use crate::campaign::Parts;
use crate::{Campaign, Error, Outcome, Strategy};
use fewlabel_engine::Results;

#[derive(Clone)]
pub(super) struct Replay {
    pub(super) campaign: Campaign,
    /// For each target.
    pub(super) truth: Vec<Results>,
    /// The rows that were asked for, in order.
    pub(super) picks: Vec<usize>,
}

impl Replay {
    /// A table of only the given `rows` of `finished`, all open.
    pub(super) fn new(finished: &Campaign, rows: &[usize], seed: u64) -> Result<Self, Error> {
        let mut sheet = finished.sheet.select(rows);
        // A result must not even decide a tie.
        finished
            .targets
            .iter()
            .filter_map(|target| target.position)
            .for_each(|column| sheet.clear(column));
        let mut options = finished.options.clone();
        options.seed = seed;
        let hidden = vec![Results::new(rows.len()); finished.targets.len()];
        let campaign = Campaign::of_parts(Parts {
            sheet: sheet.into(),
            inputs: finished.inputs.select(rows),
            encoders: finished.encoders.clone(),
            targets: finished.targets.clone(),
            results: hidden,
            brief: finished.brief.select(rows),
            ranges: None,
            options,
        });
        // Drawn now, so that all strategies share its clusterings.
        campaign.sample()?;
        let truth = finished.results.iter().map(|results| results.select(rows)).collect();
        Ok(Self { campaign, truth, picks: Vec::new() })
    }

    pub(super) fn following(&self, strategy: &Strategy) -> Self {
        let mut replay = self.clone();
        replay.campaign.options.strategy = Some(strategy.clone());
        replay
    }

    /// Asks for `batch` rows at a time until `labels` have been spent, or no row is open.
    pub(super) fn advance(&mut self, labels: usize, batch: usize) -> Result<(), Error> {
        while self.picks.len() < labels {
            let rows =
                self.campaign.pick(&self.campaign.results, batch.min(labels - self.picks.len()))?;
            if rows.is_empty() {
                break;
            }
            for &row in &rows {
                for (target, truth) in self.truth.iter().enumerate() {
                    let outcome = truth.get(row);
                    self.campaign.set(
                        row,
                        target,
                        if outcome.is_awaited() { Outcome::Skipped } else { outcome.clone() },
                    );
                }
            }
            self.picks.extend(rows);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;
    use crate::table::{Layout, Sheet};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// A table read afresh, in which only the rows `measured` have their results.
    fn campaign(recipes: &[(u8, u8, u8)], measured: &[usize], options: &Options) -> Campaign {
        let line = |(row, &(heat, time, cure)): (usize, &(u8, u8, u8))| {
            let y = f64::from(heat).sin() + f64::from(time * cure) + 0.01 * row as f64;
            let results = match measured.contains(&row) {
                true if heat + time == 8 => "failed,failed".into(),
                true => format!("{y},{}", 3 * time + row as u8 % 2),
                false => ",".into(),
            };
            format!(
                "r{row},{heat}.5,{time}.25,{},{results}\n",
                ["wet", "dry", "hot"][usize::from(cure)]
            )
        };
        let text = format!(
            "id,heat,time,cure,y,z\n{}",
            String::from_iter(recipes.iter().enumerate().map(line))
        );
        Campaign::new(
            Sheet::parse("t", text.into(), &Layout::default(), &[]).unwrap(),
            None,
            options,
        )
        .unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(0), ..ProptestConfig::default() })]
        #[test]
        fn simulate_picks_what_repeated_suggest_picks(
            // Few distinct recipes, so that many rows are duplicates.
            recipes in prop::collection::vec((0..6u8, 0..4u8, 0..3u8), 30..45),
            strategy in prop::sample::select(vec!["variance-reduction", "variance-reduction", "uncertainty", "rd-emcm", "igs", "random"]),
            targets in 1..=2usize,
            batch in 1..=5usize,
            seed in 0..100u64,
        ) {
            let mut options = Options::new(["y", "z"].into_iter().take(targets));
            options.roles.inputs = vec!["heat..cure".into()];
            options.roles.ignore = vec!["z".into()];
            options.roles.id = Some("id".into());
            options.strategy = Some(strategy.parse().unwrap());
            let all = Vec::from_iter(0..recipes.len());
            let mut replay = Replay::new(&campaign(&recipes, &all, &options), &all[..26], seed).unwrap();
            replay.advance(4 * batch, batch).unwrap();

            options.seed = seed;
            let mut asked = Vec::new();
            for _ in 0..4 {
                let today = campaign(&recipes[..26], &asked, &options);
                asked.extend(today.suggest(batch).unwrap().sheet_rows());
            }
            prop_assert_eq!(replay.picks, asked);
        }
    }
}
