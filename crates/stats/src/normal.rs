//! The standard normal distribution, with tails that do not underflow.

use statrs::function::erf::erfc;
use std::f64::consts::{SQRT_2, TAU};

/// Φ(z), the chance of a value below `z`.
pub fn normal_cdf(z: f64) -> f64 {
    erfc(-z / SQRT_2) / 2.0
}

/// ln φ(z).
pub fn normal_log_density(z: f64) -> f64 {
    -(z * z + TAU.ln()) / 2.0
}

/// ln Φ(z). The far tail is the series of Abramowitz and Stegun, 26.2.12.
pub fn normal_log_cdf(z: f64) -> f64 {
    if z > -30.0 {
        return normal_cdf(z).ln();
    }
    let inverse_square = z.powi(-2);
    normal_log_density(z) - (-z).ln() + (inverse_square * (3.0 * inverse_square - 1.0)).ln_1p()
}

#[test]
fn the_tail_is_that_of_scipy() {
    for (z, expected) in
        [(1.0, -0.17275377902344988), (-10.0, -53.23128515051248), (-40.0, -804.6084420137539)]
    {
        assert!((normal_log_cdf(z) - expected).abs() < 1e-7, "{z}");
    }
}
