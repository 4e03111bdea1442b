//! The two steps of Lloyd's algorithm, on weighted rows.
//!
//! **Invariant:** the steps do not depend on the thread count, and allocate only to prune. Only
//! distances are threaded; the sums change by the rows that moved, in row order. Guarded by
//! `iterations_allocate_nothing` and `threads_do_not_change_the_result`.

use faer::Mat;
use fewlabel_linalg::kernel::{Centres, Points, squared_distance, vectorised};
use rayon::prelude::*;

const UNASSIGNED: u32 = u32::MAX;
/// Fewer are not worth waking a thread for.
const TASK_NUMBERS: usize = 1 << 18;

/// Below this squared distance, in a frame of radius 1, a row is its centre up to rounding.
const COINCIDENT: f64 = 1e-13;

pub(crate) struct Lloyd<'a> {
    points: &'a Points,
    weights: Option<&'a [f64]>,
    centres: Centres,
    labels: Vec<u32>,
    nearest: Vec<u32>,
    cells: Vec<Cell>,
    /// The weighted sum of each cell's rows, one cell after another.
    sums: Vec<f64>,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    rows: usize,
    weight: f64,
    changed: bool,
}

impl<'a> Lloyd<'a> {
    /// Any weights must be above zero.
    pub(crate) fn new(points: &'a Points, weights: Option<&'a [f64]>, centres: Centres) -> Self {
        Self {
            points,
            weights,
            labels: vec![UNASSIGNED; points.count()],
            nearest: vec![0; points.count()],
            cells: vec![Cell::default(); centres.count()],
            sums: vec![0.0; centres.count() * points.columns()],
            centres,
        }
    }

    /// Gives each row to its nearest centre, and says whether any row moved.
    pub(crate) fn assign(&mut self) -> bool {
        self.points.assign(&self.centres, &mut self.nearest);
        vectorised(
            #[inline(always)]
            || {
                let mut moved = false;
                for start in (0..self.labels.len()).step_by(64) {
                    // One bit for each row that moves, found without branches.
                    let run = start..self.labels.len().min(start + 64);
                    let pairs = self.labels[run.clone()].iter().zip(&self.nearest[run]).enumerate();
                    let mut moves = pairs
                        .fold(0, |moves, (bit, (old, new))| moves | u64::from(old != new) << bit);
                    moved |= moves != 0;
                    while moves != 0 {
                        let row = start + moves.trailing_zeros() as usize;
                        self.move_row(row, self.nearest[row]);
                        moves &= moves - 1;
                    }
                }
                moved
            },
        )
    }

    /// Gives each empty cell the row that is farthest, by weight, from its centre. A cell stays
    /// empty when every row lies on a centre. Says whether any cell was filled.
    pub(crate) fn fill_empty_cells(&mut self) -> bool {
        let mut filled = false;
        for cell in 0..self.cells.len() {
            if self.cells[cell].rows > 0 {
                continue;
            }
            let mut farthest = None;
            for row in 0..self.labels.len() {
                let distance = self.distance(row);
                let cost = self.weight(row) * distance;
                let spare = self.cells[self.labels[row] as usize].rows > 1 && distance > COINCIDENT;
                if spare && farthest.is_none_or(|(_, most)| cost > most) {
                    farthest = Some((row, cost));
                }
            }
            let Some((row, _)) = farthest else { break };
            self.move_row(row, cell as u32);
            filled = true;
        }
        filled
    }

    /// Moves each centre to the mean of its rows, and returns the sum of the squared moves.
    pub(crate) fn update(&mut self) -> f64 {
        let mut shift = 0.0;
        let sums = self.sums.chunks_exact(self.points.columns());
        for (index, (cell, sums)) in self.cells.iter_mut().zip(sums).enumerate() {
            if std::mem::take(&mut cell.changed) && cell.rows > 0 {
                shift +=
                    self.centres.move_to(index, sums.iter().map(|sum| (sum / cell.weight) as f32));
            }
        }
        shift
    }

    /// Each cell's weighted sum of squared distances, in the points' frame.
    pub(crate) fn distortions(&self) -> Vec<f64> {
        let mut costs = vec![0.0; self.labels.len()];
        let task_rows = TASK_NUMBERS.div_ceil(self.points.columns());
        costs.par_chunks_mut(task_rows).enumerate().for_each(|(task, costs)| {
            vectorised(
                #[inline(always)]
                || {
                    for (cost, row) in costs.iter_mut().zip(task * task_rows..) {
                        *cost = self.weight(row) * self.distance(row);
                    }
                },
            );
        });
        let mut distortions = vec![0.0; self.cells.len()];
        for (&label, cost) in self.labels.iter().zip(costs) {
            distortions[label as usize] += cost;
        }
        distortions
    }

    /// The sum of all [`distortions`](Self::distortions), from the cells' sums alone, given the
    /// weighted sum of the rows' squared norms.
    pub(crate) fn total_distortion(&self, squared_norms: f64) -> f64 {
        let sums = self.sums.chunks_exact(self.points.columns());
        let explained = |(index, (cell, sums)): (usize, (&Cell, &[f64]))| -> f64 {
            let centre = self.centres.row(index).iter().map(|&value| f64::from(value));
            centre.zip(sums).map(|(value, sum)| value * (2.0 * sum - cell.weight * value)).sum()
        };
        squared_norms - self.cells.iter().zip(sums).enumerate().map(explained).sum::<f64>()
    }

    pub(crate) fn centres(&self) -> &Centres {
        &self.centres
    }

    /// The centres in the data's own units.
    pub(crate) fn centres_in_data_units(&self) -> Mat<f64> {
        Mat::from_fn(self.cells.len(), self.points.columns(), |i, j| {
            self.points.frame().leave(j, self.centres.row(i)[j].into())
        })
    }

    pub(crate) fn into_labels(self) -> Vec<u32> {
        self.labels
    }

    fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    #[inline(always)]
    fn distance(&self, row: usize) -> f64 {
        squared_distance(self.points.row(row), self.centres.row(self.labels[row] as usize))
    }

    #[inline(always)]
    fn move_row(&mut self, row: usize, to: u32) {
        let from = std::mem::replace(&mut self.labels[row], to);

        if from != UNASSIGNED {
            self.cells[from as usize].rows -= 1;
            self.add(row, from as usize, -self.weight(row));
        }
        self.cells[to as usize].rows += 1;
        self.add(row, to as usize, self.weight(row));
    }

    #[inline(always)]
    fn add(&mut self, row: usize, cell: usize, weight: f64) {
        let values = self.points.row(row);
        let sums = &mut self.sums[cell * values.len()..][..values.len()];
        sums.iter_mut().zip(values).for_each(|(sum, &value)| *sum += weight * f64::from(value));
        self.cells[cell].weight += weight;
        self.cells[cell].changed = true;
    }
}
