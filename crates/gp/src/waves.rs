//! The sines and cosines from which each input gets a curve of its own.

use crate::matern::inverse_factorials;
use faer::Mat;
use fewlabel_linalg::kernel::vectorised;

/// A sine and a cosine at each of three frequencies, an octave apart.
pub(crate) const WAVES: usize = 6;
const LOWEST_FREQUENCY: f64 = 0.7;
/// Of the amplitude, from one octave to the next.
const DECAY: f64 = 0.5;
/// Beyond this many deviations, the slowest wave would come round again.
const REACH: f64 = 4.0;

/// [`WAVES`] columns for each of the `curved` coordinates. Their squares sum to that of its scale.
pub(crate) fn waves(coordinates: &Mat<f64>, curved: &[usize], scales: &[f64]) -> Mat<f64> {
    let mut waves = Mat::zeros(coordinates.nrows(), WAVES * curved.len());
    let norm = (1.0 + DECAY.powi(2) + DECAY.powi(4)).sqrt();
    let mut sines = vec![0.0; coordinates.nrows()];
    let mut cosines = sines.clone();
    vectorised(
        #[inline(always)]
        || {
            for (position, &j) in curved.iter().enumerate() {
                let pairs = sines.iter_mut().zip(&mut cosines);
                for ((sine, cosine), value) in pairs.zip(coordinates.col_as_slice(j)) {
                    (*sine, *cosine) = sin_cos(LOWEST_FREQUENCY / 2.0 * value.clamp(-REACH, REACH));
                }
                let mut amplitude = scales[j] / norm;
                for wave in (WAVES * position..WAVES * (position + 1)).step_by(2) {
                    // Doubling the angle gives the next octave.
                    for (sine, cosine) in sines.iter_mut().zip(&mut cosines) {
                        (*sine, *cosine) = (2.0 * *sine * *cosine, 1.0 - 2.0 * *sine * *sine);
                    }
                    for (column, values) in [(wave, &sines), (wave + 1, &cosines)] {
                        for (out, value) in waves.col_as_slice_mut(column).iter_mut().zip(values) {
                            *out = amplitude * value;
                        }
                    }
                    amplitude *= DECAY;
                }
            }
        },
    );
    waves
}

/// Taylor's series, for angles up to 1.4. The standard library's is a call, which no compiler vectorises.
#[inline(always)]
fn sin_cos(angle: f64) -> (f64, f64) {
    const TAYLOR: [f64; 20] = inverse_factorials();
    let (mut sine, mut cosine, step) = (0.0_f64, 0.0_f64, -angle * angle);
    for &[even, odd] in TAYLOR.as_chunks().0.iter().rev() {
        (sine, cosine) = (sine.mul_add(step, odd), cosine.mul_add(step, even));
    }
    (angle * sine, cosine)
}

#[test]
fn the_waves_are_the_standard_sines_and_cosines() {
    let x = Mat::from_fn(1001, 2, |i, j| j as f64 * (i as f64 - 500.0) / 100.0);
    let found = waves(&x, &[1], &[0.0, 1.3125_f64.sqrt()]);
    for (i, value) in x.col(1).iter().enumerate() {
        for (octave, factor) in [1.0, 2.0, 4.0].into_iter().enumerate() {
            let (sine, cosine) = (0.7 * factor * value.clamp(-4.0, 4.0)).sin_cos();
            assert!((found[(i, 2 * octave)] - sine / factor).abs() < 1e-14, "{value}");
            assert!((found[(i, 2 * octave + 1)] - cosine / factor).abs() < 1e-14, "{value}");
        }
    }
}
