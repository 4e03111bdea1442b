//! Rows whose values were each seen, but not together; and spectra unlike the measured ones.

use super::doubt::{Cause, Doubt};
use crate::Error;
use faer::{Mat, MatRef, RowRef};
use fewlabel_linalg::{Leverage, Standardiser, product};
use fewlabel_stats::quantile;

/// With fewer measured rows, nothing can be called unusual.
const FEWEST_ROWS: usize = 6;
/// A row is compared with this quantile of what the measured rows score when each is left out.
const USUAL: f64 = 0.9;
/// From the first multiple of the usual score a row is at the edge, and from the second outside.
const LEVERAGE_MULTIPLES: [f64; 2] = [2.0, 5.0];
const SQUARED_DISTANCE_MULTIPLES: [f64; 2] = [3.0, 7.0];
/// The same for how many times flatter a spectrum is than the flattest measured one.
const FLATNESS_MULTIPLES: [f64; 2] = [1.5, 2.5];
/// The least variance that a direction is taken to have, in standardised units.
const RESOLUTION: f64 = 0.003;
const SPECTRAL_RESOLUTION: f64 = 1e-7;
/// Closer than this squared distance, no gap is worth a word.
const LEAST_GAP: f64 = 0.15;

/// Some columns, and how the measured rows lie in them.
pub(super) struct Block {
    columns: Vec<usize>,
    is_spectrum: bool,
    standardiser: Standardiser,
    measured: Mat<f64>,
    leverage: Leverage,
    usual_leverage: f64,
    /// Squared, to the nearest other measured row.
    usual_distance: f64,
    least_contrast: f64,
}

impl Block {
    /// `None` if there is too little to judge by. The `measured` rows are all different.
    pub(super) fn new(
        columns: Vec<usize>,
        measured: MatRef<'_, f64>,
        is_spectrum: bool,
    ) -> Result<Option<Self>, Error> {
        if columns.len() < 2 || measured.nrows() < FEWEST_ROWS {
            return Ok(None);
        }
        let measured = select_columns(measured, &columns);
        let least_contrast = measured.row_iter().map(contrast).fold(f64::MAX, f64::min);
        let standardiser = Standardiser::fit(measured.as_ref())?;
        let measured = standardiser.apply(measured.as_ref());
        let leverage = Leverage::fit(
            measured.as_ref(),
            if is_spectrum { SPECTRAL_RESOLUTION } else { RESOLUTION },
        )?;
        let usual_leverage = quantile(leverage.left_out(), USUAL)?;
        let distances =
            Vec::from_iter(nearest(&measured, &measured, true).iter().map(|found| found.1));
        let usual_distance = quantile(&distances, USUAL)?.max(LEAST_GAP);
        Ok(Some(Self {
            columns,
            is_spectrum,
            standardiser,
            measured,
            leverage,
            usual_leverage,
            usual_distance,
            least_contrast,
        }))
    }

    pub(super) fn judge(&self, x: MatRef<'_, f64>, doubts: &mut [Doubt]) {
        let x = select_columns(x, &self.columns);
        let z = self.standardiser.apply(x.as_ref());
        let shares = self.leverage.shares(z.as_ref());
        for (doubt, shares) in doubts.iter_mut().zip(shares.row_iter()) {
            let severity = severity(shares.sum() / self.usual_leverage, LEVERAGE_MULTIPLES);
            doubt.raise(severity, || self.cause(|j| shares[j].abs()));
        }
        // Scatter scales a spectrum, so one with no signal at all has little leverage.
        for (row, doubt) in
            doubts.iter_mut().enumerate().filter(|_| self.is_spectrum && self.least_contrast > 0.0)
        {
            let severity = severity(self.least_contrast / contrast(x.row(row)), FLATNESS_MULTIPLES);
            doubt.raise(severity, || self.cause(|j| shares[(row, j)].abs()));
        }
        // A gap among the measured rows, such as an empty corner, gives no leverage.
        for (row, (other, distance)) in
            nearest(&z, &self.measured, false).into_iter().enumerate().filter(|_| !self.is_spectrum)
        {
            let severity = severity(distance / self.usual_distance, SQUARED_DISTANCE_MULTIPLES);
            doubts[row].raise(severity, || {
                self.cause(|j| (z[(row, j)] - self.measured[(other, j)]).abs() + z[(row, j)].abs())
            });
        }
    }

    /// Names the columns that are most to `blame`.
    fn cause(&self, blame: impl Fn(usize) -> f64) -> Cause {
        let most = |except| {
            (0..self.columns.len())
                .filter(|&j| Some(j) != except)
                .max_by(|&a, &b| blame(a).total_cmp(&blame(b)))
                .unwrap_or(0)
        };
        let first = most(None);
        if self.is_spectrum {
            Cause::Spectrum { column: self.columns[0], channel: self.columns[first] }
        } else {
            Cause::Combination { columns: [first, most(Some(first))].map(|j| self.columns[j]) }
        }
    }
}

/// How far a row's values spread around their own mean.
fn contrast(row: RowRef<'_, f64>) -> f64 {
    let mean = row.sum() / row.ncols() as f64;
    row.iter().map(|value| (value - mean).abs()).sum()
}

fn severity(multiple: f64, [edge, outside]: [f64; 2]) -> f64 {
    (multiple - edge) / (outside - edge)
}

fn select_columns(x: MatRef<'_, f64>, columns: &[usize]) -> Mat<f64> {
    Mat::from_fn(x.nrows(), columns.len(), |i, j| x[(i, columns[j])])
}

/// For each of `rows`, the nearest of `others` and the squared distance to it.
fn nearest(rows: &Mat<f64>, others: &Mat<f64>, are_the_same: bool) -> Vec<(usize, f64)> {
    let dots = product(rows.as_ref(), others.transpose());
    let mut found = vec![(0, f64::INFINITY); rows.nrows()];
    for (other, norm) in others.row_iter().map(|row| row.squared_norm_l2()).enumerate() {
        for (row, (found, dot)) in found.iter_mut().zip(dots.col_as_slice(other)).enumerate() {
            let distance = norm - 2.0 * dot;
            if distance < found.1 && !(are_the_same && row == other) {
                *found = (other, distance);
            }
        }
    }
    let own_norm = |row: usize| rows.row(row).iter().map(|value| value * value).sum::<f64>();
    found
        .into_iter()
        .enumerate()
        .map(|(row, (other, distance))| (other, distance + own_norm(row)))
        .collect()
}
