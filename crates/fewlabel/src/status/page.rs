//! A status as one page, for someone who will not read a table of numbers.

use super::assessment::Assessment;
use super::summary::{Status, TargetStatus, Validation};
use super::{panels, provenance};
use crate::figures::{self, show};
use crate::table::{Listing, Value};
use crate::wording::{quantity, rounded};
use crate::{Campaign, ClassStatus, Error};
use fewlabel_report::{Page, Table};

const SUGGESTED_ROWS: usize = 5;
/// Of the table's own.
const SHOWN_COLUMNS: usize = 14;

impl Campaign {
    /// The status as a self-contained HTML page, with figures and the next rows to measure.
    pub fn status_page(&self) -> Result<String, Error> {
        self.page_of(&self.status()?)
    }

    /// The same for a status of this campaign that is already at hand. One with a validation gives
    /// a validation page.
    pub fn page_of(&self, status: &Status) -> Result<String, Error> {
        Ok(self.report(status)?.to_html())
    }

    pub(crate) fn report(&self, status: &Status) -> Result<Page, Error> {
        let is_validation = status.targets.iter().any(|target| {
            target.validation.is_some()
                || target.classes.as_ref().is_some_and(|classes| classes.validation.is_some())
        });
        let mut page = Page::new(&format!(
            "{} of {}",
            if is_validation { "Validation" } else { "Status" },
            self.sheet.file_name()
        ));
        if is_validation {
            page.text(&format!("Date: {} (UTC).", provenance::today()));
            for target in &status.targets {
                if let Some(sentence) =
                    target.classes.as_ref().and_then(ClassStatus::validation_sentence)
                {
                    page.heading(&target.name);
                    page.notice(&sentence);
                }
                target
                    .validation
                    .iter()
                    .for_each(|validation| write_validation(target, validation, &mut page));
            }
        } else {
            self.write_status(status, &mut page)?;
        }
        if !status.notes.is_empty() {
            page.heading("Notes");
            status.notes.iter().for_each(|note| page.text(note));
        }
        page.heading("How the table was read");
        self.reading().iter().skip(1).for_each(|line| page.text(line));
        page.text(&self.provenance());
        Ok(page)
    }

    fn write_status(&self, status: &Status, page: &mut Page) -> Result<(), Error> {
        let sample = self.sample()?;
        let results = sample.own(&self.results);
        let suggested = self.suggest(SUGGESTED_ROWS)?;
        match &status.goal {
            Some(goal) => page.notice(&goal.advice),
            None => status
                .targets
                .iter()
                .for_each(|target| page.notice(&format!("{}: {}", target.name, target.advice))),
        }
        // A typing error can turn the decision, so it stands beside it.
        for target in &status.targets {
            target.suspects.iter().for_each(|one| page.notice(&format!("{}: {one}", target.name)));
        }
        // The table's own cells may be outdated by the labels file.
        let outdated = self.targets.iter().filter(|_| !self.entry_rows.is_empty());
        let outdated = Vec::from_iter(outdated.map(|target| target.name.as_str()));
        if let Some(goal) = &status.goal {
            self.write_goal(goal, page)?;
            if goal.best_row.is_some() {
                page.tables([(
                    "The best rows; those that are measured 0 times are untried",
                    &table_of(&self.best(SUGGESTED_ROWS)?, &outdated),
                )]);
            }
        }
        if suggested.rows() > 0 {
            page.tables([(
                "What to measure next, the best first",
                &table_of(&suggested, &outdated),
            )]);
        }
        let on_the_map = if suggested.is_detached() { &[] } else { suggested.sheet_rows() };
        for (target, (predictor, status)) in
            self.predictors()?.iter().zip(&status.targets).enumerate()
        {
            let assessment = Assessment {
                campaign: self,
                sample: &sample,
                target,
                results: &results[target],
                predictor,
            };
            assessment.write(status, on_the_map, page)?;
        }
        Ok(())
    }
}

