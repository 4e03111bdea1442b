//! What more labels would do, and whether they are worth it.

use super::Assessment;
use crate::campaign::TargetColumn;
use crate::wording::{counted, quantity};
use crate::{Cell, Error, Model};
use fewlabel_gp::Design;
use fewlabel_linalg::select_rows;
use serde::Serialize;

const HORIZONS: [usize; 3] = [5, 10, 20];
/// With fewer labels, the estimate is mostly the prior's.
const FEWEST_TO_TELL: usize = 10;
/// A smaller cut of the error, from the longest horizon, is little.
const LITTLE: f64 = 0.05;
const PLANNED_ROWS: usize = 1000;

/// The error to expect after more labels.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// Further labels: first the pending rows, then well-chosen ones.
    pub labels: usize,
    /// The root mean squared error on the rows that are then still open.
    pub rmse: f64,
}

/// Whether to go on measuring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// There are too few different labels to tell.
    TooFew,
    /// More labels should cut the error.
    GoOn,
    /// More labels will help little.
    LittleGain,
    /// No row is left to measure.
    Complete,
}

impl Assessment<'_> {
    /// Plays the next picks on the Gaussian process, whose variance needs no label to fall.
    pub(super) fn forecast(&self, rmse: f64) -> Result<Vec<Forecast>, Error> {
        let (pool, fit) = (&self.sample.pool, &self.fit);
        let in_place_of_ridge = fit
            .model
            .gp()
            .is_none()
            .then(|| Model::Gp.fit(pool, &fit.rows, &fit.labels))
            .transpose()?;
        let Some(gp) = in_place_of_ridge.as_ref().unwrap_or(&fit.model).gp() else {
            return Ok(Vec::new());
        };
        let mut rows = self.sample.rows_where(self.target, |cell| cell == Cell::Open);
        rows.truncate(PLANNED_ROWS);
        let mut open = Vec::from_iter(0..rows.len());
        rows.extend(
            self.sample
                .rows_where(self.target, |cell| cell == Cell::Pending)
                .iter()
                .take(HORIZONS[2]),
        );
        let mut pending = open.len()..rows.len();

        let mut design = Design::new(
            gp,
            select_rows(pool.inputs(), &rows).as_ref(),
            open.len(),
            self.target.counts()[3],
        )?;
        let (before, mut forecast) = (design.errors(), Vec::new());
        for labels in 1..=HORIZONS[2] {
            let best = || {
                let gains = design.gains();
                (0..open.len())
                    .max_by(|&a, &b| gains[open[a]].total_cmp(&gains[open[b]]))
                    .map(|best| open.remove(best))
            };
            let Some(row) = pending.next().or_else(best).filter(|_| !open.is_empty()) else {
                break;
            };
            design.commit(row);
            if HORIZONS.contains(&labels) {
                let after = design.errors();
                let left = open.iter().map(|&row| after[row]).sum::<f64>() / open.len() as f64;
                let share = left / (before.iter().sum::<f64>() / before.len() as f64);
                forecast.push(Forecast { labels, rmse: rmse * share.min(1.0).sqrt() });
            }
        }
        Ok(forecast)
    }
}

/// Takes the model's error and that of guessing the mean.
pub(super) fn advise(
    target: &TargetColumn,
    errors: Option<(f64, f64)>,
    forecast: &[Forecast],
) -> (Verdict, String) {
    let [measured, pending, _, open] = target.counts();
    let (rmse, guess) = match errors {
        _ if open + pending == 0 => {
            return (Verdict::Complete, "No row is left to measure.".into());
        }
        Some(errors) if measured >= FEWEST_TO_TELL => errors,
        None if measured >= FEWEST_TO_TELL => {
            return (
                Verdict::TooFew,
                "Too few different labels to tell: all results are equal so far.".into(),
            );
        }
        _ => {
            let more = counted((FEWEST_TO_TELL - measured).min(open + pending), "more row");
            return (Verdict::TooFew, format!("Too few labels to tell: measure at least {more}."));
        }
    };
    let Some(last) = forecast.last() else {
        return (
            Verdict::GoOn,
            format!(
                "Go on if you need them exactly: the table has only {} to measure.",
                counted(open + pending, "row")
            ),
        );
    };
    let cut = 1.0 - last.rmse / rmse;
    let (labels, percent) = (last.labels, (100.0 * cut).round());
    if cut >= LITTLE * labels as f64 / HORIZONS[2] as f64 {
        let to = quantity(last.rmse, &target.unit);
        (
            Verdict::GoOn,
            format!(
                "Go on: {labels} more labels should cut the error by about {percent}%, to {to}."
            ),
        )
    } else {
        let why = if rmse > 0.9 * guess { " The inputs say little about this target." } else { "" };
        (
            Verdict::LittleGain,
            format!(
                "More labels will help little: {labels} more should cut the error by about {percent}%.{why}"
            ),
        )
    }
}
