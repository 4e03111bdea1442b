//! What predicts one target: the Gaussian process, ridge in its place, or the model of classes.

use crate::classes::likeliest;
use crate::sample::Sample;
use crate::{Error, Level, Model, Reading};
use faer::{Mat, MatRef};
use fewlabel_alr_strategies::{Fitted, Prediction};
use fewlabel_engine::{Bounds, ClassFit, Fit, Models, Results};
use fewlabel_linalg::Standardiser;
use std::sync::Arc;

#[derive(Debug)]
pub(crate) struct Predictor {
    /// For each reading or class given, its row of the sample. Ridge takes only exact ones.
    pub(crate) rows: Vec<usize>,
    pub(crate) readings: Vec<Reading>,
    pub(crate) bounds: Bounds,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Gp(Arc<Fit>),
    Ridge(Fitted, Standardiser),
    Classes(Arc<ClassFit>),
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
        results: &[Results],
        target: usize,
    ) -> Result<Self, Error> {
        let mut models = (model == Model::Gp).then(|| sample.latest_models()).transpose()?;
        models.iter_mut().try_for_each(|models| models.update(results))?;
        Ok(Self::from_models(models, sample, results)?.swap_remove(target))
    }

    /// Without `models`, ridge is fitted.
    fn from_models(
        models: Option<Models>,
        sample: &Sample,
        results: &[Results],
    ) -> Result<Vec<Self>, Error> {
        let fit = |(target, results): (usize, &Results)| {
            if let Some(fit) = models.as_ref().and_then(|models| models.class_fit(target)) {
                let rows = fit.votes().iter().map(|vote| vote.0).collect();
                return Ok(Self {
                    rows,
                    readings: Vec::new(),
                    bounds: Bounds::NONE,
                    kind: Kind::Classes(fit.clone()),
                });
            }
            let usable = results
                .readings()
                .filter(|(_, reading)| models.is_some() || reading.exact().is_some());
            let (rows, readings): (Vec<usize>, Vec<Reading>) = usable.unzip();
            let labels = Vec::from_iter(readings.iter().map(|reading| reading.number()));
            let bounds =
                sample.aims.bounds[target].unwrap_or_else(|| Bounds::assumed_for(&readings));
            let kind = match &models {
                Some(models) => Kind::Gp(models.fit(target).clone()),
                None => Kind::Ridge(
                    Model::Ridge.fit(&sample.pool, &rows, &labels)?,
                    sample.standardiser.clone(),
                ),
            };
            Ok(Self { rows, readings, bounds, kind })
        };
        results.iter().enumerate().map(fit).collect()
    }

    pub(crate) fn classes(&self) -> Option<&ClassFit> {
        if let Kind::Classes(fit) = &self.kind { Some(fit) } else { None }
    }

    /// Takes rows in the inputs' own units. Classes have no number to predict.
    pub(crate) fn predict(
        &self,
        x: MatRef<'_, f64>,
        level: Level,
    ) -> Result<Vec<Prediction>, Error> {
        Ok(match &self.kind {
            Kind::Gp(fit) => fit.gp().predict(x, level)?,
            Kind::Classes(_) => vec![Prediction::guess(0.0); x.nrows()],
            Kind::Ridge(ridge, standardiser) => ridge
                .predict(standardised(standardiser, x).as_ref(), level)?
                .into_iter()
                .map(|prediction| self.bounded(prediction))
                .collect(),
        })
    }

    fn bounded(&self, prediction: Prediction) -> Prediction {
        let [value, low, high] = [prediction.value, prediction.low, prediction.high]
            .map(|number| if number.is_finite() { self.bounds.clamp(number) } else { number });
        Prediction::new(value, prediction.deviation, low, high)
    }

    /// The exact readings that the model believes: their positions and values.
    pub(crate) fn believed(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let exact = self
            .readings
            .iter()
            .enumerate()
            .filter_map(|(position, reading)| Some((position, reading.exact()?)));
        exact.filter(|(position, _)| !self.set_aside().contains(position))
    }

    /// The values alone, which are cheaper; or the position of each row's class.
    pub(crate) fn values(&self, x: MatRef<'_, f64>) -> Result<Vec<f64>, Error> {
        Ok(match &self.kind {
            Kind::Classes(fit) => likeliest(fit, x)?
                .iter()
                .map(|guess| guess.map_or(f64::NAN, |guess| guess.class as f64))
                .collect(),
            Kind::Gp(_) => self
                .predict(x, Level::default())?
                .iter()
                .map(|prediction| prediction.value)
                .collect(),
            Kind::Ridge(ridge, standardiser) => ridge
                .values(standardised(standardiser, x).as_ref())?
                .into_iter()
                .map(|value| self.bounds.clamp(value))
                .collect(),
        })
    }

    /// For each label, what the others predict for its row.
    pub(crate) fn leave_one_out(&self, level: Level) -> Result<Vec<Prediction>, Error> {
        Ok(match &self.kind {
            Kind::Gp(fit) => fit.gp().leave_one_out(level)?,
            Kind::Classes(_) => Vec::new(),
            Kind::Ridge(ridge, _) => ridge.leave_one_out(level)?,
        })
    }

    /// The positions of the labels that the model takes for typing errors.
    pub(crate) fn set_aside(&self) -> &[usize] {
        if let Kind::Gp(fit) = &self.kind { fit.gp().set_aside() } else { &[] }
    }

    /// Whether there are two different numbers among the labels.
    pub(crate) fn is_informed(&self) -> bool {
        self.readings.iter().any(|reading| reading.number() != self.readings[0].number())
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
