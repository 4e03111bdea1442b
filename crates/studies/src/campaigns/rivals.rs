//! Other ways to label a pool of classes. A pool is in random order, so its first rows are random rows.

use super::lab::Lab;
use super::logistic;
use fewlabel::Error;
use fewlabel::table::{Inputs, Roles, Spelling};
use fewlabel_ensemble::{Boosting, Classifier, Labels, Patterns, Seed, Vq, most_probable};
use fewlabel_features::TextEncoder;
use fewlabel_linalg::faer::Mat;
use fewlabel_linalg::{Standardiser, select_rows};
use std::collections::BTreeSet;

/// A text's vector has a length of 1, at which the default penalty would be far too strong.
const TEXT_SCALE: f64 = 5.0;
const CODEWORDS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rival {
    /// Random rows, with logistic regression.
    Random,
    /// The smallest margins of logistic regression.
    Margin,
    /// The smallest margins of paper 2's ensemble.
    Ensemble,
}

/// The standardised inputs, or the very features that fewlabel gives a text.
pub(super) fn features(lab: &Lab, text: Option<&str>) -> Result<Mat<f64>, Error> {
    if let Some(name) = text {
        let cells = Vec::from_iter(
            lab.pool.columns()[lab.pool.find(name, "")?].values().map(|value| value.trimmed()),
        );
        let texts = Vec::from_iter(cells.iter().map(AsRef::as_ref));
        let coordinates = TextEncoder::fit(&texts, 256)
            .and_then(|encoder| encoder.encode(&texts))
            .map_err(|reason| fewlabel::table::Error::new(name, reason))?;
        return Ok(Mat::from_fn(texts.len(), coordinates.len(), |i, j| {
            TEXT_SCALE * coordinates[j][i]
        }));
    }
    let mut roles = Roles::default();
    roles.inputs = vec!["*".into()];
    let x = Inputs::read(&lab.pool, &[lab.target()], &[], &roles, &Spelling::default())?
        .matrix(&Vec::from_iter(0..lab.rows.len()));
    Ok(Standardiser::fit(x.as_ref())?.apply(x.as_ref()))
}

impl Rival {
    /// The share of the pool that is wrong after each of so many `batches`.
    pub(super) fn play(
        self,
        x: &Mat<f64>,
        truth: &[usize],
        batch: usize,
        batches: usize,
    ) -> Result<Vec<f64>, Error> {
        let mut labelled = Vec::new();
        let mut open = Vec::from_iter(0..truth.len());
        let mut errors = Vec::new();
        for _ in 0..batches {
            labelled.extend(open.drain(..batch));
            let seen = Vec::from_iter(BTreeSet::from_iter(labelled.iter().map(|&row| truth[row])));
            let labels = Vec::from_iter(
                labelled.iter().map(|&row| seen.partition_point(|&class| class < truth[row])),
            );
            let known = select_rows(x.as_ref(), &labelled);
            let probabilities = if self == Self::Ensemble && seen.len() > 1 {
                let ensemble = Boosting::default().fit(
                    &Vq::new(CODEWORDS),
                    &Patterns::rows(known.as_ref())?,
                    &Labels::new(labels)?,
                    Seed::new(0),
                )?;
                ensemble.probabilities(&Patterns::rows(x.as_ref())?)?
            } else {
                logistic::probabilities(known.as_ref(), &labels, x.as_ref())
            };
            let wrong = open
                .iter()
                .filter(|&&row| seen[most_probable(probabilities.col_as_slice(row))] != truth[row]);
            errors.push(wrong.count() as f64 / truth.len() as f64);
            let margin = |&row: &usize| {
                let mut sorted = probabilities.col_as_slice(row).to_vec();
                sorted.sort_by(|a, b| b.total_cmp(a));
                (sorted[0] - sorted.get(1).unwrap_or(&0.0)).to_bits()
            };
            if self != Self::Random {
                open.sort_by_cached_key(margin);
            }
        }
        Ok(errors)
    }
}
