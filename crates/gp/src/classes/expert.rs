//! One kernel, conditioned on the one-hot labels of all classes with one factorisation.

use super::space::Lens;
use crate::Error;
use crate::kernel::{Kernel, Weighted};
use crate::labels::Labels;
use crate::posterior::Posterior;
use crate::view::Embedded;
use faer::{Mat, MatRef};
use fewlabel_linalg::product;

/// Over all classes. A label of 0 or 1 is never predicted exactly, however sure the kernel is.
const LEAST_VARIANCE: f64 = 0.1;

#[derive(Clone, Debug)]
pub(super) struct Expert {
    pub(super) lens: Lens,
    pub(super) posterior: Posterior,
    /// K⁻¹Y, with a column for each class.
    weights: Mat<f64>,
    /// The factor on all variances that suits the labels best.
    scale: f64,
}

/// A row for each label and a column for each class, with the rows summing to 0.
pub(super) fn one_hot(labels: &[usize], classes: usize) -> Mat<f64> {
    Mat::from_fn(labels.len(), classes, |i, class| {
        f64::from(labels[i] == class) - 1.0 / classes as f64
    })
}

impl Expert {
    pub(super) fn new(
        lens: Lens,
        kernel: Kernel,
        rows: &Embedded,
        y: &Mat<f64>,
    ) -> Result<Self, Error> {
        let posterior = Posterior::new(kernel, rows, &Labels::exact(vec![0.0; y.nrows()]))?;
        let whitened = product(posterior.whitener.as_ref(), y.as_ref());
        let freedom = (y.nrows() * y.ncols().saturating_sub(1)).max(1) as f64;
        Ok(Self {
            weights: product(posterior.whitener.transpose(), whitened.as_ref()),
            scale: (whitened.squared_norm_l2() / freedom).max(1e-12),
            lens,
            posterior,
        })
    }

    /// The log density of one class's column of labels, on average, up to a constant.
    pub(super) fn log_evidence(&self) -> f64 {
        let diagonal = self.posterior.whitener.diagonal().column_vector();
        diagonal.iter().map(|value| value.ln()).sum::<f64>()
            - diagonal.nrows() as f64 / 2.0 * self.scale.ln()
    }

    pub(super) fn rows(&self, x: MatRef<'_, f64>) -> Weighted {
        self.posterior.kernel.weigh(self.lens.embed(x))
    }

    /// A column for each of `rows`: each class's predicted label, in standard deviations of the prediction.
    pub(super) fn scores(&self, rows: &Weighted) -> Mat<f64> {
        let covariances = self.posterior.covariances(rows);
        let (_, variances) = self.posterior.explain(rows, &covariances);
        let means = product(self.weights.transpose(), covariances.transpose());
        self.standardised(
            means,
            variances.into_iter().map(|variance| variance + self.posterior.kernel.noise),
        )
    }

    /// The same for each of the labels `y`, from all the others. See Rasmussen and Williams, "Gaussian
    /// Processes for Machine Learning", 5.4.2.
    pub(super) fn left_out_scores(&self, y: &Mat<f64>) -> Mat<f64> {
        let variances = Vec::from_iter(
            self.posterior.whitener.col_iter().map(|column| column.squared_norm_l2().recip()),
        );
        let means = Mat::from_fn(y.ncols(), y.nrows(), |class, i| {
            y[(i, class)] - self.weights[(i, class)] * variances[i]
        });
        self.standardised(means, variances.into_iter())
    }

    fn standardised(&self, mut means: Mat<f64>, variances: impl Iterator<Item = f64>) -> Mat<f64> {
        let floor = LEAST_VARIANCE / means.nrows().max(1) as f64;
        for (column, variance) in means.col_iter_mut().zip(variances) {
            let deviation = (self.scale * variance + floor).sqrt();
            column.iter_mut().for_each(|mean| *mean /= deviation);
        }
        means
    }
}
