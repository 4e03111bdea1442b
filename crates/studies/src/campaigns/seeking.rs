//! Campaigns that seek the best row, or the best trade-off, of a finished table.

use super::claims::mean;
use super::lab::{Lab, Play, output_numbers};
use fewlabel::table::Sheet;
use fewlabel::{Error, Options};
use fewlabel_engine::hypervolume;
use fewlabel_stats::quantile;

const MOST_ROWS: usize = 2000;
const BATCH: usize = 4;
const TOP_SHARE: f64 = 0.05;
/// The goals that are to be as low as possible.
const MINIMISED: &[&str] = &[
    "loss",
    "instability",
    "degradation",
    "overpotential",
    "cost",
    "co2",
    "wavelength_gap",
    "reduction_potential",
    "solvation_energy",
];
/// The tables of several goals: their goals, and those of them that are computed and not measured.
pub(super) const SEVERAL: &[(&str, &[&str], &[&str])] = &[
    ("reizman-suzuki", &["yield", "turnover"], &[]),
    ("green-concrete-goals", &["slump", "co2", "strength"], &["co2"]),
    ("arylation-yield-cost", &["yield", "cost"], &["cost"]),
    ("redoxmers", &["wavelength_gap", "reduction_potential", "solvation_energy"], &[]),
];
/// The labels at which `improve_chance` is checked, in one run of so many.
const CHECKED_AT: usize = 12;
const CHECKED_RUNS: usize = 2;

pub(super) struct Run {
    pub(super) pool: Vec<usize>,
    /// The pool's best less the best found, in units of the pool's best less its mean. A mean over
    /// the batches from the second on.
    pub(super) shortfall: f64,
    /// Its exact expectation for random rows.
    pub(super) random_shortfall: f64,
    /// The rows found among the best 5%, and the number that random rows would find.
    pub(super) top_rows: [f64; 2],
}

/// A stated chance, and whether the thing happened.
pub(super) type Bet = (f64, bool);

fn sign(goal: &str) -> f64 {
    if MINIMISED.contains(&goal) { -1.0 } else { 1.0 }
}

fn options_for(goals: &[&str], known: &[&str]) -> Options {
    let mut options = Options::new(goals.iter().copied().filter(|goal| !known.contains(goal)));
    (options.goals.minimize, options.goals.maximize) =
        goals.iter().map(|&goal| goal.to_owned()).partition(|goal| sign(goal) < 0.0);
    options.goals.known = known.iter().map(|&name| name.into()).collect();
    options
}

/// The label counts that are scored.
fn counts(lab: &Lab) -> impl Iterator<Item = usize> + use<> {
    (2 * BATCH..=if lab.rows.len() < 150 { 24 } else { 40 }).step_by(BATCH)
}

fn merits(lab: &Lab, goal: &str) -> Vec<f64> {
    lab.numbers(goal).iter().map(|value| sign(goal) * value).collect()
}

pub(super) fn play(table: &Sheet, run: usize) -> Result<Run, Error> {
    let lab = Lab::new(table, run, MOST_ROWS);
    let merits = merits(&lab, lab.target());
    let mut sorted = merits.clone();
    sorted.sort_by(f64::total_cmp);
    let top = sorted[sorted.len() - 1];
    let shortfall = |best: f64| (top - best) / (top - mean(merits.iter().copied()));
    let mut play = lab.start(options_for(&[lab.target()], &[]))?;
    let labels = counts(&lab).last().unwrap_or(BATCH);
    play.advance(labels, BATCH)?;
    let best_of = |count: usize| {
        play.picks.iter().take(count).map(|&row| merits[row]).fold(f64::MIN, f64::max)
    };
    let bar = quantile(&merits, 1.0 - TOP_SHARE)?;
    Ok(Run {
        pool: lab.rows.clone(),
        shortfall: mean(counts(&lab).map(best_of).map(shortfall)),
        random_shortfall: mean(counts(&lab).map(|count| shortfall(expected_best(&sorted, count)))),
        top_rows: [
            play.picks.iter().filter(|&&row| merits[row] >= bar).count() as f64,
            TOP_SHARE * labels as f64,
        ],
    })
}

/// The best of m draws is the k-th lowest of n with the chance C(k − 1, m − 1) / C(n, m).
fn expected_best(sorted: &[f64], draws: usize) -> f64 {
    let mut chance = draws as f64 / sorted.len() as f64;
    let mut sum = 0.0;
    for rank in (draws..=sorted.len()).rev() {
        sum += chance * sorted[rank - 1];
        chance *= (rank - draws) as f64 / (rank - 1).max(1) as f64;
    }
    sum
}

