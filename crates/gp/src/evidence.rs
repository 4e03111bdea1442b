//! How the loss of a posterior changes with the hyperparameters.
//!
//! With Kᵢ the derivative of the labels' covariance by hyperparameter i, α = K⁻¹y and q = yᵀα, the
//! gradient is ½ tr(K⁻¹Kᵢ) − (n / 2q) αᵀKᵢα. The curvature is the "average information" (Gilmour,
//! Thompson and Cullis, 1995), which needs only the vectors Kᵢα. No Kᵢ is ever formed.

use crate::matern::matern;
use crate::posterior::Posterior;
use crate::priors::{CURVES, INVERSE_LENGTH, LINEAR, NOISE, RELEVANCES, ROUGH, SMOOTH};
use crate::view::View;
use crate::waves::WAVES;
use faer::{Col, ColRef, Mat};
use fewlabel_linalg::kernel::vectorised;
use fewlabel_linalg::product;

pub(crate) struct Slopes {
    pub(crate) gradient: Col<f64>,
    /// J, for which JᵀJ approximates the Hessian: a row for each label.
    pub(crate) jacobian: Mat<f64>,
}

/// Kᵢα and tr(K⁻¹Kᵢ) for each hyperparameter, summed from their parts.
struct Terms {
    derivative_times_weights: Mat<f64>,
    traces: Col<f64>,
}

impl Terms {
    fn add(
        &mut self,
        parameter: usize,
        factor: f64,
        derivative_times_weights: ColRef<'_, f64>,
        trace: f64,
    ) {
        let sums = self.derivative_times_weights.col_as_slice_mut(parameter).iter_mut();
        sums.zip(derivative_times_weights.iter()).for_each(|(sum, value)| *sum += factor * value);
        self.traces[parameter] += factor * trace;
    }
}

pub(crate) fn slopes(view: &View, posterior: &Posterior) -> Slopes {
    let count = posterior.weights.nrows();
    let parameters = RELEVANCES + view.relevances();
    let mut terms = Terms {
        derivative_times_weights: Mat::zeros(count, parameters),
        traces: Col::zeros(parameters),
    };
    let Posterior { kernel, rows, whitener, weights, quadratic_form, labels } = posterior;
    let precision = product(whitener.transpose(), whitener.as_ref());
    terms.add(NOISE, kernel.noise, weights.as_ref(), precision.diagonal().column_vector().sum());

    let mut add_features =
        |features: &Mat<f64>, parameter, variance, input: &dyn Fn(usize) -> Option<usize>| {
            let whitened = product(whitener.as_ref(), features.as_ref());
            for (j, feature) in features.col_iter().enumerate() {
                let (along, trace) =
                    (feature.transpose() * weights, whitened.col(j).squared_norm_l2());
                for (parameter, power) in [(parameter, 1.0)]
                    .into_iter()
                    .chain(input(j).map(|input| (RELEVANCES + input, 2.0)))
                {
                    terms.add(parameter, power * variance * along, feature, 0.0);
                    terms.traces[parameter] += power * variance * trace;
                }
            }
        };
    add_features(&rows.coordinates, LINEAR, kernel.linear, &|j| view.inputs.get(j).copied());
    add_features(&rows.waves, CURVES, 1.0, &|j| Some(view.inputs[view.curved[j / WAVES]]));
    if kernel.smooth > 0.0 {
        add_smooth_part(&mut terms, view, posterior, &precision);
    }

    let sharpness = labels.count / (2.0 * quadratic_form);
    let along = terms.derivative_times_weights.transpose() * weights;
    // Profiling out the scale projects out the direction of the whitened labels.
    let labels = whitener * ColRef::from_slice(&labels.values);
    let whitened = product(whitener.as_ref(), terms.derivative_times_weights.as_ref());
    Slopes {
        gradient: Col::from_fn(parameters, |i| terms.traces[i] / 2.0 - sharpness * along[i]),
        jacobian: Mat::from_fn(count, parameters, |i, j| {
            sharpness.sqrt() * (whitened[(i, j)] - labels[i] * along[j] / quadratic_form)
        }),
    }
}

/// For coordinate u, Kᵢ is G ∘ (u − u′)², with G the kernel's slope. Expanding the square turns
/// both sums into matrix products.
fn add_smooth_part(terms: &mut Terms, view: &View, posterior: &Posterior, precision: &Mat<f64>) {
    let Posterior { kernel, rows, weights, .. } = posterior;
    let (u, count) = (rows.coordinates.as_ref(), weights.nrows());
    let mut correlation = product(u, u.transpose());
    let mut rough = Mat::<f64>::zeros(count, count);
    let mut slope = Mat::zeros(count, count);
    let mut weighted_slope = precision.clone();
    let inverse_squared_length = kernel.inverse_squared_length;
    vectorised(
        #[inline(always)]
        || {
            for (j, other) in rows.squared_norms.iter().enumerate() {
                let outputs =
                    slope.col_as_slice_mut(j).iter_mut().zip(weighted_slope.col_as_slice_mut(j));
                let inputs = correlation.col_as_slice_mut(j).iter_mut().zip(&rows.squared_norms);
                for (((value, norm), rough), (slope, weighted)) in
                    inputs.zip(rough.col_as_slice_mut(j)).zip(outputs)
                {
                    let matern = matern(inverse_squared_length * (norm + other - 2.0 * *value));
                    *value = matern.smooth;
                    *rough = matern.rough;
                    *slope =
                        kernel.smooth * matern.smooth_slope + kernel.rough * matern.rough_slope;
                    *weighted *= *slope;
                }
            }
        },
    );
    for (parameter, variance, correlation) in
        [(SMOOTH, kernel.smooth, &correlation), (ROUGH, kernel.rough, &rough)]
    {
        let trace = (0..count).map(|j| correlation.col(j).transpose() * precision.col(j)).sum();
        terms.add(parameter, variance, (correlation * weights).as_ref(), trace);
    }

    let moment = |power| {
        product(
            slope.as_ref(),
            Mat::from_fn(count, u.ncols(), |i, j| weights[i] * u[(i, j)].powi(power)).as_ref(),
        )
    };
    let (zeroth, first, second) = (&slope * weights, moment(1), moment(2));
    let (totals, mixed) =
        (&weighted_slope * Col::<f64>::ones(count), product(weighted_slope.as_ref(), u));
    let factor = 2.0 * inverse_squared_length;
    for (j, u) in u.col_iter().enumerate() {
        let derivative_times_weights = Col::from_fn(count, |i| {
            u[i] * (u[i] * zeroth[i] - 2.0 * first[(i, j)]) + second[(i, j)]
        });
        let trace = (0..count).map(|i| 2.0 * u[i] * (u[i] * totals[i] - mixed[(i, j)])).sum();
        for parameter in
            [INVERSE_LENGTH].into_iter().chain(view.inputs.get(j).map(|input| RELEVANCES + input))
        {
            terms.add(parameter, factor, derivative_times_weights.as_ref(), trace);
        }
    }
}
