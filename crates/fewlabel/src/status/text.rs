//! A status in sentences, and as a table.

use super::effects::NOTABLE_SHARE;
use super::summary::{Effect, InputValue, Status, Suspect, TargetStatus, Validation};
use crate::table::{Column, Listing, Value, printable};
use crate::wording::{TO_CONFIRM, counted, quantity, rounded, tally};
use crate::{ClassStatus, DoubtfulLabel};
use std::fmt;

impl TargetStatus {
    pub(super) fn counts_sentence(&self) -> String {
        tally(self.measured, self.pending, self.failed, self.skipped - self.failed, self.open)
    }

    pub(super) fn error_sentence(&self) -> Option<String> {
        let (rmse, guess) =
            (quantity(self.rmse?, &self.unit), quantity(self.mean_guess_rmse?, &self.unit));
        let rows = if self.is_under_ranges {
            "within the ranges"
        } else if self.open + self.pending > 0 {
            "on the open rows"
        } else {
            "on a measured row, predicted from the others"
        };
        let range = format!("{} to {}", rounded(self.rmse_low?, 2), rounded(self.rmse_high?, 2));
        let relative = self.relative_error.map_or(String::new(), |share| {
            format!(
                " The results span decades, and the error on a typical row is about {}% of its \
                 value.",
                rounded(100.0 * share, 2)
            )
        });
        Some(format!(
            "Typical error (RMSE) {rows}: about {rmse} ({range}). Guessing the mean: \
             {guess}.{relative}"
        ))
    }

    pub(super) fn repeats_sentence(&self) -> Option<String> {
        Some(format!(
            "Repeats of one row scatter by {}, so no prediction of a single result can be better.",
            quantity(self.repeatability?, &self.unit)
        ))
    }

    pub(super) fn validation_sentence(&self) -> Option<String> {
        let validation = self.validation.as_ref()?;
        let [error, bias] =
            [validation.rmse, validation.bias].map(|figure| quantity(figure, &self.unit));
        let fit = validation
            .slope
            .zip(validation.r2)
            .map_or(String::new(), |(slope, r2)| format!(", slope {slope:.2}, R² {r2:.2}"));
        let warning = if self.rmse_high.is_some_and(|high| validation.rmse > high) {
            " That is worse than the model expects: go by this figure."
        } else {
            ""
        };
        Some(format!(
            "On {} of {}, the error is {error}: bias {bias}{fit}, and {:.0}% lie in their 90% \
             intervals.{warning}",
            counted(validation.rows, "row"),
            validation.table,
            100.0 * validation.coverage
        ))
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

impl Effect {
    pub(super) fn sentence(&self, unit: &str) -> Option<String> {
        let points = || self.points.iter();
        let [low, high] = [
            points().min_by(|a, b| a.predicted.total_cmp(&b.predicted))?,
            points().max_by(|a, b| a.predicted.total_cmp(&b.predicted))?,
        ]
        .map(|point| {
            let value = match &point.value {
                InputValue::Number(number) => rounded(*number, 3),
                InputValue::Level(name) if name.is_empty() => "blank".into(),
                InputValue::Level(name) => name.clone(),
            };
            format!("{} at {value}", quantity(point.predicted, unit))
        });
        let caveat = if self.moves_with.is_empty() {
            String::new()
        } else {
            format!(" It moves together with {}.", self.moves_with.join(", "))
        };
        Some(format!("With {}, the mean prediction goes from {low} to {high}.{caveat}", self.name))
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
        for line in self
            .goal
            .iter()
            .flat_map(|goal| [&goal.advice, &goal.best])
            .filter(|line| !line.is_empty())
        {
            writeln!(f, "{}", printable(line))?;
        }
        for target in &self.targets {
            // With a goal, it is no longer the error over the whole table that decides.
            let learns_all = self.goal.is_none();
            writeln!(
                f,
                "{}",
                printable(
                    format!("{}: {}", target.name, if learns_all { &target.advice } else { "" })
                        .trim_end()
                )
            )?;
            let inputs = Some(target.notable_inputs())
                .filter(|list| !list.is_empty())
                .map(|list| format!("Inputs that matter most: {list}."));
            let lines = [
                target.validation_sentence(),
                Some(target.counts_sentence()),
                target.error_sentence(),
                target.repeats_sentence(),
                target.forecast_sentence().filter(|_| learns_all),
                inputs,
            ]
            .into_iter()
            .flatten();
            let classes = target.classes.iter().flat_map(|status| {
                [
                    status.sentences(),
                    vec![status.counts_sentence()],
                    status.doubtful.iter().map(DoubtfulLabel::sentence).collect(),
                ]
                .concat()
            });
            lines
                .chain(classes)
                .chain(
                    target
                        .effects
                        .iter()
                        .take(3)
                        .filter_map(|effect| effect.sentence(&target.unit)),
                )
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
        let mut columns = vec![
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
                let doubtful = target
                    .classes
                    .iter()
                    .flat_map(|status| &status.doubtful)
                    .map(|label| label.row);
                Vec::from_iter(
                    target
                        .suspects
                        .iter()
                        .map(|suspect| suspect.row)
                        .chain(doubtful)
                        .map(|row| row.to_string()),
                )
                .join(" ")
            }),
            numbers("failed", &|target| Some(target.failed as f64)),
            numbers("rmse_low", &|target| target.rmse_low),
            numbers("rmse_high", &|target| target.rmse_high),
            numbers("relative_error", &|target| target.relative_error),
            numbers("repeatability", &|target| target.repeatability),
        ];
        if self.targets.iter().any(|target| target.validation.is_some()) {
            let of = |name: &str, figure: fn(&Validation) -> Option<f64>| {
                numbers(&format!("validation_{name}"), &|target| {
                    figure(target.validation.as_ref()?)
                })
            };
            columns.extend([
                of("rows", |v| Some(v.rows as f64)),
                of("rmse", |v| Some(v.rmse)),
                of("bias", |v| Some(v.bias)),
                of("slope", |v| v.slope),
                of("r2", |v| v.r2),
                of("coverage", |v| Some(v.coverage)),
            ]);
        }
        if self.targets.iter().any(|target| target.classes.is_some()) {
            let of = |name: &str, figure: fn(&ClassStatus) -> Option<f64>| {
                numbers(name, &|target| figure(target.classes.as_ref()?))
            };
            columns.extend([
                of("accuracy", |status| status.accuracy),
                of("accuracy_low", |status| status.accuracy_low),
                of("accuracy_high", |status| status.accuracy_high),
                of("accept_share", |status| status.accept_share),
                of("accept_confidence", |status| status.accept_confidence),
                of("validation_accuracy", |status| Some(status.validation.as_ref()?.accuracy)),
            ]);
        }
        if let Some(goal) = &self.goal {
            columns.extend([
                numbers("best_row", &|_| goal.best_row.map(|row| row as f64)),
                numbers("improve_chance", &|_| goal.improve_chance),
                texts("goal_advice", &|_| goal.advice.clone()),
            ]);
        }
        Listing::new(columns)
    }
}
