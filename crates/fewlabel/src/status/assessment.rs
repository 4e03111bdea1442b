//! One target's model, and the rows on which it is judged.

use crate::predictor::Predictor;
use crate::sample::Sample;
use crate::{Campaign, Error, Level};
use fewlabel_alr_strategies::Prediction;
use fewlabel_engine::{Bounds, Results};
use fewlabel_linalg::select_rows;
use fewlabel_stats::{expected_rmse, mean, quantile, rmse};

/// The error is estimated on this many rows, which the seeded order makes a fair sample.
const MOST_ESTIMATED_ROWS: usize = 2000;
/// Results span decades if the largest is this many times the smallest.
const DECADES: f64 = 50.0;

#[derive(Clone, Copy)]
pub(super) struct Assessment<'a> {
    pub(super) campaign: &'a Campaign,
    pub(super) sample: &'a Sample,
    pub(super) target: usize,
    /// Numbered as the sample's rows.
    pub(super) results: &'a Results,
    pub(super) predictor: &'a Predictor,
}

#[derive(Clone, Copy)]
pub(super) struct Errors {
    /// The root mean squared error of the model.
    pub(super) model: f64,
    /// That of guessing the labels' mean.
    pub(super) mean_guess: f64,
    /// The median error as a share of the value, if the results span decades.
    pub(super) relative: Option<f64>,
    /// The kurtosis of the errors on labels left out: 3 if they are normal, and more if a few are large.
    pub(super) kurtosis: f64,
}

impl Assessment<'_> {
    /// Actively chosen rows are the odd ones, so their errors say little about the rest. The
    /// model's own variance on the rest does; `cargo xtask reproduce labs` checks it.
    pub(super) fn errors(&self) -> Result<Option<Errors>, Error> {
        let predictor = self.predictor;
        let labels = Vec::from_iter(predictor.believed().map(|(_, label)| label));
        if !predictor.is_informed() || labels.is_empty() {
            return Ok(None);
        }
        let guess = mean(&labels)?;
        let left_out = predictor.leave_one_out(Level::default())?;
        let left_out = Vec::from_iter(predictor.believed().map(|(position, _)| left_out[position]));
        let missed =
            rmse(&labels, &Vec::from_iter(left_out.iter().map(|prediction| prediction.value)))?;
        let fourth_powers = labels.iter().zip(&left_out).map(|(label, prediction)| {
            ((label / 2.0 - prediction.value / 2.0) / (missed / 2.0).max(f64::MIN_POSITIVE)).powi(4)
        });
        let kurtosis = fourth_powers.sum::<f64>() / labels.len() as f64;

        let (awaited, weights) = self.awaited()?;
        if awaited.iter().any(|prediction| prediction.deviation.is_infinite()) {
            return Ok(None);
        }
        let spans_decades = labels.iter().all(|&label| label > 0.0)
            && quantile(&labels, 1.0)? >= DECADES * quantile(&labels, 0.0)?;
        let shares = if awaited.is_empty() { &left_out } else { &awaited }
            .iter()
            .map(|prediction| prediction.deviation / prediction.value);
        let relative = quantile(&Vec::from_iter(shares.filter(|share| share.is_finite())), 0.5)
            .ok()
            .filter(|_| spans_decades);
        if awaited.is_empty() {
            return Ok(Some(Errors {
                model: missed,
                mean_guess: rmse(&labels, &vec![guess; labels.len()])?,
                relative,
                kurtosis,
            }));
        }
        let total: f64 = weights.iter().sum();
        let root_mean_square = |of: &dyn Fn(&Prediction) -> f64| {
            awaited.iter().zip(&weights).fold(0.0, |root: f64, (prediction, weight)| {
                root.hypot(of(prediction) * (weight / total).sqrt())
            })
        };
        // The model's own figure is too low with few labels, and when those left out surprise it. A few
        // large misses among them say less than many. The powers were fitted as the ranges in `advice` were.
        let surprise = expected_rmse(&left_out)
            .map_or(1.0, |expected| (missed / expected.max(f64::MIN_POSITIVE)).clamp(0.3, 3.0));
        let correction = (2.6 / labels.len().max(10) as f64).exp()
            * surprise.sqrt()
            * (kurtosis.max(1.5) / 3.0).powf(-0.15);
        let model = correction * root_mean_square(&|prediction| prediction.deviation);
        let mean_guess = model.hypot(root_mean_square(&|prediction| prediction.value - guess));
        Ok(model.is_finite().then_some(Errors { model, mean_guess, relative, kurtosis }))
    }

    /// Predictions for the rows that await a result, each with its chance of ever giving a value.
    fn awaited(&self) -> Result<(Vec<Prediction>, Vec<f64>), Error> {
        let rows = (0..self.results.rows()).filter(|&row| self.results.get(row).is_awaited());
        let x = select_rows(self.sample.inputs(), &Vec::from_iter(rows.take(MOST_ESTIMATED_ROWS)));
        let predictions = self.predictor.predict(x.as_ref(), Level::default())?;
        let mut weights =
            self.campaign.success_chances(x.as_ref())?.unwrap_or_else(|| vec![1.0; x.nrows()]);
        let instrument = Bounds::of_instrument(&self.predictor.readings);
        for (weight, prediction) in weights.iter_mut().zip(&predictions) {
            *weight = if instrument.contains(prediction.value) { weight.max(1e-6) } else { 1e-12 };
        }
        Ok((predictions, weights))
    }

    /// The pooled standard deviation of the results of equal rows.
    pub(super) fn repeatability(&self) -> Option<f64> {
        let x = self.sample.inputs();
        let rows = &self.predictor.rows;
        // The seeded order puts equal rows side by side.
        let believed = Vec::from_iter(self.predictor.believed());
        let mut root_of_squares = 0.0f64;
        let mut freedom = 0;
        for repeats in believed.chunk_by(|a, b| x.row(rows[a.0]) == x.row(rows[b.0])) {
            let mean: f64 = repeats.iter().map(|repeat| repeat.1 / repeats.len() as f64).sum();
            root_of_squares =
                repeats.iter().fold(root_of_squares, |root, repeat| root.hypot(repeat.1 - mean));
            freedom += repeats.len() - 1;
        }
        (freedom > 0).then(|| root_of_squares / (freedom as f64).sqrt())
    }
}
