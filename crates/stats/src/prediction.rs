//! Predicted values and their intervals.

use crate::{Error, student_quantile};

/// The share of true values that an interval should hold. The default is 0.9.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level(f64);

impl Default for Level {
    fn default() -> Self {
        Self(0.9)
    }
}

impl TryFrom<f64> for Level {
    type Error = Error;

    fn try_from(share: f64) -> Result<Self, Error> {
        if share > 0.0 && share < 1.0 { Ok(Self(share)) } else { Err(Error::Level(share)) }
    }
}

impl std::str::FromStr for Level {
    type Err = &'static str;

    /// Takes `0.9` or `90%`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
        let share = number
            .trim()
            .parse::<f64>()
            .ok()
            .and_then(|number| Self::try_from(number / whole).ok());
        share.ok_or("give a share between 0 and 1, such as 0.9 or 90%")
    }
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}%", (self.0 * 1e8).round() / 1e6)
    }
}

impl Level {
    /// How many standard deviations the interval reaches to each side, when the deviation was
    /// estimated with `freedom` degrees of freedom. Infinite without any.
    pub fn reach(self, freedom: f64) -> f64 {
        student_quantile(0.5 + self.0 / 2.0, freedom).unwrap_or(f64::INFINITY)
    }
}

/// What a model expects a measurement to give, noise included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The expected value.
    pub value: f64,
    /// The expected root mean squared error of `value`.
    pub deviation: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Prediction {
    /// A prediction whose interval may be lopsided.
    pub fn new(value: f64, deviation: f64, low: f64, high: f64) -> Self {
        Self { value, deviation, low, high }
    }

    /// A guess of which nothing more is known: its interval is the whole line.
    pub fn guess(value: f64) -> Self {
        Self::new(value, f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY)
    }

    /// The same prediction for a target that is `unit` times as large. The value stays finite.
    #[must_use]
    pub fn times(self, unit: f64) -> Self {
        let value = (self.value * unit).clamp(f64::MIN, f64::MAX);
        Self::new(value, self.deviation * unit, self.low * unit, self.high * unit)
    }
}

/// The root mean squared error that the predictions expect of themselves. `None` if there are
/// none, or one is a guess.
pub fn expected_rmse<'a>(predictions: impl IntoIterator<Item = &'a Prediction>) -> Option<f64> {
    let deviations: Vec<f64> =
        predictions.into_iter().map(|prediction| prediction.deviation).collect();
    crate::rmse(&deviations, &vec![0.0; deviations.len()]).ok()
}
