//! Inputs that give the target away, as a second measurement of the same thing does.

use crate::Error;
use crate::table::{Input, Inputs, Note, NoteKind, Remedy, quoted};
use fewlabel_stats::{correlation, midranks};

/// The correlation from which an input nearly determines the target.
const NEARLY: f64 = 0.98;

pub(super) fn warnings(
    inputs: &Inputs,
    rows: &[usize],
    y: &[f64],
    target: &str,
) -> Result<Vec<Note>, Error> {
    let ranks = midranks(y)?;
    let mut names = Vec::new();
    for input in inputs.all() {
        let values = Vec::from_iter(rows.iter().map(|&row| input.values()[row]));
        let strength = if input.is_categorical() {
            correlation(&level_means(input, &values, y), y)?
        } else {
            correlation(&midranks(&values)?, &ranks)?.abs().max(correlation(&values, y)?.abs())
        };
        if strength >= NEARLY {
            names.push(input.name());
        }
    }
    let warning = |&name: &&str| {
        let text = format!(
            "Warning: {} nearly determines {}. If it is known only after measuring, these results are too good.",
            quoted(name),
            quoted(target)
        );
        Note::new(NoteKind::Caution, text).remedy(Remedy::ignore(name))
    };
    names.sort_unstable();
    Ok(names.iter().take(3).map(warning).collect())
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
