//! The state of one cell, with at most one number.

/// What is known of one target in one row. [`Outcome`](crate::Outcome) says more.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cell {
    /// Not measured, and free to be picked.
    Open,
    /// Being measured.
    Pending,
    /// Cannot be measured.
    Skipped,
    /// Measured, with a finite value.
    Measured(f64),
}

impl Cell {
    /// The value, if there is one.
    pub fn value(self) -> Option<f64> {
        if let Self::Measured(value) = self { Some(value) } else { None }
    }
}
