//! The goals' part of the status page.

use super::summary::GoalStatus;
use crate::figures::show;
use crate::{Campaign, Error};
use fewlabel_engine::{Source, Wish};
use fewlabel_report::{Page, Panel, Series};

impl Campaign {
    pub(crate) fn write_goal(&self, goal: &GoalStatus, page: &mut Page) -> Result<(), Error> {
        page.text(&format!("{} {}", self.brief.describe(&self.targets)[0], goal.best));
        if goal.best_row.is_none() || self.brief.sources().is_empty() {
            return Ok(());
        }
        let stage = self.stage(&self.results, [])?;
        let outlook = stage.outlook(self)?;
        let sources = self.brief.sources();
        let name = |source| self.brief.name(source, &self.targets);
        // One goal is drawn along the rows of the table, and more against the first.
        let others = Vec::from_iter(
            sources[1..].iter().copied().map(Some).chain((sources.len() == 1).then_some(None)),
        );
        for other in others {
            let number = |row: usize| stage.row_number(self, row).unwrap_or(0);
            let point = |&row: &usize| {
                (
                    other.map_or(number(row) as f64, |other| outlook.value(other, row)),
                    outlook.value(sources[0], row),
                )
            };
            let points = |keep: &dyn Fn(usize) -> bool| {
                Vec::from_iter(
                    outlook
                        .measured()
                        .iter()
                        .filter(|&&row| keep(row))
                        .map(point)
                        .filter(|point| point.0.is_finite() && point.1.is_finite()),
                )
            };
            let all = points(&|_| true);
            let marks = [
                ("may miss the specification", 0, points(&|row| !outlook.qualifies(row))),
                (
                    if self.brief.has_requirements() { "meets it" } else { "measured rows" },
                    2,
                    points(&|row| outlook.qualifies(row)),
                ),
                (
                    if goal.front.len() > 1 { "the front" } else { "the best" },
                    7,
                    points(&|row| goal.front.contains(&number(row))),
                ),
            ];
            let marks = marks
                .into_iter()
                .filter(|marks| !marks.2.is_empty())
                .map(|(name, style, points)| Series::points(name, style, points));
            let panel = Panel::new("The rows so far", other.map_or("row", name), name(sources[0]))
                .with(self.limit_lines([other, Some(sources[0])], &all))
                .with(marks);
            show(
                page,
                "Each measured row, as the model estimates it once the noise is allowed for.",
                panel,
            );
        }
        Ok(())
    }

    /// The limits and aims of the quantities on the two `axes`, across the `points`.
    fn limit_lines(&self, axes: [Option<Source>; 2], points: &[(f64, f64)]) -> Vec<Series> {
        let span = |of: fn(&(f64, f64)) -> f64| {
            [
                points.iter().map(of).fold(f64::MAX, f64::min),
                points.iter().map(of).fold(f64::MIN, f64::max),
            ]
        };
        let mut lines = Vec::new();
        for goal in self.brief.goals.iter().filter(|_| !points.is_empty()) {
            let limits = match goal.wish {
                Wish::Require(range) => vec![range.low(), range.high()],
                Wish::Aim(aim) => vec![aim],
                _ => Vec::new(),
            };
            for limit in limits.into_iter().filter(|limit| limit.is_finite()) {
                if axes[0] == Some(goal.source) {
                    lines.push(Series::guide(
                        "specification",
                        span(|point| point.1).map(|y| (limit, y)),
                    ));
                } else if axes[1] == Some(goal.source) {
                    lines.push(Series::guide(
                        "specification",
                        span(|point| point.0).map(|x| (x, limit)),
                    ));
                }
            }
        }
        lines
    }
}