impl Assessment<'_> {
    fn write(
        &self,
        status: &TargetStatus,
        suggested: &[usize],
        page: &mut Page,
    ) -> Result<(), Error> {
        page.heading(&status.name);
        let sentences =
            [Some(status.counts_sentence()), status.error_sentence(), status.repeats_sentence()];
        page.text(&Vec::from_iter(sentences.into_iter().flatten()).join(" "));
        status.classes.iter().for_each(|classes| classes.write(page));
        if let (Some(rmse), Some(guess)) = (status.rmse, status.mean_guess_rmse) {
            let caption = "The error that the model expects, from parts of your results and from \
                           all. Where the curve is flat, more labels help little.";
            show(page, caption, self.learning_curve(status, rmse, guess)?);
            show(
                page,
                "Each measured row, predicted from the others. A perfect model would put all on \
                 the diagonal.",
                self.agreement()?,
            );
        }
        show(
            page,
            "The candidates, flattened to two directions so that similar rows lie close together.",
            self.map(suggested)?,
        );

        let mut forecast = Table::new(["more labels", "expected error", "range"]);
        for step in &status.forecast {
            forecast.push([
                step.labels.to_string(),
                quantity(step.rmse, &status.unit),
                format!("{} to {}", rounded(step.rmse_low, 2), rounded(step.rmse_high, 2)),
            ]);
        }
        let mut inputs = Table::new(["input", "share"]);
        status.inputs.iter().take(8).for_each(|input| {
            inputs.push([input.name.clone(), format!("{:.0}%", 100.0 * input.share)])
        });
        let tables = [
            ("What more labels should bring", &forecast),
            ("What the predictions depend on", &inputs),
        ];
        page.tables(tables.into_iter().filter(|(_, table)| !table.rows().is_empty()));
        for effect in &status.effects {
            figures::show_small(
                page,
                &effect.sentence(&status.unit).unwrap_or_default(),
                panels::effect(status, effect),
            );
        }
        Ok(())
    }
}

fn write_validation(status: &TargetStatus, validation: &Validation, page: &mut Page) {
    page.heading(&status.name);
    page.notice(&status.validation_sentence().unwrap_or_default());
    page.text(&format!(
        "The model learnt from {} measured rows, and from no row of {}. SHA-256 checksum of that \
         table, as CSV: {}.",
        status.measured, validation.table, validation.checksum
    ));
    let points = validation.samples.iter().map(|sample| (sample.measured, sample.prediction.value));
    show(
        page,
        "A perfect model would put all samples on the diagonal.",
        figures::agreement("samples", points.collect()),
    );
    let mut table =
        Table::new(["row", "ID", "measured", "predicted", "error", "90% interval", "trust"]);
    for sample in &validation.samples {
        let [measured, value, low, high] = [
            sample.measured,
            sample.prediction.value,
            sample.prediction.low,
            sample.prediction.high,
        ]
        .map(|figure| rounded(figure, 4));
        let error = rounded(sample.prediction.value - sample.measured, 2);
        table.push([
            sample.row.to_string(),
            sample.id.clone(),
            measured,
            value,
            error,
            format!("{low} to {high}"),
            sample.trust.into(),
        ]);
    }
    page.tables([("The samples", &table)]);
}

fn table_of(listing: &Listing<'_>, without: &[&str]) -> Table {
    let is_own = Vec::from_iter(listing.own_columns().map(|own| own.is_some()));
    let is_filled = |column: usize| {
        (0..listing.rows())
            .any(|row| listing.typed(row).nth(column).is_some_and(|cell| !cell.is_empty()))
    };
    let shown = Vec::from_iter(listing.names().enumerate().map(|(column, name)| {
        (is_own[column] || column < 2 + SHOWN_COLUMNS && !without.contains(&name))
            && is_filled(column)
    }));
    let is_shown = |column: usize| shown[column];
    let mut table =
        Table::new(listing.names().enumerate().filter(|cell| is_shown(cell.0)).map(|cell| cell.1));
    let spelt = |(column, value): (usize, Value<'_>)| match value {
        Value::Number(number)
            if is_own[column]
                && number.abs() < 1e-3
                && listing.names().nth(column) == Some("goal_chance") =>
        {
            "0".into()
        }
        Value::Number(number) if is_own[column] => rounded(number, 3),
        _ => value.to_string(),
    };
    (0..listing.rows()).for_each(|row| {
        table.push(listing.typed(row).enumerate().filter(|cell| is_shown(cell.0)).map(spelt))
    });
    table
}
