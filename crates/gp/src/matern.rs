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

/// Call it under `vectorised`, where a fused multiply-add is one instruction.
#[inline(always)]
pub(crate) fn matern(squared_distance: f64) -> Matern {
    // Rounding leaves the squared distance of two equal rows near zero, on either side.
    let are_apart = squared_distance > 1e-10;
    let squared = if are_apart { 5.0 * squared_distance } else { 0.0 };
    let root = squared.sqrt();
    let decay = exp_of_minus(root);
    Matern {
        smooth: squared.mul_add(1.0 / 3.0, 1.0 + root) * decay,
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
    const TAYLOR: [f64; 12] = inverse_factorials();
    // Stopping at e⁻²⁰⁰ keeps products of results clear of the slow subnormal numbers.
    let power = if x < 200.0 { -x } else { -200.0 };
    let rounded = power.mul_add(std::f64::consts::LOG2_E, ROUNDER);
    let rest = (rounded - ROUNDER).mul_add(-std::f64::consts::LN_2, power);
    let two_to_the_rounded = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    // Estrin's scheme. In Horner's, each step would wait for the one before.
    let square = rest * rest;
    let fourth = square * square;
    let two_terms = |k: usize| rest.mul_add(TAYLOR[k + 1], TAYLOR[k]);
    let four_terms = |k: usize| square.mul_add(two_terms(k + 2), two_terms(k));
    fourth.mul_add(fourth.mul_add(four_terms(8), four_terms(4)), four_terms(0)) * two_to_the_rounded
}

/// 1/k!, from k = 0 on.
pub(crate) const fn inverse_factorials<const COUNT: usize>() -> [f64; COUNT] {
    let (mut terms, mut k) = ([1.0; COUNT], 1);
    while k < COUNT {
        terms[k] = terms[k - 1] / k as f64;
        k += 1;
    }
    terms
}

#[test]
fn the_exponential_is_the_standard_one() {
    for x in (0..20_000).map(|step| f64::from(step) * 0.00997) {
        assert!((exp_of_minus(x) / (-x).exp() - 1.0).abs() < 1e-13, "{x}");
    }
}
