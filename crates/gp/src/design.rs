//! What further labels would be worth.

use crate::kernel::{Kernel, Weighted};
use crate::posterior::{Moments, Posterior};
use crate::{Bounds, Error, Gp};
use faer::linalg::matmul::matmul;
use faer::{Accum, Col, Mat, MatRef, Par};
use fewlabel_stats::normal_cdf;

/// The variance is largest just where runs begin to fail, and the chances there are rough. So a gain
/// counts by its chance to this further power.
const CAUTION: f64 = 1.5;
/// The share of a row's expected error that follows the errors on the labels near it.
const LOCAL_SHARE: f64 = 0.5;
const FEWEST_FOR_LOCAL_ERRORS: usize = 8;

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
    /// Each row's chance of giving a value. Its error counts, and its label teaches, only that often.
    chances: Vec<f64>,
    /// These steer the gains. They are too rough to enter the errors.
    misfits: Vec<f64>,
    /// A further factor on each row's gain.
    priorities: Vec<f64>,
    /// How many rows of the pool each reference row stands for.
    share: f64,
}

impl Design {
    /// Takes the rows `x`, of which the first `reference` stand for a pool of `pool` open rows.
    pub fn new(gp: &Gp, x: MatRef<'_, f64>, reference: usize, pool: usize) -> Result<Self, Error> {
        gp.space.check(x)?;
        let member = &gp.members[0];
        let posterior = &member.posteriors[0];
        let kernel = &posterior.kernel;
        let rows = kernel.weigh(member.view.embed(x));
        let with_labels = posterior.covariances(&rows);
        let design = Self::even(posterior, rows, &with_labels, reference, pool);
        let instrument = Bounds::of_instrument(&gp.used.readings);
        let [low, high] = [instrument.low(), instrument.high()]
            .map(|end| if end.is_finite() { member.warp.apply(end) } else { end });
        let mut slopes = Vec::new();
        let mut chances = Vec::new();
        for (&mean, variance) in (&with_labels * &posterior.weights).iter().zip(&design.variances) {
            let variance = ((variance + kernel.noise) * posterior.scale()).max(1e-12);
            slopes.push(member.warp.slope(Moments { mean: mean.clamp(low, high), variance }));
            chances.push(if instrument == Bounds::NONE {
                1.0
            } else {
                normal_cdf((high - mean) / variance.sqrt())
                    - normal_cdf((low - mean) / variance.sqrt())
            });
        }
        let misfits = local_misfits(posterior, &design.rows);
        Ok(Self { slopes, chances, misfits, ..design })
    }

    /// For a model of classes, where a row counts by how much its class is in doubt.
    pub(crate) fn of_doubts(
        posterior: &Posterior,
        rows: Weighted,
        doubts: Vec<f64>,
        reference: usize,
        pool: usize,
    ) -> Self {
        let with_labels = posterior.covariances(&rows);
        Self {
            slopes: doubts.iter().map(|doubt| doubt.sqrt()).collect(),
            priorities: doubts,
            ..Self::even(posterior, rows, &with_labels, reference, pool)
        }
    }

    /// A design in which every row counts the same.
    fn even(
        posterior: &Posterior,
        rows: Weighted,
        with_labels: &Mat<f64>,
        reference: usize,
        pool: usize,
    ) -> Self {
        let kernel = posterior.kernel.clone();
        let (explained, variances) = posterior.explain(&rows, with_labels);
        let reference = reference.min(variances.len());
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
        let [slopes, chances, misfits, priorities] = [(); 4].map(|()| vec![1.0; variances.len()]);
        Self {
            kernel,
            rows,
            explained,
            covariance,
            variances,
            slopes,
            chances,
            misfits,
            priorities,
            share,
        }
    }

    /// Takes each row's chance that a run gives any result.
    pub fn weigh(&mut self, chances: &[f64]) {
        self.chances.iter_mut().zip(chances).for_each(|(own, chance)| *own *= chance);
    }

    /// Each row's expected squared error, in arbitrary units that all methods here share.
    pub fn errors(&self) -> Vec<f64> {
        self.variances
            .iter()
            .zip(&self.slopes)
            .zip(&self.chances)
            .map(|((variance, slope), chance)| {
                (variance + self.kernel.noise) * slope * slope * chance
            })
            .collect()
    }

    /// For each row, how much of the pool's summed squared error its label would remove: the
    /// row's own, and Σ cov(r, row)² / (var(row) + noise) over the other rows r.
    pub fn gains(&self) -> Vec<f64> {
        let mut sums = vec![0.0; self.variances.len()];
        for r in 0..self.covariance.ncols() {
            let weight = self.slopes[r].powi(2) * self.chances[r] * self.misfits[r];
            let own = sums[r];
            sums.iter_mut()
                .zip(self.covariance.col_as_slice(r))
                .for_each(|(sum, value)| *sum += weight * value * value);
            sums[r] = own;
        }

        let parts = sums
            .into_iter()
            .zip(&self.variances)
            .zip(self.errors().into_iter().zip(&self.misfits).map(|(error, misfit)| error * misfit))
            .zip(&self.chances);
        parts
            .map(|(((sum, variance), own), chance)| {
                (chance * self.share * sum / (variance + self.kernel.noise) + own)
                    * chance.powf(CAUTION)
            })
            .zip(&self.priorities)
            .map(|(gain, priority)| gain * priority)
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
        // Without room to spare, every new column would copy all the others.
        self.explained.reserve(update.nrows(), (self.explained.ncols() + 1).next_multiple_of(32));
        self.explained.push_col(update.as_ref());
    }
}

/// For each row, how much larger than the kernel expects the squared errors are around it. A kernel
/// is the same everywhere, where a real response is flat in some places and steep in others.
pub(crate) fn local_misfits(posterior: &Posterior, rows: &Weighted) -> Vec<f64> {
    let labels = &posterior.labels;
    let count = rows.squared_norms.len();
    let misfit = |(i, left_out): (usize, Moments)| {
        let variance = left_out.variance + labels.extra_noise[i] * posterior.scale();
        ((left_out.mean - labels.values[i]).powi(2) / variance.max(1e-12)).min(9.0)
    };
    let misfits = Vec::from_iter(posterior.leave_one_out().into_iter().enumerate().map(misfit));
    let mean = misfits.iter().sum::<f64>() / misfits.len() as f64;
    if misfits.len() < FEWEST_FOR_LOCAL_ERRORS || mean == 0.0 {
        return vec![1.0; count];
    }
    let dots =
        fewlabel_linalg::product(posterior.rows.coordinates.as_ref(), rows.coordinates.transpose());
    // Shepard's interpolation, with weights of the inverse fourth power of the distance.
    let around = |row: usize| {
        let distances = dots
            .col_as_slice(row)
            .iter()
            .zip(&posterior.rows.squared_norms)
            .map(|(dot, norm)| rows.squared_norms[row] + norm - 2.0 * dot);
        let weights = distances.map(|squared| squared.max(1e-6).powi(-2));
        let (sum, total) =
            weights.zip(&misfits).fold((0.0, 0.0), |(sum, total), (weight, misfit)| {
                (sum + weight * misfit, total + weight)
            });
        1.0 - LOCAL_SHARE + LOCAL_SHARE * sum / total / mean
    };
    (0..count).map(around).collect()
}
