//! The values that a quantity can have.

use crate::Reading;

/// A closed range, either end of which may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    low: f64,
    high: f64,
}

impl Bounds {
    /// Any value.
    pub const NONE: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    /// Zero and above.
    pub const NOT_NEGATIVE: Self = Self { low: 0.0, high: f64::INFINITY };

    /// `None` unless `low` is below `high`.
    pub fn new(low: f64, high: f64) -> Option<Self> {
        (low < high).then_some(Self { low, high })
    }

    /// What is assumed when nobody says: a quantity with no negative reading cannot be negative.
    pub fn assumed_for(readings: &[Reading]) -> Self {
        let is_negative =
            |&reading: &Reading| reading.number() < 0.0 || reading == Reading::Below(0.0);
        if readings.iter().any(is_negative) { Self::NONE } else { Self::NOT_NEGATIVE }
    }

    /// The range in which the instrument gives values, as far as these readings show it.
    pub fn of_instrument(readings: &[Reading]) -> Self {
        let numbers = || readings.iter().map(|reading| reading.number());
        let low = numbers().reduce(f64::min).filter(|&low| readings.contains(&Reading::Below(low)));
        let high =
            numbers().reduce(f64::max).filter(|&high| readings.contains(&Reading::Above(high)));
        Self::new(low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY))
            .unwrap_or(Self::NONE)
    }

    /// The lower end.
    pub fn low(self) -> f64 {
        self.low
    }

    /// The upper end.
    pub fn high(self) -> f64 {
        self.high
    }

    /// Whether `value` is possible.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// The possible value that is nearest to `value`.
    pub fn clamp(self, value: f64) -> f64 {
        value.clamp(self.low, self.high)
    }
}
