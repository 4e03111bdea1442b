//! The labels that a model is fitted to, and what is known of them beforehand.

use crate::{Bounds, Reading};
use faer::{Mat, MatRef};
use fewlabel_linalg::select_rows;

/// What a model is for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Task {
    /// Predicting a quantity, which keeps within these bounds.
    Quantity(Bounds),
    /// Telling two kinds of row apart, whose labels are −1 and 1.
    Sign,
}

impl Task {
    pub(crate) fn bounds(self) -> Bounds {
        if let Self::Quantity(bounds) = self { bounds } else { Bounds::NONE }
    }

    /// A result on a bound, such as a yield of 0, says only that the cause was at least that strong.
    /// This is Tobin's model of limited variables (1958).
    fn understand(self, reading: Reading) -> Reading {
        match (self, reading) {
            (Self::Quantity(bounds), Reading::Exact(value)) if value == bounds.low() => {
                Reading::Below(value)
            }
            (Self::Quantity(bounds), Reading::Exact(value)) if value == bounds.high() => {
                Reading::Above(value)
            }
            _ => reading,
        }
    }
}

/// Some of the labels, in units of their largest magnitude, and their inputs.
#[derive(Clone, Debug)]
pub(crate) struct TrainingSet {
    /// Among all labels.
    pub(crate) positions: Vec<usize>,
    pub(crate) unit: f64,
    pub(crate) readings: Vec<Reading>,
    /// Each reading's value or limit.
    pub(crate) numbers: Vec<f64>,
    pub(crate) x: Mat<f64>,
    pub(crate) task: Task,
}

impl TrainingSet {
    pub(crate) fn new(
        x: MatRef<'_, f64>,
        readings: &[Reading],
        positions: Vec<usize>,
        task: Task,
    ) -> Self {
        let largest =
            positions.iter().fold(0.0, |unit: f64, &i| unit.max(readings[i].number().abs()));
        let unit = if largest > 0.0 { largest } else { 1.0 };
        let readings = Vec::from_iter(
            positions.iter().map(|&i| task.understand(readings[i]).map(|number| number / unit)),
        );
        let numbers = readings.iter().map(|reading| reading.number()).collect();
        Self { x: select_rows(x, &positions), positions, unit, readings, numbers, task }
    }

    /// In the labels' units.
    pub(crate) fn bounds(&self) -> Bounds {
        let bounds = self.task.bounds();
        Bounds::new(bounds.low() / self.unit, bounds.high() / self.unit).unwrap_or(Bounds::NONE)
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.numbers.iter().all(|&number| number == self.numbers[0])
    }
}
