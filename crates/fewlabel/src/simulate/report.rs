//! A simulation as a table, in sentences and as a page.

use super::curves::{Curve, Curves, ExampleRun};
use super::trial::Trial;
use crate::Model;
use crate::figures::{self, show};
use crate::table::{Column, Listing, Note, NoteKind, Remedy, Value};
use crate::wording::{counted, quantity, rounded};
use fewlabel_report::{Page, Panel, Series, Table};

/// Mean learning curves for each target and strategy.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub(super) table: String,
    pub(super) provenance: String,
    pub(super) inputs: String,
    pub(super) has_goals: bool,
    /// The name of the goal, if there is just one beside any requirements.
    pub(super) goal: Option<String>,
    pub(super) model: Model,
    pub(super) trial: Trial,
    pub(super) targets: Vec<Curves>,
    pub(super) notes: Vec<Note>,
}

impl Curves {
    fn spelt(&self, error: f64) -> String {
        if self.is_classes {
            format!("{}%", rounded(100.0 * error, 2))
        } else {
            quantity(error, &self.unit)
        }
    }

    fn sentence(&self, curve: &Curve) -> String {
        let last = self.labels.len() - 1;
        let (labels, saved) = (self.labels[last], curve.saved[last].round());
        let [own, random] = [curve, &self.strategies[0]].map(|curve| self.spelt(curve.error[last]));
        let outcome = match saved {
            1.0.. => {
                format!("It reaches their error with {} labels, and saves {saved}.", labels - saved)
            }
            ..=-1.0 => {
                format!("They reach its error with {} labels, so it saves none.", labels + saved)
            }
            _ => "It saves no labels.".into(),
        };
        format!(
            "After {labels} labels of {}, {} has an error of {own}, and random rows {random}. {outcome}",
            self.target, curve.strategy
        )
    }

    fn write(&self, page: &mut Page) {
        page.heading(&self.target);
        let measure =
            if self.is_classes { "share of wrong classes" } else { "typical error (RMSE)" };
        self.strategies[1..].iter().for_each(|curve| page.notice(&self.sentence(curve)));

        let lines = self.strategies.iter().enumerate().map(|(style, curve)| {
            Series::line(
                &curve.strategy,
                style,
                self.labels.iter().copied().zip(curve.error.iter().copied()),
            )
        });
        show(
            page,
            "The error over the whole pool as labels come in. Lower is better.",
            Panel::new("Learning curves", "labels", measure).with(lines),
        );
        let ExampleRun { strategy, agreement, all, picked } = &self.example;
        if !self.is_classes {
            show(
                page,
                &format!("The rows that were not measured, at the end of one run of {strategy}."),
                figures::agreement("other rows", agreement.clone()),
            );
        }
        let marks = Series::points("picked", 1, picked.iter().copied());
        show(
            page,
            &format!(
                "The rows that {strategy} picked in one run. Similar rows lie close together."
            ),
            figures::map(all.iter().copied()).with([marks]),
        );

        let mut table = Table::new(
            ["labels"]
                .into_iter()
                .chain(self.strategies.iter().map(|curve| curve.strategy.as_str())),
        );
        for (point, labels) in self.labels.iter().enumerate() {
            table.push(
                [labels.to_string()]
                    .into_iter()
                    .chain(self.strategies.iter().map(|curve| self.spelt(curve.error[point]))),
            );
        }
        page.tables([(&*format!("The {measure}"), &table)]);
    }
}

