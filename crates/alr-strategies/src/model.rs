//! The models that predict the rows that were not measured.

use crate::{Error, Level, Penalty, Pool, Prediction};
use faer::{Mat, MatRef};
use fewlabel_gp::{Bounds, Gp, Reading, Task};
use fewlabel_linalg::{Pca, Ridge, select_rows};
use std::{fmt, str::FromStr};

/// A kind of model. Any model goes with any strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum Model {
    /// Ridge regression with the pool's penalty.
    Ridge,
    /// The Gaussian process of `fewlabel-gp`.
    Gp,
}

/// A model, fitted to some rows of a pool.
#[derive(Clone, Debug)]
pub struct Fitted(Kind);

#[derive(Clone, Debug)]
enum Kind {
    /// Without two different labels.
    Guess {
        value: f64,
        labels: usize,
    },
    Ridge(Box<Linear>),
    Gp(Box<Gp>),
}

impl Model {
    /// Fits the `labels` of the pool's `rows`.
    pub fn fit(self, pool: &Pool<'_>, rows: &[usize], labels: &[f64]) -> Result<Fitted, Error> {
        rows.iter().try_for_each(|&row| pool.check_row(row))?;
        fewlabel_linalg::Error::check_targets(rows.len(), labels)?;
        let x = select_rows(pool.inputs(), rows);
        Ok(Fitted(match self {
            _ if labels.iter().all(|&label| label == labels[0]) => {
                Kind::Guess { value: labels.first().copied().unwrap_or(0.0), labels: labels.len() }
            }
            Self::Ridge => Kind::Ridge(Linear::fit(x, labels, pool.settings().penalty)?.into()),
            Self::Gp => {
                let readings = Vec::from_iter(labels.iter().copied().map(Reading::Exact));
                let task = Task::Quantity(Bounds::assumed_for(&readings));
                Kind::Gp(
                    Gp::fit_readings(pool.models()?.space(), x.as_ref(), &readings, task)?.into(),
                )
            }
        }))
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = [Self::Ridge, Self::Gp]
            .into_iter()
            .find(|model| model.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| Error::UnknownModel(text.into()))
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ridge => "ridge",
            Self::Gp => "gp",
        })
    }
}

impl Fitted {
    /// A value and an interval for each row of `x`.
    pub fn predict(&self, x: MatRef<'_, f64>, level: Level) -> Result<Vec<Prediction>, Error> {
        Ok(match &self.0 {
            Kind::Guess { value, .. } => vec![Prediction::guess(*value); x.nrows()],
            Kind::Ridge(linear) => linear.predict(x, level)?,
            Kind::Gp(gp) => gp.predict(x, level)?,
        })
    }

    /// The values alone, which for ridge are much cheaper.
    pub fn values(&self, x: MatRef<'_, f64>) -> Result<Vec<f64>, Error> {
        match &self.0 {
            Kind::Ridge(linear) => linear.values(x),
            _ => Ok(self
                .predict(x, Level::default())?
                .iter()
                .map(|prediction| prediction.value)
                .collect()),
        }
    }

    /// For each label, what the other labels predict for its row.
    pub fn leave_one_out(&self, level: Level) -> Result<Vec<Prediction>, Error> {
        Ok(match &self.0 {
            Kind::Guess { value, labels } => vec![Prediction::guess(*value); *labels],
            Kind::Ridge(linear) => linear.leave_one_out(level)?,
            Kind::Gp(gp) => gp.leave_one_out(level)?,
        })
    }

    /// The Gaussian process, if that is what was fitted.
    pub fn gp(&self) -> Option<&Gp> {
        if let Kind::Gp(gp) = &self.0 { Some(gp) } else { None }
    }
}

/// With fewer degrees of freedom, the residuals say little about the noise.
const LEAST_FREEDOM: f64 = 3.0;

/// Ridge, with the intervals of the Bayesian linear model whose mean it is.
#[derive(Clone, Debug)]
struct Linear {
    ridge: Ridge,
    x: Mat<f64>,
    /// In units of the largest magnitude, in which squares cannot overflow.
    labels: Vec<f64>,
    unit: f64,
    penalty: f64,
}

impl Linear {
    fn fit(x: Mat<f64>, labels: &[f64], penalty: Penalty) -> Result<Self, Error> {
        let unit = labels.iter().fold(0.0f64, |unit, label| unit.max(label.abs()));
        let labels: Vec<f64> = labels.iter().map(|label| label / unit).collect();
        Ok(Self {
            ridge: Ridge::fit(x.as_ref(), &labels, penalty)?,
            x,
            labels,
            unit,
            penalty: penalty.into(),
        })
    }