/// The share of the pool's hypervolume that we find, and that random rows find.
pub(super) fn play_several(table: &Sheet, run: usize) -> Result<[f64; 2], Error> {
    let lab = Lab::new(table, run, MOST_ROWS);
    let (_, goals, known) =
        SEVERAL.iter().find(|entry| entry.0 == table.name()).unwrap_or(&SEVERAL[0]);
    let scaled = |goal: &&str| {
        let merits = merits(&lab, goal);
        let [low, high] = [0.0, 1.0].map(|share| quantile(&merits, share).unwrap_or(0.0));
        Vec::from_iter(merits.iter().map(|merit| (merit - low) / (high - low)))
    };
    let scaled = Vec::from_iter(goals.iter().map(scaled));
    let volume = |rows: &[usize]| {
        hypervolume(&Vec::from_iter(
            rows.iter().map(|&row| scaled.iter().map(|merits| merits[row]).collect()),
        ))
    };
    let mut play = lab.start(options_for(goals, known))?;
    play.advance(counts(&lab).last().unwrap_or(BATCH), BATCH)?;
    // A pool is in random order, so its first rows are random rows.
    let all = Vec::from_iter(0..lab.rows.len());
    Ok([&play.picks, &all]
        .map(|rows| mean(counts(&lab).map(|count| volume(&rows[..count]))) / volume(&all)))
}

/// Bets on `goal_chance`, with the better third of the table as the specification, and on `improve_chance`.
pub(super) fn play_bets(table: &Sheet, run: usize) -> Result<[Vec<Bet>; 2], Error> {
    if !run.is_multiple_of(CHECKED_RUNS) {
        return Ok(Default::default());
    }
    let lab = Lab::new(table, run, MOST_ROWS / 4);
    let target = lab.target();
    let merits = merits(&lab, target);
    let bar = quantile(&merits, 2.0 / 3.0)?;
    let mut options = Options::new([target]);
    let range = if sign(target) > 0.0 {
        format!("{target}={bar}..")
    } else {
        format!("{target}=..{}", -bar)
    };
    options.goals.require.extend(range.parse());
    let mut specified = lab.start(options)?;
    let mut goal_bets = Vec::new();
    for labels in [8, 16] {
        specified.advance(labels, 8)?;
        let listing = specified.campaign.suggest(8)?;
        let bets = output_numbers(&listing, "goal_chance")
            .into_iter()
            .zip(listing.sheet_rows().iter().map(|&row| merits[row] >= bar));
        goal_bets.extend(bets.filter(|bet| !bet.0.is_nan()));
    }
    let mut play = lab.start(options_for(&[target], &[]))?;
    let improvement_bets =
        [CHECKED_AT, 2 * CHECKED_AT].map(|labels| improvement_bet(&mut play, labels, &merits));
    Ok([
        goal_bets,
        improvement_bets.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?,
    ])
}

/// A table does not say what its noise is. The deviation of the best row's estimate, which after one
/// reading is nearly that of the reading, stands in for it.
fn improvement_bet(
    play: &mut Play<'_>,
    labels: usize,
    merits: &[f64],
) -> Result<Option<Bet>, Error> {
    play.advance(labels, BATCH)?;
    let Some(chance) = play.campaign.status()?.goal.and_then(|goal| goal.improve_chance) else {
        return Ok(None);
    };
    let best = play.campaign.best(1)?;
    let holder = best.sheet_rows()[0];
    let figures = Vec::from_iter(
        best.own_columns()
            .flatten()
            .skip(2)
            .take(3)
            .map(|column| output_numbers(&best, column.name())[0]),
    );
    let noise = (figures[2] - figures[1]) / 3.3;
    let further = play.campaign.suggest(10)?;
    Ok(Some((chance, further.sheet_rows().iter().any(|&row| merits[row] > merits[holder] + noise))))
}

#[test]
fn the_expected_best_is_the_mean_over_all_draws() {
    let values = [1.0, 2.0, 5.0, 11.0];
    let pairs = (0..4).flat_map(|high| (0..high).map(move |_| values[high]));
    assert!((expected_best(&values, 2) - mean(pairs)).abs() < 1e-12);
}
