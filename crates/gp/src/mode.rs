//! The most probable hyperparameters, and the normal approximation around them.
//!
//! All of this works on z, the hyperparameters in prior standard deviations from the prior mean, where the Hessian of the
//! objective is I + JᵀJ.

use crate::Error;
use crate::evidence::slopes;
use crate::kernel::Kernel;
use crate::labels::Labels;
use crate::posterior::Posterior;
use crate::priors::RELEVANCES;
use crate::view::{Embedded, View};
use faer::linalg::solvers::{Llt, Solve};
use faer::{Col, Mat, Scale, Side};
use fewlabel_linalg::product;
use fewlabel_seed::Seed;
use rand::RngExt;

const MOST_STEPS: usize = 30;
/// No hyperparameter goes farther from its prior mean.
const BOUND: f64 = 4.0;
/// The search stops when a step would gain fewer nats than this.
const LEAST_DECREMENT: f64 = 0.02;
/// The objective rises faster than its normal approximation, so draws stay closer to the mode.
const DRAW_SCALE: f64 = 0.6;

/// Labels and the view in which to explain them.
pub(crate) struct Problem<'a> {
    pub(crate) view: &'a View,
    pub(crate) rows: &'a Embedded,
    pub(crate) labels: &'a Labels,
}

pub(crate) struct Mode {
    pub(crate) z: Col<f64>,
    objective: f64,
    hessian: Hessian,
    pub(crate) posterior: Posterior,
}

impl Problem<'_> {
    pub(crate) fn prior_mean(&self) -> Col<f64> {
        Col::zeros(RELEVANCES + self.view.relevances())
    }

    pub(crate) fn kernel(&self, z: &Col<f64>) -> Kernel {
        let parameter = |(i, &z): (usize, &f64)| self.view.priors.of(i).at(z);
        Kernel::new(self.view, &Vec::from_iter(z.iter().enumerate().map(parameter)))
    }

    pub(crate) fn evaluate(&self, z: &Col<f64>) -> Result<(f64, Posterior), Error> {
        let posterior = Posterior::new(self.kernel(z), self.rows, self.labels)?;
        Ok((posterior.loss() + z.squared_norm_l2() / 2.0, posterior))
    }

    /// The first of `from` + `step`, + `step`/2, … whose objective is below `limit`.
    fn search(
        &self,
        from: &Col<f64>,
        step: &Col<f64>,
        limit: f64,
    ) -> Result<Option<(Col<f64>, f64, Posterior)>, Error> {
        for halvings in 0..6 {
            let z = Col::from_fn(from.nrows(), |i| {
                (from[i] + step[i] * 0.5f64.powi(halvings)).clamp(-BOUND, BOUND)
            });
            match self.evaluate(&z) {
                Ok((objective, posterior)) if objective < limit => {
                    return Ok(Some((z, objective, posterior)));
                }
                Ok(_) | Err(Error::IllConditioned) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    pub(crate) fn gradient_and_jacobian(
        &self,
        z: &Col<f64>,
        posterior: &Posterior,
    ) -> (Col<f64>, Mat<f64>) {
        let mut slopes = slopes(self.view, posterior);
        for (i, column) in slopes.jacobian.col_iter_mut().enumerate() {
            let deviation = self.view.priors.of(i).log_deviation;
            column.iter_mut().for_each(|value| *value *= deviation);
            slopes.gradient[i] = slopes.gradient[i] * deviation + z[i];
        }
        (slopes.gradient, slopes.jacobian)
    }

    /// Gauss-Newton steps from `z`, until one promises too little.
    pub(crate) fn mode(&self, mut z: Col<f64>) -> Result<Mode, Error> {
        let (mut objective, mut posterior) = self.evaluate(&z)?;
        let mut steps = 0;
        loop {
            let (gradient, jacobian) = self.gradient_and_jacobian(&z, &posterior);
            let hessian = Hessian::new(jacobian)?;
            let step = -hessian.solve(&gradient);
            let newton_decrement = -(gradient.transpose() * &step) / 2.0;
            let step = Scale((1.5 / step.norm_max()).min(1.0)) * &step;
            let goes_on = newton_decrement > LEAST_DECREMENT && steps < MOST_STEPS;
            match goes_on.then(|| self.search(&z, &step, objective)).transpose()?.flatten() {
                Some(better) => (z, objective, posterior) = better,
                None => return Ok(Mode { z, objective, hessian, posterior }),
            }
            steps += 1;
        }
    }

    /// Pairs of draws from the normal approximation, on opposite sides of the mode. Where the
    /// approximation is too kind to a draw, it is pulled back.
    pub(crate) fn draws(&self, mode: &Mode, pairs: usize) -> Result<Vec<Posterior>, Error> {
        let mut rng = Seed::new(0).rng();
        // Signs go by rank and not by position, so that the order of inputs and labels cannot matter.
        let mut signs = |keys: &[f64]| {
            let mut order = Vec::from_iter(0..keys.len());
            order.sort_by_key(|&i| (keys[i] * 1e6).round() as i64);
            let mut signs = Col::zeros(keys.len());
            order.into_iter().for_each(|i| signs[i] = if rng.random() { 1.0 } else { -1.0 });
            signs
        };
        let parameter_keys = Vec::from_iter(mode.z.iter().copied());
        let label_keys = Vec::from_iter(mode.posterior.weights.iter().copied());
        let jacobian = &mode.hessian.jacobian;
        let limit = mode.objective + jacobian.ncols() as f64 + 2.0;
        let mut draws = Vec::new();
        for _ in 0..pairs {
            // The right-hand side has covariance I + JᵀJ, so the solution has the inverse.
            let step = mode
                .hessian
                .solve(&(signs(&parameter_keys) + jacobian.transpose() * signs(&label_keys)));
            let step = Scale(DRAW_SCALE) * step;
            for step in [-&step, step] {
                draws.push(
                    self.search(&mode.z, &step, limit)?
                        .map_or_else(|| mode.posterior.clone(), |found| found.2),
                );
            }
        }
        Ok(draws)
    }
}

impl Mode {
    /// Laplace's approximation, up to a constant that depends on the number of labels alone.
    pub(crate) fn log_evidence(&self) -> f64 {
        let diagonal = self.hessian.factors.L().diagonal().column_vector();
        -self.objective - diagonal.iter().map(|value| value.ln()).sum::<f64>()
    }
}

/// I + JᵀJ. With more hyperparameters than labels, I + JJᵀ is factorised instead.
struct Hessian {
    jacobian: Mat<f64>,
    factors: Llt<f64>,
}

impl Hessian {
    fn new(jacobian: Mat<f64>) -> Result<Self, Error> {
        let tall = if jacobian.ncols() > jacobian.nrows() {
            jacobian.transpose()
        } else {
            jacobian.as_ref()
        };
        let gram =
            product(tall.transpose(), tall) + Mat::<f64>::identity(tall.ncols(), tall.ncols());
        Ok(Self { factors: gram.llt(Side::Lower).map_err(|_| Error::IllConditioned)?, jacobian })
    }

    fn solve(&self, right: &Col<f64>) -> Col<f64> {
        if self.jacobian.ncols() > self.jacobian.nrows() {
            right - self.jacobian.transpose() * self.factors.solve(&self.jacobian * right)
        } else {
            self.factors.solve(right)
        }
    }
}