    fn values(&self, x: MatRef<'_, f64>) -> Result<Vec<f64>, Error> {
        fewlabel_linalg::Error::check_count("columns", self.x.ncols(), x.ncols())?;
        Ok(self
            .ridge
            .predict(x)
            .iter()
            .map(|value| (value * self.unit).clamp(f64::MIN, f64::MAX))
            .collect())
    }

    /// The variance of the fit at each row, as a multiple of the noise's.
    fn leverages(&self, x: MatRef<'_, f64>) -> Result<Vec<f64>, Error> {
        let (count, pca) = (self.labels.len() as f64, Pca::fit(self.x.as_ref(), usize::MAX)?);
        let means: Vec<f64> = self.x.col_iter().map(|column| column.sum() / count).collect();
        let scores = pca.project(x);
        let leverage = |i: usize| {
            let norm: f64 =
                x.row(i).iter().zip(&means).map(|(value, mean)| (value - mean).powi(2)).sum();
            let unseen = (norm - scores.row(i).squared_norm_l2()).max(0.0);
            let seen = scores.row(i).iter().zip(pca.variances());
            1.0 / count
                + unseen / self.penalty
                + seen
                    .map(|(score, variance)| score * score / (count * variance + self.penalty))
                    .sum::<f64>()
        };
        Ok((0..x.nrows()).map(leverage).collect())
    }

    /// Each label's error when it is left out, and that error's variance as a multiple of the
    /// noise's; and the variance of the noise that they imply.
    fn errors(&self) -> Result<(Vec<(f64, f64)>, f64), Error> {
        let fits =
            self.ridge.predict(self.x.as_ref()).into_iter().zip(self.leverages(self.x.as_ref())?);
        let error = |(label, (fit, leverage)): (&f64, (f64, f64))| {
            let inflation = (1.0 - leverage).max(f64::EPSILON).recip();
            ((label - fit) * inflation, inflation)
        };
        let errors: Vec<(f64, f64)> = self.labels.iter().zip(fits).map(error).collect();
        let noise = errors.iter().map(|(error, inflation)| error * error / inflation).sum::<f64>()
            / errors.len() as f64;
        Ok((errors, noise))
    }

    /// Takes values, their variances, and the degrees of freedom of those.
    fn intervals(
        &self,
        moments: impl Iterator<Item = (f64, f64)>,
        freedom: f64,
        level: Level,
    ) -> Vec<Prediction> {
        let t_quantile = level.reach(freedom.max(1.0));
        let interval = |(value, variance): (f64, f64)| {
            let deviation = variance.sqrt();
            Prediction::new(
                value,
                deviation,
                value - t_quantile * deviation,
                value + t_quantile * deviation,
            )
            .times(self.unit)
        };
        moments.map(interval).collect()
    }

    fn predict(&self, x: MatRef<'_, f64>, level: Level) -> Result<Vec<Prediction>, Error> {
        fewlabel_linalg::Error::check_count("columns", self.x.ncols(), x.ncols())?;
        let (errors, noise) = self.errors()?;
        let freedom = freedom(&errors);
        // A fit that all but passes through its labels shows no noise. Only its errors on labels that it
        // has not seen say how far it is off.
        let unseen =
            errors.iter().map(|(error, _)| error * error).sum::<f64>() / errors.len() as f64;
        let floor = if freedom < LEAST_FREEDOM { unseen } else { 0.0 };
        let variances =
            self.leverages(x)?.into_iter().map(|leverage| (noise * (1.0 + leverage)).max(floor));
        let freedom = if freedom < LEAST_FREEDOM {
            (errors.len() as f64 / 3.0).max(freedom)
        } else {
            freedom
        };
        Ok(self.intervals(self.ridge.predict(x).into_iter().zip(variances), freedom, level))
    }

    fn leave_one_out(&self, level: Level) -> Result<Vec<Prediction>, Error> {
        let (errors, noise) = self.errors()?;
        let moments = self
            .labels
            .iter()
            .zip(&errors)
            .map(|(label, (error, inflation))| (label - error, noise * inflation));
        Ok(self.intervals(moments, freedom(&errors), level))
    }
}

/// The labels less the parameters that they were spent on.
fn freedom(errors: &[(f64, f64)]) -> f64 {
    errors.iter().map(|(_, inflation)| inflation.recip()).sum()
}
