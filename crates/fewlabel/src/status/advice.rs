//! Whether more labels are worth it.

use super::assessment::Errors;
use super::forecast::HORIZONS;
use super::summary::{Forecast, Verdict};
use crate::wording::{counted, quantity};
use fewlabel_engine::Counts;

/// With fewer labels, the estimate is mostly the prior's.
const FEWEST_TO_TELL: usize = 10;
/// A smaller cut of the error, from the longest horizon, is little.
const LITTLE: f64 = 0.05;

pub(super) fn advise(
    counts: Counts,
    unit: &str,
    errors: Option<Errors>,
    forecast: &[Forecast],
) -> (Verdict, String) {
    let Counts { measured, pending, open, .. } = counts;
    let Errors { model: rmse, mean_guess: guess } = match errors {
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
        let to = quantity(last.rmse, unit);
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
