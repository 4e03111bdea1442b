//! Inputs that may be results themselves. In a finished table, no empty cell gives them away.

use crate::Error;
use crate::table::{Input, Inputs, Note, NoteKind, Remedy, quoted};
use crate::target::TargetColumn;
use fewlabel_stats::{correlation, midranks};

/// The correlation from which an input nearly determines the target.
const NEARLY: f64 = 0.98;
/// A measurement has this many times as many different values as a typical setting.
const FINER: usize = 4;

pub(super) fn warnings(
    inputs: &Inputs,
    rows: &[usize],
    y: &[f64],
    target: &TargetColumn,
) -> Result<Vec<Note>, Error> {
    let ranks = midranks(y)?;
    let different = |input: &Input| {
        std::collections::HashSet::<u64>::from_iter(
            rows.iter().map(|&row| input.values()[row].to_bits()),
        )
        .len()
    };
    let mut counts = Vec::from_iter(inputs.all().iter().map(different));
    counts.sort_unstable();
    let is_after_target =
        |input: &Input| target.position.is_some_and(|position| input.position() > position);
    let follows_its_inputs =
        2 * inputs.all().iter().filter(|input| is_after_target(input)).count() < inputs.all().len();
    let name = quoted(&target.name);
    let mut suspects = Vec::new();
    for input in inputs.all().iter().filter(|input| !input.is_embedded()) {
        let values = Vec::from_iter(rows.iter().map(|&row| input.values()[row]));
        let strength = if input.is_categorical() {
            correlation(&level_means(input, &values, y), y)?
        } else {
            correlation(&midranks(&values)?, &ranks)?.abs().max(correlation(&values, y)?.abs())
        };
        let reason = if strength >= NEARLY {
            format!("nearly determines {name}")
        } else if input.is_categorical() {
            continue;
        } else if follows_its_inputs && is_after_target(input) {
            format!("stands to the right of {name}, as a second result would")
        } else if different(input) >= FINER * counts[(counts.len() - 1) / 2]
            && target.position == Some(input.position() + 1)
        {
            format!("stands beside {name} and varies as a measurement does")
        } else {
            continue;
        };
        suspects.push((input.position(), input.column_name(), reason));
    }
    suspects.sort();
    let warning = |(_, input, reason): &(usize, &str, String)| {
        let text = format!(
            "Warning: {} is used as an input, and {reason}. If it is known only after measuring, these results are too good.",
            quoted(input)
        );
        Note::new(NoteKind::Caution, text).remedy(Remedy::ignore(input))
    };
    Ok(suspects.iter().take(5).map(warning).collect())
}

/// For each row, the mean label of the other rows of its level, or of all rows if it has none.
fn level_means(input: &Input, levels: &[f64], y: &[f64]) -> Vec<f64> {
    let count = y.len() as f64;
    let mut sums = vec![(0.0, 0.0); input.width()];
    for (&level, label) in levels.iter().zip(y) {
        let (sum, rows) = &mut sums[level as usize];
        (*sum, *rows) = (*sum + label / count, *rows + 1.0);
    }
    let overall = sums.iter().map(|level| level.0).sum::<f64>() / count;
    let mean = |(&level, label): (&f64, &f64)| match sums[level as usize] {
        (_, 1.0) => overall,
        (sum, rows) => (sum - label / count) / (rows - 1.0),
    };
    levels.iter().zip(y).map(mean).collect()
}
