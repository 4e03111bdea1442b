//! A kernel conditioned on labels.

use crate::Error;
use crate::kernel::{Kernel, Weighted, squared_row_norms};
use crate::labels::Labels;
use crate::view::Embedded;
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Col, ColRef, Mat, Par, Side};
use fewlabel_linalg::{Interrupt, product};

/// The mean and the variance of a measurement, in standardised units of the warped target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    pub(crate) mean: f64,
    pub(crate) variance: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Posterior {
    pub(crate) kernel: Kernel,
    pub(crate) rows: Weighted,
    /// L⁻¹, where L·Lᵀ is the labels' covariance K.
    pub(crate) whitener: Mat<f64>,
    /// K⁻¹y.
    pub(crate) weights: Col<f64>,
    /// yᵀK⁻¹y, from which the overall scale follows.
    pub(crate) quadratic_form: f64,
    pub(crate) labels: Labels,
}

impl Posterior {
    pub(crate) fn new(kernel: Kernel, rows: &Embedded, labels: &Labels) -> Result<Self, Error> {
        Interrupt::check()?;
        let rows = kernel.weigh(rows.clone());
        let y = &labels.values;
        let mut covariance = kernel.among(&rows);
        labels.extra_noise.iter().enumerate().for_each(|(i, noise)| covariance[(i, i)] += noise);
        let factors = covariance.llt(Side::Lower).map_err(|_| Error::IllConditioned)?;
        let mut whitener = Mat::zeros(y.len(), y.len());
        invert_lower_triangular(whitener.as_mut(), factors.L(), Par::Seq);
        let whitened = &whitener * ColRef::from_slice(y);
        Ok(Self {
            weights: whitener.transpose() * &whitened,
            quadratic_form: whitened.squared_norm_l2(),
            kernel,
            rows,
            whitener,
            labels: labels.clone(),
        })
    }

    /// The negative logarithm of the labels' density at the best overall scale, less a constant
    /// that depends on their number alone.
    pub(crate) fn loss(&self) -> f64 {
        let count = self.labels.count;
        let log_root_determinant: f64 =
            self.whitener.diagonal().column_vector().iter().map(|value| -value.ln()).sum();
        count / 2.0 * (self.quadratic_form / count).ln() + log_root_determinant
    }

    /// The factor that all variances of the kernel are to be multiplied by.
    pub(crate) fn scale(&self) -> f64 {
        self.quadratic_form / (self.labels.count - 1.0).max(1.0)
    }

    /// The covariance of each of `rows` with each label.
    pub(crate) fn covariances(&self, rows: &Weighted) -> Mat<f64> {
        self.kernel.between(rows, &self.rows, 0..self.weights.nrows())
    }

    /// A matrix V for which V·Vᵀ is the covariance that the labels explain, and the variance that
    /// is left of each row, without noise.
    pub(crate) fn explain(&self, rows: &Weighted, covariances: &Mat<f64>) -> (Mat<f64>, Vec<f64>) {
        let explained = product(covariances.as_ref(), self.whitener.transpose());
        let pairs = self.kernel.variances(rows).into_iter().zip(squared_row_norms(&explained));
        (explained, pairs.map(|(prior, explained)| (prior - explained).max(0.0)).collect())
    }

    pub(crate) fn predict(&self, rows: Embedded) -> Vec<Moments> {
        let rows = self.kernel.weigh(rows);
        let covariances = self.covariances(&rows);
        let means = &covariances * &self.weights;
        let (_, variances) = self.explain(&rows, &covariances);
        let moments = |(&mean, variance): (&f64, f64)| Moments {
            mean,
            variance: (variance + self.kernel.noise) * self.scale(),
        };
        means.iter().zip(variances).map(moments).collect()
    }

    /// What the other labels predict for each label, in closed form.
    pub(crate) fn leave_one_out(&self) -> Vec<Moments> {
        let moments = |(i, label): (usize, &f64)| {
            let precision = self.whitener.col(i).squared_norm_l2();
            let weight = self.weights[i];
            let quadratic_form_of_the_others =
                (self.quadratic_form - weight * weight / precision).max(0.0);
            Moments {
                mean: label - weight / precision,
                variance: quadratic_form_of_the_others / (self.labels.count - 2.0).max(1.0)
                    * (precision.recip() - self.labels.extra_noise[i]).max(self.kernel.noise),
            }
        };
        self.labels.values.iter().enumerate().map(moments).collect()
    }
}
