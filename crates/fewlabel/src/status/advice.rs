//! How sure the estimates are, and whether more labels are worth it.
//!
//! The ranges were fitted to campaigns on made-up problems and on the tables of `beyond`.
//! `cargo xtask reproduce labs` checks them on others.

use super::assessment::Errors;
use super::forecast::HORIZONS;
use super::summary::Forecast;
use crate::Verdict;
use crate::wording::{counted, quantity};
use fewlabel_engine::Counts;

/// With fewer labels, the estimate is mostly the prior's.
const FEWEST_TO_TELL: usize = 10;
/// A cut of the error by less than this, from the longest horizon, is little.
const LITTLE: f64 = 0.15;

/// Of the logarithm of the cut that the model expects, about this share comes true.
const REALISED: f64 = 0.62;

/// The true error is within this factor of the stated one, about nine times in ten.
pub(super) fn error_factor(errors: Errors, counts: Counts) -> f64 {
    let labels = counts.measured as f64;
    let awaited = (counts.open + counts.pending).max(5) as f64;
    (1.645
        * (0.02 + 1.8 / labels + 1.0 / awaited + 0.025 * (errors.kurtosis - 3.0).max(0.0)).sqrt())
    .exp()
}

/// Takes the `share` of the error that the model expects to be left after `labels` more.
pub(super) fn forecast(errors: Errors, counts: Counts, labels: usize, share: f64) -> Forecast {
    let rmse = errors.model * share.powf(REALISED);
    let factor = error_factor(errors, counts);
    // New labels may show what the model does not expect. That is likelier the fewer it has seen,
    // and the more a few large errors stand out.
    let fresh = labels as f64 / (labels + counts.measured) as f64;
    let taken = labels as f64 / (counts.open + counts.pending) as f64;
    let surprise =
        (0.3 * fresh.powi(4) + 0.03 * taken + 0.006 * fresh * (errors.kurtosis - 3.0).max(0.0))
            .sqrt()
            + 0.6 * (1.0 - share);
    let cut = |deviations: f64| (1.0 - share * (-deviations * surprise).exp()).max(0.0);
    Forecast {
        labels,
        rmse,
        rmse_low: rmse / factor,
        rmse_high: rmse * factor,
        cut_low: cut(-0.7).min(1.0 - rmse / errors.model),
        cut_high: cut(1.0),
    }
}

pub(super) fn advise(
    counts: Counts,
    unit: &str,
    errors: Option<Errors>,
    forecast: &[Forecast],
) -> (Verdict, String) {
    let Counts { measured, pending, open, .. } = counts;
    let Errors { model: rmse, mean_guess: guess, .. } = match errors {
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
    let labels = last.labels;
    let [cut, low, high] =
        [1.0 - last.rmse / rmse, last.cut_low, last.cut_high].map(|share| (100.0 * share).round());
    if last.cut_high < LITTLE * labels as f64 / HORIZONS[2] as f64 {
        let why = if rmse > 0.9 * guess { " The inputs say little about this target." } else { "" };
        return (
            Verdict::LittleGain,
            format!(
                "More labels will help little: {labels} more should cut the error by about {cut}%, and hardly by more than {high}%.{why}"
            ),
        );
    }
    let to = quantity(last.rmse, unit);
    let lead = if cut >= 5.0 { "Go on" } else { "Go on if you need a smaller error" };
    let why =
        if rmse > 0.9 * guess { " So far the inputs say little about this target." } else { "" };
    (
        Verdict::GoOn,
        format!(
            "{lead}: {labels} more labels should cut the error by about {cut}% ({low}% to {high}%), to {to}.{why}"
        ),
    )
}
