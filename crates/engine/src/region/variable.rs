//! The values that one input of an invented row may have.

/// With no step, a value is given to about this many parts of its range.
const DEFAULT_PARTS: f64 = 1000.0;
const SIGNIFICANT_DIGITS: usize = 12;
const LOG_DIGITS: usize = 3;

/// The values that one input may have. Each is printed exactly as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable(Values);

#[derive(Clone, Debug, PartialEq)]
enum Values {
    /// Under a log scale there may be no step.
    Range {
        low: f64,
        high: f64,
        origin: f64,
        step: Option<f64>,
        is_log: bool,
    },
    Listed {
        values: Vec<f64>,
        is_ordered: bool,
    },
}

impl Variable {
    /// From `low` to `high` in steps from `low`, or with no step in round numbers. Under a log scale,
    /// `low` must be positive, and each decade is as likely as another.
    pub fn range(low: f64, high: f64, step: Option<f64>, is_log: bool) -> Self {
        let origin = if step.is_some() { low } else { 0.0 };
        let step = step.or((!is_log).then(|| Self::default_step(high - low)));
        Self(Values::Range { low, high, origin, step, is_log })
    }

    /// The power of ten that is nearest to a thousandth of `width`.
    pub fn default_step(width: f64) -> f64 {
        if width > 0.0 {
            rounded(10f64.powf((width / DEFAULT_PARTS).log10().round()), 1)
        } else {
            1.0
        }
    }

    /// One of some numbers or, if they are not ordered, of some positions of levels.
    pub fn listed(mut values: Vec<f64>, is_ordered: bool) -> Self {
        values.sort_by(f64::total_cmp);
        values.dedup();
        Self(Values::Listed { values, is_ordered })
    }

    /// The lowest and the highest value.
    pub fn ends(&self) -> [f64; 2] {
        [0.0, 1.0].map(|share| self.at(share))
    }

    pub(super) fn is_ordered(&self) -> bool {
        !matches!(self.0, Values::Listed { is_ordered: false, .. })
    }

    /// The value that lies this share of the way up. Even shares give each value an even chance.
    pub(super) fn at(&self, share: f64) -> f64 {
        let share = share.clamp(0.0, 1.0);
        match self.0 {
            Values::Range { low, high, is_log: true, .. } => {
                self.snap(low * (high / low).powf(share))
            }
            Values::Range { low, high, step, .. } => {
                self.snap(low + share * (high - low) + (share - 0.5) * step.unwrap_or(0.0))
            }
            Values::Listed { ref values, .. } => {
                values[((share * values.len() as f64) as usize).min(values.len() - 1)]
            }
        }
    }

    /// The inverse of [`Self::at`].
    pub(super) fn share(&self, value: f64) -> f64 {
        match self.0 {
            Values::Range { low, high, .. } if low == high => 0.5,
            Values::Range { low, high, is_log: true, .. } => (value / low).ln() / (high / low).ln(),
            Values::Range { low, high, step, .. } => {
                (value - low + step.unwrap_or(0.0) / 2.0) / (high - low + step.unwrap_or(0.0))
            }
            Values::Listed { ref values, .. } => {
                (values.partition_point(|&other| other < value) as f64 + 0.5) / values.len() as f64
            }
        }
    }

    /// The allowed value that is nearest to `value`.
    pub(super) fn snap(&self, value: f64) -> f64 {
        match self.0 {
            Values::Range { low, high, origin, step: Some(step), .. } if low < high => {
                let [first, last] = [
                    ((low - origin) / step - 1e-9).ceil(),
                    ((high - origin) / step + 1e-9).floor(),
                ];
                let steps = ((value - origin) / step).round().min(last).max(first);
                // Rounding to the decimals of the range leaves no trace of binary arithmetic.
                let scale = 10f64.powi(
                    SIGNIFICANT_DIGITS as i32 - low.abs().max(high.abs()).log10().ceil() as i32,
                );
                let exact = origin + steps * step;
                if (1.0..=1e22).contains(&scale) {
                    (exact * scale).round() / scale + 0.0
                } else {
                    rounded(exact, SIGNIFICANT_DIGITS)
                }
            }
            Values::Range { low, high, .. } => {
                rounded(value.clamp(low, high), LOG_DIGITS).clamp(low, high)
            }
            Values::Listed { ref values, .. } => values
                .iter()
                .copied()
                .min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs()))
                .unwrap_or(value),
        }
    }

    /// The next allowed value beyond `value`, in the direction of `sign`, or `value` at the end.
    pub(super) fn next(&self, value: f64, sign: f64) -> f64 {
        match self.0 {
            Values::Range { step, .. } => self.snap(value + sign * step.unwrap_or(0.01 * value)),
            Values::Listed { ref values, .. } => {
                self.at(self.share(value) + sign / values.len() as f64)
            }
        }
    }
}

fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
