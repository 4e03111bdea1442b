//! A row's likeliest class.

use crate::Error;
use faer::{Mat, MatRef};
use fewlabel_engine::ClassFit;
use fewlabel_linalg::select_rows;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    /// In the target's list.
    pub(crate) class: usize,
    /// NaN until there are two classes to choose from.
    pub(crate) confidence: f64,
}

/// What the other labels say about one label.
#[derive(Clone, Copy, Debug)]
pub(super) struct SecondOpinion {
    /// Of the sample.
    pub(super) row: usize,
    pub(super) label: usize,
    pub(super) guess: Guess,
    /// The chance of any other class than the label's.
    pub(super) difficulty: f64,
}

/// `None` for each row until there is a label.
pub(crate) fn likeliest(fit: &ClassFit, x: MatRef<'_, f64>) -> Result<Vec<Option<Guess>>, Error> {
    let probabilities = fit.classifier().probabilities(x)?;
    Ok((0..x.nrows()).map(|row| guess(fit, &probabilities, row)).collect())
}

pub(super) fn guess(fit: &ClassFit, probabilities: &Mat<f64>, row: usize) -> Option<Guess> {
    let classes = fit.classifier().classes().iter().zip(probabilities.col_as_slice(row));
    let (&class, &confidence) = classes.rev().max_by(|a, b| a.1.total_cmp(b.1))?;
    Some(Guess { class, confidence: if probabilities.nrows() > 1 { confidence } else { f64::NAN } })
}

pub(super) fn difficulty(
    fit: &ClassFit,
    probabilities: &Mat<f64>,
    row: usize,
    label: usize,
) -> f64 {
    fit.classifier()
        .classes()
        .binary_search(&label)
        .map_or(1.0, |class| 1.0 - probabilities[(class, row)])
}

/// One for each label. `x` has the sample's inputs.
pub(super) fn second_opinions(
    fit: &ClassFit,
    x: MatRef<'_, f64>,
) -> Result<Vec<SecondOpinion>, Error> {
    let rows = Vec::from_iter(fit.votes().iter().map(|vote| vote.0));
    let probabilities = fit.classifier().leave_one_out(select_rows(x, &rows).as_ref())?;
    let opinion = |(position, &(row, label)): (usize, &(usize, usize))| {
        Some(SecondOpinion {
            row,
            label,
            guess: guess(fit, &probabilities, position)?,
            difficulty: difficulty(fit, &probabilities, position, label),
        })
    };
    Ok(fit.votes().iter().enumerate().filter_map(opinion).collect())
}
