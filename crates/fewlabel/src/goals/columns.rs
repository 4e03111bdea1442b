//! The columns that goals and formulas add to an answer.

use crate::classes::{Guess, likeliest};
use crate::stage::{Candidate, Stage};
use crate::table::{Column, Value};
use crate::wording::tidy;
use crate::{Campaign, Error, Level};
use fewlabel_alr_strategies::Prediction;
use fewlabel_engine::{Outlook, Source};
use fewlabel_linalg::select_rows;

impl Campaign {
    /// Each formula that the table has no column for.
    pub(crate) fn formula_columns(&self, rows: &[Candidate]) -> Vec<Column> {
        let column = |known: &super::Known| {
            let formula =
                known.formula.as_ref().filter(|_| self.sheet.position(&known.name).is_none())?;
            let value = |row: &Candidate| match row {
                Candidate::Listed(row) => known.values[*row],
                Candidate::Invented(point) => formula.at(|input| point[input]),
            };
            Some(Column::of_numbers(&known.name, rows.iter().map(value).map(tidy)))
        };
        self.brief.known.iter().filter_map(column).collect()
    }

    /// `_predicted` for each goal, `goal_chance` and `why`.
    pub(crate) fn goal_columns(&self, rows: &[Candidate]) -> Result<Vec<Column>, Error> {
        if self.brief.goals.is_empty() {
            return Ok(Vec::new());
        }
        let stage = self.stage(&self.results, rows.iter().cloned())?;
        let outlook = stage.outlook(self)?;
        let mut columns = Vec::new();
        for source in self.brief.sources() {
            let values = self
                .estimates(&stage, source, &stage.others)?
                .into_iter()
                .map(|estimate| estimate.value);
            columns.push(Column::of_numbers(
                format!("{}_predicted", self.brief.name(source, &self.targets)),
                values,
            ));
        }
        columns.extend(self.class_columns(&stage, &stage.others, "predicted")?);
        let chance = |&row: &usize| if self.can_seek() { outlook.chance(row) } else { f64::NAN };
        columns.push(Column::of_numbers("goal_chance", stage.others.iter().map(chance)));
        let holders = outlook.front(&Vec::from_iter(
            outlook.measured().iter().copied().filter(|&row| outlook.qualifies(row)),
        ));
        columns.push(Column::new(
            "why",
            stage.others.iter().map(|&row| Value::Text(self.reason(&outlook, &holders, row))),
        ));
        Ok(columns)
    }

    /// For each target that must have a class, the likeliest one of some rows of a stage.
    pub(super) fn class_columns(
        &self,
        stage: &Stage,
        rows: &[usize],
        suffix: &str,
    ) -> Result<Vec<Column>, Error> {
        let column = |target: usize| {
            let own = &self.targets[target];
            let guesses = stage
                .models
                .class_fit(target)
                .map(|fit| likeliest(fit, select_rows(stage.models.inputs(), rows).as_ref()))
                .transpose()?;
            let name = |(&row, guess): (&usize, Option<Guess>)| {
                stage.results[target]
                    .get(row)
                    .class()
                    .or(guess.map(|guess| guess.class))
                    .map_or("", |class| own.class_name(class))
            };
            Ok(Column::new(
                format!("{}_{suffix}", own.name),
                rows.iter().zip(guesses.unwrap_or_default()).map(name).map(Value::Text),
            ))
        };
        self.brief.class_targets().map(column).collect()
    }

    /// The true value of one quantity in some rows of a stage, with its 90% interval.
    pub(crate) fn estimates(
        &self,
        stage: &Stage,
        source: Source,
        rows: &[usize],
    ) -> Result<Vec<Prediction>, Error> {
        let exactly = |value: f64| Prediction::new(value, 0.0, value, value);
        Ok(match source {
            Source::Known(column) => {
                rows.iter().map(|&row| exactly(tidy(stage.known[column][row]))).collect()
            }
            Source::Target(target) if self.results[target].readings().next().is_none() => {
                vec![exactly(f64::NAN); rows.len()]
            }
            Source::Target(target) => stage
                .models
                .fit(target)
                .gp()
                .estimate(select_rows(stage.models.inputs(), rows).as_ref(), Level::default())?,
        })
    }

    /// Why a row was picked, where the `holders` are the best so far.
    fn reason(&self, outlook: &Outlook<'_>, holders: &[usize], row: usize) -> &'static str {
        if self.options.chosen_strategy().name() == "bl" {
            return "picked at random";
        } else if !self.can_seek() {
            return "spreads out the first results";
        }
        let merits = outlook.merits(row);
        let leads = holders.iter().all(|&holder| {
            outlook.merits(holder).iter().zip(&merits).any(|(theirs, own)| own > theirs)
        });
        match (merits.len(), outlook.chance(row) >= 0.5) {
            (0, true) => "likely to meet the specification",
            (0, false) => "may meet the specification",
            (_, true) if holders.is_empty() => "may be the first to qualify",
            (1, true) if leads => "expected to beat the best so far",
            (_, true) if leads => "expected to improve the trade-off",
            (_, false) if leads && self.brief.has_requirements() => {
                "better, if it meets the specification"
            }
            (_, false) if leads => "better, if the run works",
            _ => "not expected to lead, but uncertain enough to try",
        }
    }
}
