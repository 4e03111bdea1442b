//! A status as one page, for someone who will not read a table of numbers.

use super::assessment::Assessment;
use super::summary::{Status, TargetStatus};
use crate::figures::{self, show};
use crate::predictor::Predictor;
use crate::wording::quantity;
use crate::{Campaign, Error, Level, Outcome};
use fewlabel_engine::Results;
use fewlabel_linalg::{Pca, select_rows};
use fewlabel_report::{Page, Panel, Series, Table};

const SUGGESTED_ROWS: usize = 5;
const SHOWN_COLUMNS: usize = 12;
const MOST_DOTS: usize = 2000;
const CURVE_POINTS: usize = 6;

impl Campaign {
    /// The status as a self-contained HTML page, with figures and the next rows to measure.
    pub fn status_page(&self) -> Result<String, Error> {
        self.page_of(&self.status()?)
    }

    /// The same for a status of this campaign that is already at hand.
    pub fn page_of(&self, status: &Status) -> Result<String, Error> {
        let sample = self.sample()?;
        let results = sample.own(&self.results);
        let suggested = self.suggest(SUGGESTED_ROWS)?;
        let mut page = Page::new(&format!("Status of {}", self.sheet.file_name()));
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
            assessment.write(status, suggested.sheet_rows(), &mut page)?;
            self.untried_note(target, &self.inputs).inspect(|note| page.notice(&note.to_string()));
        }
        if suggested.rows() > 0 {
            let mut table = Table::new(suggested.names().take(SHOWN_COLUMNS));
            (0..suggested.rows())
                .for_each(|row| table.push(suggested.typed(row).map(|value| value.to_string())));
            page.heading("What to measure next");
            page.tables([("The best first", &table)]);
        }
        page.heading("How the table was read");
        self.reading()
            .iter()
            .skip(1)
            .map(String::as_str)
            .chain(self.inputs.notes())
            .for_each(|line| page.text(line));
        Ok(page.to_html())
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
        page.notice(&status.advice);
        page.text(&format!(
            "{} {}",
            status.counts_sentence(),
            status.error_sentence().unwrap_or_default()
        ));
        status.suspects.iter().for_each(|suspect| page.notice(&suspect.to_string()));

        if let (Some(rmse), Some(guess)) = (status.rmse, status.mean_guess_rmse) {
            let caption = "The error that the model expects, from parts of your results and from all. Where the curve is flat, more labels help little.";
            show(page, caption, self.learning_curve(status, rmse, guess)?);
            show(
                page,
                "Each measured row, predicted from the others. A perfect model would put all on the diagonal.",
                self.agreement()?,
            );
        }
        show(
            page,
            "The candidates, flattened to two directions so that similar rows lie close together.",
            self.map(suggested)?,
        );

        let (mut forecast, mut inputs) =
            (Table::new(["more labels", "expected error"]), Table::new(["input", "share"]));
        status.forecast.iter().for_each(|step| {
            forecast.push([step.labels.to_string(), quantity(step.rmse, &status.unit)])
        });
        status.inputs.iter().take(8).for_each(|input| {
            inputs.push([input.name.clone(), format!("{:.0}%", 100.0 * input.share)])
        });
        page.tables(
            [
                ("What more labels should bring", &forecast),
                ("What the predictions depend on", &inputs),
            ]
            .into_iter()
            .filter(|(_, table)| !table.rows().is_empty()),
        );
        Ok(())
    }

    /// The table does not say in which order it was measured, so the parts are random ones.
    fn learning_curve(&self, status: &TargetStatus, rmse: f64, guess: f64) -> Result<Panel, Error> {
        let all = self.predictor.rows.len();
        let mut past = Vec::new();
        let mut counts = Vec::from_iter(
            (1..CURVE_POINTS).map(|step| all * step / CURVE_POINTS).filter(|&count| count >= 5),
        );
        counts.dedup();
        for count in counts {
            let mut part = self.results.clone();
            self.predictor.rows[count..].iter().for_each(|&row| part.set(row, Outcome::Skipped));
            let predictor = &Predictor::fit_aside(self.campaign.options.model, self.sample, part)?;
            past.extend(
                Assessment { predictor, ..*self }
                    .errors()?
                    .map(|errors| (count as f64, errors.model)),
            );
        }
        past.push((all as f64, rmse));
        let future = Vec::from_iter(
            [(all as f64, rmse)]
                .into_iter()
                .chain(status.forecast.iter().map(|step| ((all + step.labels) as f64, step.rmse))),
        );
        let guide = Series::guide(
            "guessing the mean",
            [(past[0].0, guess), (future[future.len() - 1].0, guess)],
        );
        let top = past.iter().fold(guess, |top, point| top.max(point.1));
        let forecast = (future.len() > 1).then(|| Series::line("forecast", 1, future));
        Ok(Panel::new("Learning curve", "labels", "typical error")
            .y_range(0.0, 1.1 * top)
            .with([guide])
            .with(forecast)
            .with([Series::line("so far", 0, past)]))
    }

    fn agreement(&self) -> Result<Panel, Error> {
        let left_out = self.predictor.leave_one_out(Level::default())?;
        let set_aside = self.predictor.set_aside();
        let shown = (0..left_out.len()).filter(|label| !set_aside.contains(label)).take(MOST_DOTS);
        let points = Vec::from_iter(
            shown.map(|label| (self.predictor.labels[label], left_out[label].value)),
        );
        Ok(figures::agreement("measured rows", points))
    }

    fn map(&self, suggested: &[usize]) -> Result<Panel, Error> {
        let x = self.sample.pool.inputs();
        let dots = x.subrows(0, x.nrows().min(MOST_DOTS));
        let pca = Pca::fit(dots, 2)?;

        let pending = Results::rows_where(std::slice::from_ref(self.results), |outcome| {
            *outcome == Outcome::Pending
        });
        let groups = [
            ("measured", 0, select_rows(x, &self.predictor.rows)),
            ("pending", 2, select_rows(x, &pending)),
            (
                "suggested",
                1,
                self.sample.standardiser.apply(self.campaign.inputs.matrix(suggested).as_ref()),
            ),
        ];
        let marks = groups.iter().filter(|group| group.2.nrows() > 0).map(|(name, style, rows)| {
            Series::points(name, *style, pca.places(rows.as_ref()).into_iter().take(MOST_DOTS))
        });
        Ok(figures::map(pca.places(dots)).with(marks))
    }
}
