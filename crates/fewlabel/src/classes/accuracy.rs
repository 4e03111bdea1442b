//! How many of the open rows will get the right class, and whether more labels are worth it.
//!
//! The figures come from the calibrated probabilities of the open rows. The constants were set on
//! made-up problems, digits and hplc-peak; `cargo xtask reproduce classes` checks them on others.

use super::guess::{Guess, guess, second_opinions};
use super::summary::{ClassCount, ClassStatus, DoubtfulLabel};
use super::text::percent;
use crate::sample::Sample;
use crate::table::Sheet;
use crate::target::TargetColumn;
use crate::wording::counted;
use crate::{Error, Verdict};
use fewlabel_engine::{ClassFit, Counts, Results};
use fewlabel_linalg::select_rows;

const MOST_ESTIMATED_ROWS: usize = 3000;
const FEWEST_TO_TELL: usize = 10;
/// So many chosen labels say as much about the accuracy as one test on a random row.
const LABELS_FOR_A_TEST: f64 = 3.0;
const ACCEPTED_ERROR: f64 = 0.05;
/// Rows are accepted as if their errors were larger by a factor of 1, and this over the labels.
const CAUTION: f64 = 30.0;
/// Once even the low end of the accuracy is this high, little is left to gain.
const NEARLY_ALL: f64 = 0.92;
const DOUBTFUL: f64 = 0.93;
const MOST_DOUBTFUL: usize = 10;

/// `results` are numbered as the rows of the `sample`, and `all` as those of the `sheet`.
pub(crate) fn assess(
    target: &TargetColumn,
    fit: &ClassFit,
    results: &Results,
    sample: &Sample,
    sheet: &Sheet,
    all: &Results,
) -> Result<ClassStatus, Error> {
    let names = target.classes.iter().flat_map(|classes| classes.names());
    let classes =
        Vec::from_iter(names.map(|name| ClassCount { name: name.clone(), count: 0, recall: None }));
    let mut status = ClassStatus {
        confusion: vec![vec![0; classes.len()]; classes.len()],
        classes,
        ..ClassStatus::default()
    };
    let mut opinions = second_opinions(fit, sample.inputs())?;
    all.votes().for_each(|(_, class)| status.classes[class].count += 1);
    for opinion in &opinions {
        status.confusion[opinion.label][opinion.guess.class] += 1;
    }
    if fit.classifier().classes().len() < 2 {
        return Ok(status);
    }
    let labels = opinions.len() as f64;
    let awaited = Vec::from_iter(
        (0..results.rows()).filter(|&row| results.get(row).is_awaited()).take(MOST_ESTIMATED_ROWS),
    );
    let (accuracy, [low, high]) = if awaited.is_empty() {
        for (class, own) in status.classes.iter_mut().enumerate().filter(|(_, own)| own.count > 0) {
            own.recall = Some(
                status.confusion[class][class] as f64
                    / status.confusion[class].iter().sum::<usize>().max(1) as f64,
            );
        }
        let right = opinions.iter().filter(|opinion| opinion.guess.class == opinion.label).count();
        let accuracy = right as f64 / labels;
        (accuracy, wilson_interval(accuracy, labels))
    } else {
        let probabilities =
            fit.classifier().probabilities(select_rows(sample.inputs(), &awaited).as_ref())?;
        let mut guesses =
            Vec::from_iter((0..awaited.len()).filter_map(|row| guess(fit, &probabilities, row)));
        for (&class, chances) in fit.classifier().classes().iter().zip(probabilities.row_iter()) {
            let found: f64 = guesses
                .iter()
                .filter(|guess| guess.class == class)
                .map(|guess| guess.confidence)
                .sum();
            status.classes[class].recall = Some(found / chances.sum() + 0.0);
        }
        let accuracy =
            guesses.iter().map(|guess| guess.confidence).sum::<f64>() / awaited.len() as f64;
        let tests = (LABELS_FOR_A_TEST / labels + 1.0 / awaited.len() as f64).recip();
        let interval = wilson_interval(accuracy, tests);
        let accepted = accepted(&mut guesses, labels, interval[0]);
        status.accept_share = Some(accepted.len() as f64 / awaited.len() as f64);
        status.accept_confidence = accepted.last().map(|last| last.confidence);
        (accuracy, interval)
    };
    (status.accuracy, status.accuracy_low, status.accuracy_high) =
        (Some(accuracy), Some(low), Some(high));
    // A class's only label has no others to vouch for it.
    opinions.retain(|opinion| {
        opinion.difficulty >= DOUBTFUL
            && opinion.guess.confidence > 0.5
            && status.classes[opinion.label].count > 1
    });
    opinions.sort_by(|a, b| b.difficulty.total_cmp(&a.difficulty));
    let doubtful = opinions.iter().take(MOST_DOUBTFUL).map(|opinion| DoubtfulLabel {
        row: sheet.row_number(sample.rows[opinion.row]),
        label: target.class_name(opinion.label).into(),
        expected: target.class_name(opinion.guess.class).into(),
        difficulty: opinion.difficulty,
    });
    Ok(ClassStatus { doubtful: doubtful.collect(), ..status })
}

