//! The strongest reason to doubt one row's prediction.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Doubt {
    /// Above 0 a row is at the edge, and from 1 on it is outside.
    pub(super) severity: f64,
    pub(super) cause: Cause,
}

/// Columns are those of the matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    None,
    Below {
        column: usize,
    },
    Above {
        column: usize,
    },
    /// The level of this column was never measured.
    UnmeasuredLevel {
        column: usize,
    },
    /// The category that starts at this column has a level that the first table lacks.
    UnknownLevel {
        column: usize,
    },
    Combination {
        columns: [usize; 2],
    },
    /// The spectrum that starts at the first column, and the channel at which it is oddest.
    Spectrum {
        column: usize,
        channel: usize,
    },
    FarPrediction {
        target: usize,
    },
}

impl Doubt {
    pub(crate) const NONE: Self = Self { severity: 0.0, cause: Cause::None };

    pub(crate) fn is_outside(self) -> bool {
        self.severity >= 1.0
    }

    pub(crate) fn trust(self) -> &'static str {
        match self.severity {
            1.0.. => "outside",
            severity if severity > 0.0 => "edge",
            _ => "inside",
        }
    }

    /// Takes a graver cause. Of those that put a row outside, the first stands: it is the plainest.
    pub(super) fn raise(&mut self, severity: f64, cause: impl FnOnce() -> Cause) {
        // Only an overflow gives NaN.
        let severity = if severity.is_nan() { f64::INFINITY } else { severity };
        if severity > self.severity && !self.is_outside() {
            *self = Self { severity, cause: cause() };
        }
    }
}