impl Simulation {
    /// A row for each target, strategy and label count: `target`, `strategy`, `model`, `labels`,
    /// `rmse`, `held_out_rmse`, `random_rmse` and `labels_saved`. With goals, `best`, `shortfall` and
    /// `random_shortfall` follow, and with classes `error` and `random_error`.
    pub fn listing(&self) -> Listing<'static> {
        let mut columns = [
            "target",
            "strategy",
            "model",
            "labels",
            "rmse",
            "held_out_rmse",
            "random_rmse",
            "labels_saved",
        ]
        .into_iter()
        .chain(["best", "shortfall", "random_shortfall", "error", "random_error"])
        .map(|name| Column::new(name, []))
        .collect::<Vec<_>>();
        let model = self.model.to_string();
        for curves in &self.targets {
            for curve in &curves.strategies {
                for (point, &labels) in curves.labels.iter().enumerate() {
                    let random = &curves.strategies[0];
                    let only = |is_classes: bool, errors: &[f64]| {
                        if curves.is_classes == is_classes { errors[point] } else { f64::NAN }
                    };
                    let numbers = [
                        labels,
                        only(false, &curve.error),
                        only(false, &curve.held_out_error),
                        only(false, &random.error),
                        (10.0 * curve.saved[point]).round() / 10.0 + 0.0,
                        curve.best[point],
                        curve.shortfall[point],
                        random.shortfall[point],
                        only(true, &curve.error),
                        only(true, &random.error),
                    ];
                    let cells = [&curves.target, &curve.strategy, &model]
                        .map(|text| Value::Text(text))
                        .into_iter()
                        .chain(numbers.map(Value::Number));
                    columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
                }
            }
        }
        columns.retain(|column| match column.name() {
            "best" | "shortfall" | "random_shortfall" => self.has_goals,
            "error" | "random_error" => self.targets.iter().any(|curves| curves.is_classes),
            _ => true,
        });
        Listing::new(columns).with_remarks(self.notes.clone())
    }

    /// For each target and strategy, what it would have saved.
    pub fn summary(&self) -> Vec<String> {
        if self.has_goals {
            return self.targets[0].strategies[1..]
                .iter()
                .map(|curve| self.goal_sentence(curve))
                .collect();
        }
        self.targets
            .iter()
            .flat_map(|curves| curves.strategies[1..].iter().map(|curve| curves.sentence(curve)))
            .collect()
    }

    fn goal_sentence(&self, curve: &Curve) -> String {
        let Curves { labels, strategies, .. } = &self.targets[0];
        let last = labels.len() - 1;
        if curve.shortfall[last].is_nan() {
            return "No row of the table meets the requirements, so there is nothing to find."
                .into();
        }
        let [own, random] = [curve, &strategies[0]].map(|curve| match &self.goal {
            Some(name) if curve.best[last].is_finite() => {
                format!("{name} {}", quantity(curve.best[last], ""))
            }
            _ => format!("{:.0}% of what the pool offers", 100.0 * (1.0 - curve.shortfall[last])),
        });
        let saved = curve.saved[last].round();
        let outcome = if saved >= 1.0 {
            format!(
                "It gets as far as they do with {} labels, and saves {saved}.",
                labels[last] - saved
            )
        } else {
            "It saves no labels.".into()
        };
        format!(
            "After {} labels, {} has on average found {own}, and random rows {random}. {outcome}",
            labels[last], curve.strategy
        )
    }

    /// What the figures rest on: that every input is known before measuring. To be shown last.
    pub fn premises(&self) -> Vec<Note> {
        let premise = Note::new(
            NoteKind::Caution,
            format!("All this assumes that you know these before you measure: {}.", self.inputs),
        );
        let premise =
            premise.remedy(Remedy::option("leave out any that is itself a result", "ignore"));
        [premise]
            .into_iter()
            .chain(self.notes.iter().filter(|note| note.kind == NoteKind::Caution).cloned())
            .collect()
    }

    /// A self-contained HTML page.
    pub fn page(&self) -> String {
        let mut page = Page::new(&format!("What choosing rows would have saved on {}", self.table));
        let model =
            if self.model == Model::Ridge { "ridge regression" } else { "a Gaussian process" };
        page.text(&format!(
            "The results were hidden and handed out {} at a time, to each strategy and to random choice. All use the same model, {model}. Errors are means over {}, each on a random 80% of the rows.",
            self.trial.batch, counted(self.trial.runs.get().into(), "run")
        ));
        self.premises()
            .iter()
            .take(1)
            .chain(&self.notes)
            .for_each(|note| page.notice(&note.to_string()));
        if self.has_goals {
            self.summary().iter().for_each(|sentence| page.notice(sentence));
            let Curves { labels, strategies, .. } = &self.targets[0];
            let line = |(style, curve): (usize, &Curve)| {
                Series::line(
                    &curve.strategy,
                    style,
                    labels
                        .iter()
                        .copied()
                        .zip(curve.shortfall.iter().copied())
                        .filter(|point| point.1.is_finite()),
                )
            };
            show(
                &mut page,
                "How much of the best that the pool offers is still to be found. Lower is better.",
                Panel::new("The search", "labels", "shortfall")
                    .with(strategies.iter().enumerate().map(line)),
            );
        } else {
            self.targets.iter().for_each(|curves| curves.write(&mut page));
        }
        page.text(&self.provenance);
        page.to_html()
    }
}
