//! What further labels would be worth.

use crate::kernel::{Kernel, Weighted};
use crate::{Error, Gp};
use faer::linalg::matmul::matmul;
use faer::{Accum, Col, Mat, MatRef, Par};

/// The joint uncertainty of some rows under the model's best member, as rows are committed to
/// being measured. That needs no label: a measurement removes the same variance whatever it gives.
#[derive(Clone, Debug)]
pub struct Design {
    kernel: Kernel,
    rows: Weighted,
    /// V·Vᵀ is the covariance that labels and committed rows explain. Each adds a column.
    explained: Mat<f64>,
    /// What is left of the covariance of each row with each reference row.
    covariance: Mat<f64>,
    variances: Vec<f64>,
    /// How far each row's prediction moves with the warped target.
    slopes: Vec<f64>,
    /// How many rows of the pool each reference row stands for.
    share: f64,
}

impl Design {
    /// Takes the rows `x`, of which the first `reference` stand for a pool of `pool` open rows.
    pub fn new(gp: &Gp, x: MatRef<'_, f64>, reference: usize, pool: usize) -> Result<Self, Error> {
        let (member, reference) = (&gp.members[0], reference.min(x.nrows()));
        let (posterior, kernel) = (&member.at_mode, member.at_mode.kernel.clone());
        let rows = kernel.weigh(&member.view.embed(gp.space.standardise(x)?.as_ref()));
        let with_labels = posterior.covariances(&rows);
        let slopes: Vec<f64> = (&with_labels * &posterior.weights)
            .iter()
            .map(|&mean| member.warp.slope(mean))
            .collect();
        let (explained, variances) = posterior.explain(&rows, &with_labels);
        let mut covariance = kernel.between(&rows, &rows, 0..reference);
        matmul(
            &mut covariance,
            Accum::Add,
            &explained,
            explained.subrows(0, reference).transpose(),
            -1.0,
            Par::Seq,
        );
        let share = pool as f64 / reference.max(1) as f64;
        Ok(Self { kernel, rows, explained, covariance, variances, slopes, share })
    }

    /// Each row's expected squared error, in arbitrary units that all methods here share.
    pub fn errors(&self) -> Vec<f64> {
        self.variances
            .iter()
            .zip(&self.slopes)
            .map(|(variance, slope)| (variance + self.kernel.noise) * slope * slope)
            .collect()
    }

    /// For each row, how much of the pool's summed squared error its label would remove: the
    /// row's own, and Σ cov(r, row)² / (var(row) + noise) over the other rows r.
    pub fn gains(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.variances.len()];
        for r in 0..self.covariance.ncols() {
            let (weight, own) = (self.slopes[r].powi(2), sums[r]);
            sums.iter_mut()
                .zip(self.covariance.col_as_slice(r))
                .for_each(|(sum, value)| *sum += weight * value * value);
            sums[r] = own;
        }

        let parts = sums.into_iter().zip(&self.variances).zip(self.errors());
        parts
            .map(|((sum, variance), own)| self.share * sum / (variance + self.kernel.noise) + own)
            .collect()
    }

    /// Counts `row` as measured.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn commit(&mut self, row: usize) {
        let prior = self.kernel.between(&self.rows, &self.rows, row..row + 1);
        let left = prior.col(0) - &self.explained * self.explained.row(row).transpose();
        let deviation = (self.variances[row] + self.kernel.noise).sqrt();
        let update = Col::from_fn(left.nrows(), |i| left[i] / deviation);
        let reference = update.subrows(0, self.covariance.ncols());
        matmul(
            &mut self.covariance,
            Accum::Add,
            update.as_mat(),
            reference.transpose().as_mat(),
            -1.0,
            Par::Seq,
        );
        for (variance, part) in self.variances.iter_mut().zip(update.iter()) {
            *variance = (*variance - part * part).max(0.0);
        }
        self.explained.push_col(update.as_ref());
    }
}