/// The most confident of the `guesses`, as far as they are right often enough together. They
/// promise no more right rows than the `least_accuracy` of all guesses would give.
fn accepted(guesses: &mut [Guess], labels: f64, least_accuracy: f64) -> &[Guess] {
    let most = guesses.len() as f64 * least_accuracy / (1.0 - ACCEPTED_ERROR);
    guesses.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let mut allowance = 0.0;
    let fits = |guess: &&Guess| {
        allowance += ACCEPTED_ERROR - (1.0 - guess.confidence) * (1.0 + CAUTION / labels);
        allowance >= 0.0
    };
    let count = guesses.iter().take(most as usize).take_while(fits).count();
    // Users accept rows by a threshold, which cannot part equal confidences.
    let refused = guesses.get(count).map_or(0.0, |guess| guess.confidence);
    &guesses[..guesses.partition_point(|guess| guess.confidence > refused)]
}

/// The 90% interval of a `share` that was seen in so many `tests` (Wilson, 1927).
fn wilson_interval(share: f64, tests: f64) -> [f64; 2] {
    let pull = 1.645f64.powi(2) / tests;
    let reach = (pull * (share * (1.0 - share) + pull / 4.0)).sqrt();
    [-reach, reach].map(|offset| ((share + pull / 2.0 + offset) / (1.0 + pull)).clamp(0.0, 1.0))
}

pub(crate) fn advise(status: &ClassStatus, counts: Counts) -> (Verdict, String) {
    let awaited = counts.open + counts.pending;
    let lone = status.classes.iter().filter(|class| class.count == 1).count();
    let unseen = status.classes.iter().filter(|class| class.count == 0).count();
    let (accuracy, low) = match status.accuracy.zip(status.accuracy_low) {
        _ if awaited == 0 => return (Verdict::Complete, "No row is left to label.".into()),
        _ if counts.measured < FEWEST_TO_TELL => {
            let more = counted((FEWEST_TO_TELL - counts.measured).min(awaited), "more row");
            return (Verdict::TooFew, format!("Too few labels to tell: label at least {more}."));
        }
        None => {
            return (
                Verdict::TooFew,
                "Too few different labels to tell: all have one class so far.".into(),
            );
        }
        Some(figures) => figures,
    };
    let right = format!("about {} of the open rows get the right class", percent(accuracy));
    match (unseen, lone) {
        (1.., _) => (
            Verdict::GoOn,
            format!(
                "Go on: {right}, but {unseen} of the classes had no label yet, and cannot be predicted."
            ),
        ),
        (_, 1..) => (
            Verdict::GoOn,
            format!(
                "Go on: {right}, but {lone} of the classes had only one label, so others may be yet to turn up."
            ),
        ),
        _ if low >= NEARLY_ALL => {
            (Verdict::LittleGain, format!("More labels will help little: {right}."))
        }
        _ => (Verdict::GoOn, format!("Go on if you need better: {right}.")),
    }
}

#[test]
fn the_interval_is_wilsons() {
    // SciPy's binomtest(16, 20).proportion_ci(0.9, "wilson").
    let [low, high] = wilson_interval(0.8, 20.0);
    assert!((low - 0.62162).abs() < 1e-4 && (high - 0.90688).abs() < 1e-4);
}

#[test]
fn no_more_rows_are_accepted_than_the_accuracys_range_can_bear() {
    let mut guesses: [_; 100] =
        std::array::from_fn(|row| Guess { class: 0, confidence: 0.999 - 1e-6 * row as f64 });
    assert_eq!(accepted(&mut guesses, 11.0, 0.55).len(), 57);
    assert_eq!(accepted(&mut guesses, 300.0, 0.96).len(), 100);
}

#[test]
fn the_threshold_admits_only_the_accepted_rows() {
    let mut guesses = [Guess { class: 0, confidence: 0.999 }; 100];
    guesses[..20].fill(Guess { class: 0, confidence: 0.9999 });
    assert_eq!(accepted(&mut guesses, 11.0, 0.55).len(), 20);
}
