//! Ridge regression with an intercept that is not penalised.

use crate::dense::centre;
use crate::{Error, check_matrix, product};
use faer::linalg::solvers::Solve;
use faer::{Mat, MatRef, Side};

/// The ridge penalty λ: finite and above zero. The default is 0.01.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "f64")]
pub struct Penalty(f64);

impl Default for Penalty {
    fn default() -> Self {
        Self(0.01)
    }
}

impl TryFrom<f64> for Penalty {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self, Error> {
        if value.is_finite() && value > 0.0 { Ok(Self(value)) } else { Err(Error::Penalty(value)) }
    }
}

impl From<Penalty> for f64 {
    fn from(penalty: Penalty) -> Self {
        penalty.0
    }
}

/// A fitted linear model that minimises ‖y − Xw − b‖² + λ‖w‖².
#[derive(Clone, Debug)]
pub struct Ridge {
    weights: Vec<f64>,
    intercept: f64,
}

impl Ridge {
    /// Fits `y` (n) on `x` (n × d), solving a system of size min(n, d).
    pub fn fit(x: MatRef<'_, f64>, y: &[f64], penalty: Penalty) -> Result<Self, Error> {
        check_matrix(x)?;
        Error::check_targets(x.nrows(), y)?;
        let (x_means, x) = centre(x);
        let (y_mean, y) = centre(MatRef::from_column_major_slice(y, y.len(), 1));
        let (x, y) = (x.as_ref(), y.as_ref());
        let weights = if x.ncols() <= x.nrows() {
            solve(product(x.transpose(), x), penalty, product(x.transpose(), y).as_ref())?
        } else {
            product(x.transpose(), solve(product(x, x.transpose()), penalty, y)?.as_ref())
        };
        let weights = weights.col_as_slice(0).to_vec();
        let intercept = y_mean[0] - weights.iter().zip(x_means).map(|(w, m)| w * m).sum::<f64>();
        if intercept.is_finite() {
            Ok(Self { weights, intercept })
        } else {
            Err(Error::IllConditioned)
        }
    }

    /// One prediction for each row of `x`.
    ///
    /// # Panics
    /// If `x` has another number of columns than the matrix that was fitted.
    pub fn predict(&self, x: MatRef<'_, f64>) -> Vec<f64> {
        let weights = MatRef::from_column_major_slice(&self.weights, self.weights.len(), 1);
        product(x, weights).col_as_slice(0).iter().map(|value| value + self.intercept).collect()
    }

    /// The slope along each column.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The prediction at the origin.
    pub fn intercept(&self) -> f64 {
        self.intercept
    }
}

/// Solves (gram + λI) · result = right.
fn solve(mut gram: Mat<f64>, penalty: Penalty, right: MatRef<'_, f64>) -> Result<Mat<f64>, Error> {
    for i in 0..gram.nrows() {
        gram[(i, i)] += penalty.0;
    }
    Ok(gram.llt(Side::Lower).map_err(|_| Error::IllConditioned)?.solve(right))
}
