//! The Matérn correlations, written so that a loop over them vectorises.

/// Two correlations at one squared distance, and their derivatives by that squared distance.
#[derive(Clone, Copy)]
pub(crate) struct Matern {
    /// Of order 5/2.
    pub(crate) smooth: f64,
    pub(crate) smooth_slope: f64,
    /// Of order 1/2, whose functions have kinks and cliffs.
    pub(crate) rough: f64,
    pub(crate) rough_slope: f64,
}

#[inline(always)]
pub(crate) fn matern(squared_distance: f64) -> Matern {
    // Rounding leaves the squared distance of two equal rows near zero, on either side.
    let are_apart = squared_distance > 1e-10;
    let squared = if are_apart { 5.0 * squared_distance } else { 0.0 };
    let root = squared.sqrt();
    let decay = exp_of_minus(root);
    Matern {
        smooth: (1.0 + root + squared * (1.0 / 3.0)) * decay,
        smooth_slope: (-5.0 / 6.0) * (1.0 + root) * decay,
        rough: decay,
        rough_slope: if are_apart { -2.5 * decay / root } else { 0.0 },
    }
}

/// e⁻ˣ for x ≥ 0. The standard library's is a call, which no compiler vectorises.
#[inline(always)]
fn exp_of_minus(x: f64) -> f64 {
    /// Adding this rounds to an integer, and leaves it in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    /// 1/k!.
    const TAYLOR: [f64; 12] = {
        let (mut terms, mut k) = ([1.0; 12], 1);
        while k < 12 {
            terms[k] = terms[k - 1] / k as f64;
            k += 1;
        }
        terms
    };
    // Stopping at e⁻²⁰⁰ keeps products of results clear of the slow subnormal numbers.
    let power = if x < 200.0 { -x } else { -200.0 };
    let rounded = power * std::f64::consts::LOG2_E + ROUNDER;
    let rest = power - (rounded - ROUNDER) * std::f64::consts::LN_2;
    let two_to_the_rounded = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    // Estrin's scheme. In Horner's, each step would wait for the one before.
    let (square, fourth) = (rest * rest, rest * rest * (rest * rest));
    let two_terms = |k: usize| TAYLOR[k] + TAYLOR[k + 1] * rest;
    let four_terms = |k: usize| two_terms(k) + two_terms(k + 2) * square;
    (four_terms(0) + fourth * (four_terms(4) + fourth * four_terms(8))) * two_to_the_rounded
}

#[test]
fn the_exponential_is_the_standard_one() {
    for x in (0..20_000).map(|step| f64::from(step) * 0.00997) {
        assert!((exp_of_minus(x) / (-x).exp() - 1.0).abs() < 1e-13, "{x}");
    }
}
