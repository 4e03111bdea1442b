//! What predicts one target: the Gaussian process, or ridge in its place.

use crate::sample::Sample;
use crate::{Error, Level, Model};
use faer::{Mat, MatRef};
use fewlabel_alr_strategies::{Fitted, Prediction};
use fewlabel_engine::{Fit, Models, Results};
use fewlabel_linalg::Standardiser;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Predictor {
    /// The sample's rows that have a value.
    pub(crate) rows: Vec<usize>,
    pub(crate) labels: Vec<f64>,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Gp(Arc<Fit>),
    Ridge(Fitted, Standardiser),
}

impl Predictor {
    /// One for each target. The `results` are numbered as the sample's rows.
    pub(crate) fn fit_all(
        model: Model,
        sample: &Sample,
        results: &[Results],
    ) -> Result<Vec<Self>, Error> {
        let models = (model == Model::Gp).then(|| sample.models(results)).transpose()?;
        Self::from_models(models, sample, results)
    }

    /// A model of some other results, which the sample does not keep.
    pub(crate) fn fit_aside(
        model: Model,
        sample: &Sample,
        results: Results,
    ) -> Result<Self, Error> {
        let results = [results];
        let mut models = (model == Model::Gp).then(|| sample.latest_models()).transpose()?;
        models.iter_mut().try_for_each(|models| models.update(&results))?;
        Ok(Self::from_models(models, sample, &results)?.swap_remove(0))
    }

    /// Without `models`, ridge is fitted.
    fn from_models(
        models: Option<Models>,
        sample: &Sample,
        results: &[Results],
    ) -> Result<Vec<Self>, Error> {
        let fit = |(target, results): (usize, &Results)| {
            let labelled =
                results.known().filter_map(|(row, outcome)| Some((row, outcome.value()?)));
            let (rows, labels): (Vec<usize>, Vec<f64>) = labelled.unzip();
            let kind = match &models {
                Some(models) => Kind::Gp(models.fit(target).clone()),
                None => Kind::Ridge(
                    Model::Ridge.fit(&sample.pool, &rows, &labels)?,
                    sample.standardiser.clone(),
                ),
            };
            Ok(Self { rows, labels, kind })
        };
        results.iter().enumerate().map(fit).collect()
    }

    /// Takes rows in the inputs' own units.
    pub(crate) fn predict(
        &self,
        x: MatRef<'_, f64>,
        level: Level,
    ) -> Result<Vec<Prediction>, Error> {
        Ok(match &self.kind {
            Kind::Gp(fit) => fit.gp().predict(x, level)?,
            Kind::Ridge(ridge, standardiser) => {
                ridge.predict(standardised(standardiser, x).as_ref(), level)?
            }
        })
    }

    /// The values alone, which are cheaper.
    pub(crate) fn values(&self, x: MatRef<'_, f64>) -> Result<Vec<f64>, Error> {
        Ok(match &self.kind {
            Kind::Gp(_) => self
                .predict(x, Level::default())?
                .iter()
                .map(|prediction| prediction.value)
                .collect(),
            Kind::Ridge(ridge, standardiser) => {
                ridge.values(standardised(standardiser, x).as_ref())?
            }
        })
    }

    /// For each label, what the others predict for its row.
    pub(crate) fn leave_one_out(&self, level: Level) -> Result<Vec<Prediction>, Error> {
        Ok(match &self.kind {
            Kind::Gp(fit) => fit.gp().leave_one_out(level)?,
            Kind::Ridge(ridge, _) => ridge.leave_one_out(level)?,
        })
    }

    /// The positions of the labels that the model takes for typing errors.
    pub(crate) fn set_aside(&self) -> &[usize] {
        if let Kind::Gp(fit) = &self.kind { fit.gp().set_aside() } else { &[] }
    }

    /// Whether there are two different labels.
    pub(crate) fn is_informed(&self) -> bool {
        self.labels.iter().any(|&label| label != self.labels[0])
    }
}

fn standardised(standardiser: &Standardiser, x: MatRef<'_, f64>) -> Mat<f64> {
    let mut x = standardiser.apply(x);
    // A value far outside the pool may overflow in the pool's units.
    x.col_iter_mut()
        .flat_map(|column| column.iter_mut())
        .for_each(|value| *value = value.clamp(-1e100, 1e100));
    x
}
