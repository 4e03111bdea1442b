//! Summaries of samples, predictions and learning curves.

use crate::{Error, check, check_paired};

/// The largest magnitude. Dividing by it keeps squares from overflowing.
fn unit(values: &[f64]) -> f64 {
    values.iter().fold(f64::MIN_POSITIVE, |unit, value| unit.max(value.abs()))
}

/// The arithmetic mean.
pub fn mean(values: &[f64]) -> Result<f64, Error> {
    check(values)?;
    Ok(values.iter().map(|value| value / values.len() as f64).sum())
}

/// The sample standard deviation, or 0 for a single value.
pub fn standard_deviation(values: &[f64]) -> Result<f64, Error> {
    let count = values.len() as f64;
    Ok(rmse(values, &vec![mean(values)?; values.len()])? * (count / (count - 1.0).max(1.0)).sqrt())
}

/// The quantile at `share`, interpolated linearly between neighbouring values.
pub fn quantile(values: &[f64], share: f64) -> Result<f64, Error> {
    check(values)?;
    if !(0.0..=1.0).contains(&share) {
        return Err(Error::Probability(share));
    }
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Ok(below * (1.0 - place.fract()) + above * place.fract())
}

/// The root mean squared error.
pub fn rmse(truth: &[f64], predicted: &[f64]) -> Result<f64, Error> {
    check_paired(truth, predicted)?;
    let unit = unit(truth).max(unit(predicted));
    let squares: f64 =
        truth.iter().zip(predicted).map(|(t, p)| (t / unit - p / unit).powi(2)).sum();
    Ok((squares / truth.len() as f64).sqrt() * unit)
}

/// Pearson's correlation coefficient (CC), or 0 when either side is constant up to rounding.
pub fn correlation(x: &[f64], y: &[f64]) -> Result<f64, Error> {
    check_paired(x, y)?;
    let (x_unit, y_unit) = (unit(x), unit(y));
    let (x_mean, y_mean) = (mean(x)? / x_unit, mean(y)? / y_unit);
    let (mut xx, mut yy, mut xy) = (0.0, 0.0, 0.0);
    for (x, y) in x.iter().zip(y) {
        let (x, y) = (x / x_unit - x_mean, y / y_unit - y_mean);
        (xx, yy, xy) = (xx + x * x, yy + y * y, xy + x * y);
    }
    let constant = xx.min(yy) < 1e-24 * x.len() as f64;
    Ok(if constant { 0.0 } else { (xy / (xx * yy).sqrt()).clamp(-1.0, 1.0) })
}

/// The area under a learning curve that has a point at every label count: its plain sum.
pub fn auc(curve: &[f64]) -> Result<f64, Error> {
    check(curve)?;
    Ok(curve.iter().sum())
}

/// The area under the straight lines through the points (`x`, `y`).
pub fn trapezoid(x: &[f64], y: &[f64]) -> Result<f64, Error> {
    check_paired(x, y)?;
    Ok(x.windows(2).zip(y.windows(2)).map(|(x, y)| (x[1] - x[0]) * (y[0] + y[1]) / 2.0).sum())
}

/// The first place at which the straight lines through the points (`x`, `y`) are at or below
/// `goal`: the labels that a learning curve needs to reach an error.
pub fn first_reaching(x: &[f64], y: &[f64], goal: f64) -> Result<Option<f64>, Error> {
    check_paired(x, y)?;
    Ok(y.iter().position(|&value| value <= goal).map(|i| match i {
        0 => x[0],
        _ => x[i] - (x[i] - x[i - 1]) * ((goal - y[i]) / (y[i - 1] - y[i])),
    }))
}
