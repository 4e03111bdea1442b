//! The covariance of two rows.
//!
//! With u a row's coordinates and φ its waves, both times their input's relevance:
//!
//! ```text
//! k = 10 + a·u·u′ + c·φ·φ′ + b·Matérn52(g·‖u − u′‖) + h·exp(−√5·g·‖u − u′‖),   and noise of variance s
//! ```

use crate::matern::matern;
use crate::priors::{CURVES, INVERSE_LENGTH, LINEAR, NOISE, RELEVANCES, ROUGH, SMOOTH};
use crate::view::{Embedded, View, scaled};
use crate::waves::WAVES;
use faer::linalg::matmul::matmul;
use faer::{Accum, Col, Mat, Par};
use fewlabel_linalg::kernel::vectorised;
use fewlabel_linalg::product;

const CONSTANT: f64 = 10.0;

/// A kernel with its hyperparameters set.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pub(crate) constant: f64,
    pub(crate) linear: f64,
    pub(crate) smooth: f64,
    pub(crate) rough: f64,
    pub(crate) inverse_squared_length: f64,
    pub(crate) noise: f64,
    coordinate_weights: Vec<f64>,
    wave_weights: Vec<f64>,
}

/// The variances a, b, h and c of a kernel's parts, and g.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub(crate) linear: f64,
    pub(crate) smooth: f64,
    pub(crate) rough: f64,
    pub(crate) waves: f64,
    pub(crate) inverse_length: f64,
}

/// Rows as one kernel sees them: u, √c·φ and ‖u‖².
#[derive(Clone, Debug)]
pub(crate) struct Weighted {
    pub(crate) coordinates: Mat<f64>,
    pub(crate) waves: Mat<f64>,
    pub(crate) squared_norms: Vec<f64>,
}

impl Kernel {
    pub(crate) fn new(view: &View, parameters: &[f64]) -> Self {
        let relevances = &parameters[RELEVANCES..];
        let coordinate_weights: Vec<f64> =
            view.inputs.iter().map(|&input| relevances[input]).collect();
        let curves = parameters[CURVES].sqrt();
        Self {
            constant: CONSTANT,
            linear: parameters[LINEAR],
            smooth: parameters[SMOOTH],
            rough: parameters[ROUGH],
            inverse_squared_length: parameters[INVERSE_LENGTH].powi(2),
            noise: parameters[NOISE],
            wave_weights: view
                .curved
                .iter()
                .flat_map(|&j| [curves * coordinate_weights[j]; WAVES])
                .collect(),
            coordinate_weights,
        }
    }

    /// A kernel in which every input counts the same. Each of its `waves` features has the same weight.
    pub(crate) fn isotropic(shape: Shape, noise: f64, waves: usize) -> Self {
        Self {
            constant: CONSTANT,
            linear: shape.linear,
            smooth: shape.smooth,
            rough: shape.rough,
            inverse_squared_length: shape.inverse_length.powi(2),
            noise,
            coordinate_weights: Vec::new(),
            wave_weights: vec![shape.waves.sqrt(); waves],
        }
    }

    pub(crate) fn has_relevances(&self) -> bool {
        !self.coordinate_weights.is_empty()
    }

    pub(crate) fn weigh(&self, rows: Embedded) -> Weighted {
        let coordinates = scaled(rows.coordinates, &self.coordinate_weights);
        let waves = scaled(rows.waves, &self.wave_weights);
        Weighted { squared_norms: squared_row_norms(&coordinates), coordinates, waves }
    }

    /// For each of `rows`, its covariances with the `labelled` rows times their `weights`, summed.
    /// The relevances go on the few labelled rows, so that the many others need no copy.
    pub(crate) fn weighted_sums(
        &self,
        rows: &Embedded,
        labelled: &Weighted,
        weights: &Col<f64>,
    ) -> Vec<f64> {
        // The waves enter linearly, so they need no covariances of their own.
        let mut slopes = labelled.waves.transpose() * weights;
        slopes.iter_mut().zip(&self.wave_weights).for_each(|(slope, weight)| *slope *= weight);
        let mut sums = Vec::from_iter((&rows.waves * slopes).iter().copied());
        let others = scaled(labelled.coordinates.clone(), &self.coordinate_weights);
        let dots = product(rows.coordinates.as_ref(), others.transpose());
        let norms = weighted_squared_row_norms(&rows.coordinates, &self.coordinate_weights);
        vectorised(
            #[inline(always)]
            || {
                for (j, &other) in labelled.squared_norms.iter().enumerate() {
                    let weight = weights[j];
                    let pairs = dots.col_as_slice(j).iter().zip(&norms);
                    for (sum, (&dot, norm)) in sums.iter_mut().zip(pairs) {
                        *sum = self.without_waves(dot, norm + other).mul_add(weight, *sum);
                    }
                }
            },
        );
        sums
    }

    /// The covariance of each row of `a` with each of the rows `columns` of `b`, without noise.
    pub(crate) fn between(
        &self,
        a: &Weighted,
        b: &Weighted,
        columns: std::ops::Range<usize>,
    ) -> Mat<f64> {
        let others = b.coordinates.subrows(columns.start, columns.len());
        let waves = b.waves.subrows(columns.start, columns.len());
        let mut covariance = product(a.coordinates.as_ref(), others.transpose());
        vectorised(
            #[inline(always)]
            || {
                for (j, &other) in b.squared_norms[columns.clone()].iter().enumerate() {
                    let dots = covariance.col_as_slice_mut(j);
                    for (dot, norm) in dots.iter_mut().zip(&a.squared_norms) {
                        *dot = self.without_waves(*dot, norm + other);
                    }
                }
            },
        );
        matmul(&mut covariance, Accum::Add, &a.waves, waves.transpose(), 1.0, Par::Seq);
        covariance
    }

    /// The covariance of two rows, from u·u′ and ‖u‖² + ‖u′‖².
    #[inline(always)]
    fn without_waves(&self, dot: f64, squared_norms: f64) -> f64 {
        let correlation = matern(self.inverse_squared_length * dot.mul_add(-2.0, squared_norms));
        let line = self.linear.mul_add(dot, self.constant);
        self.smooth.mul_add(correlation.smooth, self.rough.mul_add(correlation.rough, line))
    }

    /// The covariance of measurements of `rows`, with noise.
    pub(crate) fn among(&self, rows: &Weighted) -> Mat<f64> {
        let mut covariance = self.between(rows, rows, 0..rows.squared_norms.len());
        (0..covariance.nrows()).for_each(|i| covariance[(i, i)] += self.noise);
        covariance
    }

    /// Each row's prior variance, without noise.
    pub(crate) fn variances(&self, rows: &Weighted) -> Vec<f64> {
        let norms = squared_row_norms(&rows.waves).into_iter().zip(&rows.squared_norms);
        norms
            .map(|(waves, norm)| {
                self.constant + self.linear * norm + self.smooth + self.rough + waves
            })
            .collect()
    }
}

pub(crate) fn squared_row_norms(x: &Mat<f64>) -> Vec<f64> {
    weighted_squared_row_norms(x, &[])
}

/// Those of `x` once it is [`scaled`].
fn weighted_squared_row_norms(x: &Mat<f64>, weights: &[f64]) -> Vec<f64> {
    let mut norms = vec![0.0; x.nrows()];
    vectorised(
        #[inline(always)]
        || {
            for j in 0..x.ncols() {
                let weight = weights.get(j).copied().unwrap_or(1.0);
                for (norm, value) in norms.iter_mut().zip(x.col_as_slice(j)) {
                    *norm += (weight * value).powi(2);
                }
            }
        },
    );
    norms
}
