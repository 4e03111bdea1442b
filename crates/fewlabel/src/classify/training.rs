//! Choosing the codebook size, cross-validating and training.

use crate::Error;
use faer::{Mat, MatRef};
use fewlabel_ensemble::{
    Boosting, Classifier, Ensemble, Labels, Patterns, Seed, Vq, VqClassifier, most_probable,
};
use fewlabel_linalg::{Standardiser, select_rows};
use rand::seq::SliceRandom;
use rayon::prelude::*;

pub(super) const FOLDS: usize = 5;
const MEMBERS: usize = 11;
/// Enough to show how a size does in an ensemble.
const MEMBERS_TO_CHOOSE_BY: usize = 3;
const ROWS_TO_CHOOSE_BY: usize = 10_000;
const MOST_CODEWORDS: usize = 256;
/// One freak value, or the rare high value of a column that is nearly always 0, would otherwise
/// outweigh all other inputs.
const FARTHEST: f64 = 4.0;

/// Labelled rows in random order, and the codebook size that suits them.
pub(super) struct Training {
    x: Mat<f64>,
    y: Vec<usize>,
    classes: usize,
    standardiser: Standardiser,
    codewords: usize,
    seed: Seed,
}

#[derive(Debug)]
pub(super) struct Trained {
    pub(super) codewords: usize,
    standardiser: Standardiser,
    ensemble: Ensemble<VqClassifier>,
}

impl Training {
    /// Doubles the size until that has failed twice to help. It is judged on other folds than
    /// those of [`Self::held_out`], so that the accuracy is not the best of several tries.
    pub(super) fn choose(
        x: Mat<f64>,
        y: Vec<usize>,
        classes: usize,
        seed: Seed,
    ) -> Result<Self, Error> {
        let standardiser = Standardiser::fit(x.as_ref())?;
        let mut training = Self {
            x: scaled(&standardiser, x.as_ref()),
            y,
            classes,
            standardiser,
            codewords: 1,
            seed,
        };
        let rows = training.y.len().min(ROWS_TO_CHOOSE_BY);
        let (mut best, mut size) = (0, 1);
        while size <= (4 * training.codewords).min(MOST_CODEWORDS).min((rows / classes / 2).max(1))
        {
            let probabilities =
                training.cross_validate(rows, size, MEMBERS_TO_CHOOSE_BY, seed.named("size"))?;
            let right = (0..rows)
                .filter(|&row| most_probable(probabilities.col_as_slice(row)) == training.y[row])
                .count();
            if right > best {
                (best, training.codewords) = (right, size);
            }
            size *= 2;
        }
        Ok(training)
    }

    /// A column of probabilities for each row.
    pub(super) fn held_out(&self) -> Result<Mat<f64>, Error> {
        self.cross_validate(self.y.len(), self.codewords, MEMBERS, self.seed.named("folds"))
    }

    pub(super) fn finish(self) -> Result<Trained, Error> {
        let ensemble = train(self.x.as_ref(), self.y, self.codewords, MEMBERS, self.seed)?;
        Ok(Trained { codewords: self.codewords, standardiser: self.standardiser, ensemble })
    }

    fn cross_validate(
        &self,
        rows: usize,
        codewords: usize,
        members: usize,
        seed: Seed,
    ) -> Result<Mat<f64>, Error> {
        let mut dealt = Vec::from_iter(0..rows);
        dealt.shuffle(&mut seed.rng());
        // Dealt out class by class, each fold gets its share of each.
        dealt.sort_by_key(|&row| self.y[row]);
        let fold = |fold: usize| {
            let part = |held_out: bool| {
                Vec::from_iter(
                    (0..rows)
                        .filter(|place| (place % FOLDS == fold) == held_out)
                        .map(|place| dealt[place]),
                )
            };
            let (tested, seen) = (part(true), part(false));
            let mut present = Vec::from_iter(seen.iter().map(|&row| self.y[row]));
            present.dedup();
            let mut probabilities = Mat::full(present.len(), tested.len(), 1.0);
            if present.len() > 1 && !tested.is_empty() {
                let y = seen
                    .iter()
                    .map(|&row| present.partition_point(|&class| class < self.y[row]))
                    .collect();
                let ensemble = train(
                    select_rows(self.x.as_ref(), &seen).as_ref(),
                    y,
                    codewords,
                    members,
                    seed.numbered(fold as u64),
                )?;
                probabilities = ensemble.probabilities(&Patterns::rows(
                    select_rows(self.x.as_ref(), &tested).as_ref(),
                )?)?;
            }
            Ok((tested, present, probabilities))
        };
        let mut all = Mat::zeros(self.classes, rows);
        for (tested, present, probabilities) in
            (0..FOLDS).into_par_iter().map(fold).collect::<Result<Vec<_>, Error>>()?
        {
            for (&row, column) in tested.iter().zip(probabilities.col_iter()) {
                present
                    .iter()
                    .zip(column.iter())
                    .for_each(|(&class, &probability)| all[(class, row)] = probability);
            }
        }
        Ok(all)
    }
}

impl Trained {
    pub(super) fn probabilities(&self, x: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
        Ok(self.ensemble.probabilities(&Patterns::rows(scaled(&self.standardiser, x).as_ref())?)?)
    }
}

fn train(
    x: MatRef<'_, f64>,
    y: Vec<usize>,
    codewords: usize,
    members: usize,
    seed: Seed,
) -> Result<Ensemble<VqClassifier>, Error> {
    Ok(Boosting::default().members(members).fit(
        &Vq::new(codewords),
        &Patterns::rows(x)?,
        &Labels::new(y)?,
        seed,
    )?)
}

fn scaled(standardiser: &Standardiser, x: MatRef<'_, f64>) -> Mat<f64> {
    let mut x = standardiser.apply(x);
    // Beyond the limit, values draw together but keep their order.
    let tame = |value: f64| {
        if value.abs() > FARTHEST {
            (FARTHEST + (value.abs().min(1e100) - FARTHEST).ln_1p()).copysign(value)
        } else {
            value
        }
    };
    x.col_iter_mut().flat_map(|column| column.iter_mut()).for_each(|value| *value = tame(*value));
    x
}
