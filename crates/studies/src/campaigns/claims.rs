//! What the docs say of a study, each decided from its results.

use fewlabel_bench_harness::{Error, Output};
use fewlabel_report::Table;
use std::ops::RangeInclusive;

pub(super) struct Claims(Table);

impl Claims {
    pub(super) fn new() -> Self {
        Self(Table::new(["claim", "allowed", "found", "verdict"]))
    }

    /// A figure that could not be measured is NaN, and does not hold.
    pub(super) fn check(&mut self, text: &str, allowed: RangeInclusive<f64>, found: f64) {
        let verdict = if allowed.contains(&found) { "held" } else { "did not hold" };
        self.0.push([
            text,
            &format!("{} to {}", allowed.start(), allowed.end()),
            &format!("{found:.3}"),
            verdict,
        ]);
    }

    pub(super) fn write(&self, output: &mut Output) -> Result<(), Error> {
        output.table("claims", "The claims", &self.0, &[])
    }
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    fewlabel_stats::mean(&Vec::from_iter(values)).unwrap_or(f64::NAN)
}

pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    fewlabel_stats::quantile(&Vec::from_iter(values), 0.5).unwrap_or(f64::NAN)
}

pub(super) fn share(truths: impl IntoIterator<Item = bool>) -> f64 {
    mean(truths.into_iter().map(f64::from))
}
