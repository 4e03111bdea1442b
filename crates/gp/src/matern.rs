//! The Matérn 5/2 correlation, written so that a loop over it vectorises.

/// The correlation at a squared distance, and its derivative by that squared distance.
#[inline(always)]
pub(crate) fn matern(squared_distance: f64) -> (f64, f64) {
    // Rounding can leave the squared distance of two equal rows just below zero.
    let squared = if squared_distance > 0.0 { 5.0 * squared_distance } else { 0.0 };
    let root = squared.sqrt();
    let decay = exp_of_minus(root);
    ((1.0 + root + squared * (1.0 / 3.0)) * decay, (-5.0 / 6.0) * (1.0 + root) * decay)
}

/// e⁻ˣ for x ≥ 0. The standard library's is a call, which no compiler vectorises.
#[inline(always)]
fn exp_of_minus(x: f64) -> f64 {
    /// Adding this rounds to an integer, and leaves it in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    /// 1/k!, from k = 12 down.
    const TAYLOR: [f64; 13] = {
        let (mut terms, mut k) = ([1.0; 13], 1);
        while k <= 12 {
            terms[12 - k] = terms[13 - k] / k as f64;
            k += 1;
        }
        terms
    };
    // Stopping at e⁻²⁰⁰ keeps products of results clear of the slow subnormal numbers.
    let power = if x < 200.0 { -x } else { -200.0 };
    let rounded = power * std::f64::consts::LOG2_E + ROUNDER;
    let rest = power - (rounded - ROUNDER) * std::f64::consts::LN_2;
    let two_to_the_rounded = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    TAYLOR.iter().fold(0.0, |sum, term| sum * rest + term) * two_to_the_rounded
}

#[test]
fn the_exponential_is_the_standard_one() {
    for x in (0..20_000).map(|step| f64::from(step) * 0.00997) {
        assert!((exp_of_minus(x) / (-x).exp() - 1.0).abs() < 1e-13, "{x}");
    }
}
