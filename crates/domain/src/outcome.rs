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

    /// The same reading on another scale, which must keep the order of values.
    #[must_use]
    pub fn map(self, rescale: impl FnOnce(f64) -> f64) -> Self {
        match self {
            Self::Exact(number) => Self::Exact(rescale(number)),
            Self::Below(number) => Self::Below(rescale(number)),
            Self::Above(number) => Self::Above(rescale(number)),
        }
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
    /// Given a class once or more, the latest last. A class is its position in the target's list.
    Labelled(Vec<usize>),
}

impl Outcome {
    /// One measurement of `value`.
    pub fn exact(value: f64) -> Self {
        Self::Measured(vec![Reading::Exact(value)])
    }

    /// These measurements, of which there must be some. Their order does not matter.
    pub fn of_readings(mut readings: Vec<Reading>) -> Self {
        readings.sort_by(|a, b| {
            a.number().total_cmp(&b.number()).then(a.exact().is_some().cmp(&b.exact().is_some()))
        });
        Self::Measured(readings)
    }

    /// The measurements, if there are any.
    pub fn readings(&self) -> &[Reading] {
        if let Self::Measured(readings) = self { readings } else { &[] }
    }

    /// The mean of the readings, if there are some and all are exact.
    pub fn value(&self) -> Option<f64> {
        let first = self.readings().first()?.exact()?;
        let count = self.readings().len() as f64;
        // Summing differences gives equal readings back exactly.
        let offsets =
            self.readings().iter().map(|reading| Some(reading.exact()? / count - first / count));
        Some(first + offsets.sum::<Option<f64>>()?)
    }

    /// The classes that the row was given, if any.
    pub fn votes(&self) -> &[usize] {
        if let Self::Labelled(votes) = self { votes } else { &[] }
    }

    /// The class that was given most often, and of equals the latest.
    pub fn class(&self) -> Option<usize> {
        let votes = || self.votes().iter().copied();
        votes().max_by_key(|&class| votes().filter(|&other| other == class).count())
    }

    /// This result, and then the `repeat` of it.
    #[must_use]
    pub fn repeated(&self, repeat: &Self) -> Self {
        match repeat {
            Self::Labelled(votes) => Self::Labelled([self.votes(), votes].concat()),
            _ => Self::of_readings([self.readings(), repeat.readings()].concat()),
        }
    }

    /// Whether all of the `other` result is a part of this one.
    pub fn includes(&self, other: &Self) -> bool {
        other.readings().iter().all(|reading| self.readings().contains(reading))
            && other.votes().iter().all(|vote| self.votes().contains(vote))
    }

    /// Whether there is a result.
    pub fn is_measured(&self) -> bool {
        matches!(self, Self::Measured(_) | Self::Labelled(_))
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
