//! All that is known of one target in one row.

use crate::Cell;

/// One measurement. Its number is finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// The instrument gave this value.
    Exact(f64),
    /// The value is known only to be at most this.
    Below(f64),
    /// The value is known only to be at least this.
    Above(f64),
}

impl Reading {
    /// The value, unless it was beyond a limit.
    pub fn exact(self) -> Option<f64> {
        if let Self::Exact(value) = self { Some(value) } else { None }
    }

    /// The value, or the limit.
    pub fn number(self) -> f64 {
        let (Self::Exact(number) | Self::Below(number) | Self::Above(number)) = self;
        number
    }
}

/// How far one target has got in one row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Not measured, and free to be picked.
    Open,
    /// Being measured.
    Pending,
    /// Not to be measured.
    Skipped,
    /// Tried, and gave no result.
    Failed,
    /// Measured once or more.
    Measured(Vec<Reading>),
}

impl Outcome {
    /// One measurement of `value`.
    pub fn exact(value: f64) -> Self {
        Self::Measured(vec![Reading::Exact(value)])
    }

    /// The measurements, if there are any.
    pub fn readings(&self) -> &[Reading] {
        if let Self::Measured(readings) = self { readings } else { &[] }
    }

    /// The mean of the readings, if there are some and all are exact.
    pub fn value(&self) -> Option<f64> {
        let count = self.readings().len() as f64;
        let shares = self.readings().iter().map(|reading| Some(reading.exact()? / count));
        shares.reduce(|sum, share| Some(sum? + share?))?
    }

    /// Whether there is a result.
    pub fn is_measured(&self) -> bool {
        matches!(self, Self::Measured(_))
    }

    /// Whether a result may yet come.
    pub fn is_awaited(&self) -> bool {
        matches!(self, Self::Open | Self::Pending)
    }

    /// The state as a [`Cell`], in which whatever gives no [value](Self::value) is skipped.
    pub fn cell(&self) -> Cell {
        match self {
            Self::Open => Cell::Open,
            Self::Pending => Cell::Pending,
            _ => self.value().map_or(Cell::Skipped, Cell::Measured),
        }
    }
}

impl From<Cell> for Outcome {
    fn from(cell: Cell) -> Self {
        match cell {
            Cell::Open => Self::Open,
            Cell::Pending => Self::Pending,
            Cell::Skipped => Self::Skipped,
            Cell::Measured(value) => Self::exact(value),
        }
    }
}
