//! A status in sentences, and as a table.

use super::summary::{Status, Suspect, TargetStatus};
use crate::table::{Column, Listing, Value, printable};
use crate::wording::{TO_CONFIRM, quantity, rounded};
use std::fmt;

/// Inputs with a smaller share are not worth a mention.
const NOTABLE_SHARE: f64 = 0.03;

impl TargetStatus {
    pub(super) fn counts_sentence(&self) -> String {
        format!(
            "{} measured, {} pending, {} skipped, {} open.",
            self.measured, self.pending, self.skipped, self.open
        )
    }

    pub(super) fn error_sentence(&self) -> Option<String> {
        let (rmse, guess) =
            (quantity(self.rmse?, &self.unit), quantity(self.mean_guess_rmse?, &self.unit));
        let rows = if self.open + self.pending > 0 {
            "on the open rows"
        } else {
            "on a measured row, predicted from the others"
        };
        Some(format!("Typical error (RMSE) {rows}: about {rmse}. Guessing the mean: {guess}."))
    }

    fn forecast_sentence(&self) -> Option<String> {
        let steps = Vec::from_iter(
            self.forecast
                .iter()
                .map(|step| format!("{} after {}", quantity(step.rmse, &self.unit), step.labels)),
        );
        (!steps.is_empty())
            .then(|| format!("Expected error with more labels: {}.", steps.join(", ")))
    }

    fn notable_inputs(&self) -> String {
        let notable = self.inputs.iter().take(8).filter(|input| input.share >= NOTABLE_SHARE);
        Vec::from_iter(notable.map(|input| format!("{} ({:.0}%)", input.name, 100.0 * input.share)))
            .join(", ")
    }
}

impl fmt::Display for Suspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (row, value, expected) =
            (self.row, Value::Number(self.value), rounded(self.expected, 3));
        write!(
            f,
            "Check row {row}: it says {value}, where the other rows suggest about {expected}."
        )?;
        if self.set_aside { write!(f, " The model leaves it out. {TO_CONFIRM}") } else { Ok(()) }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for target in &self.targets {
            writeln!(f, "{}: {}", printable(&target.name), target.counts_sentence())?;
            let inputs = Some(target.notable_inputs())
                .filter(|list| !list.is_empty())
                .map(|list| format!("Inputs that matter most: {list}."));
            let lines = [
                Some(target.advice.clone()),
                target.error_sentence(),
                target.forecast_sentence(),
                inputs,
            ]
            .into_iter()
            .flatten();
            lines
                .chain(target.suspects.iter().map(Suspect::to_string))
                .try_for_each(|line| writeln!(f, "  {}", printable(&line)))?;
        }
        Ok(())
    }
}

impl Status {
    /// One row for each target.
    pub fn listing(&self) -> Listing<'static> {
        let numbers = |name: &str, of: &dyn Fn(&TargetStatus) -> Option<f64>| {
            Column::of_numbers(
                name,
                self.targets.iter().map(|target| of(target).unwrap_or(f64::NAN)),
            )
        };
        let texts = |name: &str, of: &dyn Fn(&TargetStatus) -> String| {
            Column::new(
                name,
                Vec::from_iter(self.targets.iter().map(of)).iter().map(|text| Value::Text(text)),
            )
        };
        let after =
            |step: usize| move |target: &TargetStatus| Some(target.forecast.get(step)?.rmse);
        Listing::new(vec![
            texts("name", &|target| target.name.clone()),
            numbers("measured", &|target| Some(target.measured as f64)),
            numbers("pending", &|target| Some(target.pending as f64)),
            numbers("skipped", &|target| Some(target.skipped as f64)),
            numbers("open", &|target| Some(target.open as f64)),
            numbers("rmse", &|target| target.rmse),
            numbers("mean_guess_rmse", &|target| target.mean_guess_rmse),
            numbers("rmse_after_5", &after(0)),
            numbers("rmse_after_10", &after(1)),
            numbers("rmse_after_20", &after(2)),
            texts("advice", &|target| target.advice.clone()),
            texts("inputs", &TargetStatus::notable_inputs),
            texts("suspect_rows", &|target| {
                Vec::from_iter(target.suspects.iter().map(|suspect| suspect.row.to_string()))
                    .join(" ")
            }),
        ])
    }
}
