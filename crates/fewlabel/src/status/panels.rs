//! The figures of a status.

use super::assessment::Assessment;
use super::summary::{Effect, InputValue, TargetStatus};
use crate::figures;
use crate::predictor::Predictor;
use crate::{Error, Level, Outcome};
use fewlabel_engine::Results;
use fewlabel_linalg::{Pca, select_rows};
use fewlabel_report::{Panel, Series};

const MOST_DOTS: usize = 2000;
const CURVE_POINTS: usize = 6;

/// All of a target's effects share one vertical axis, so that their sizes can be compared.
pub(super) fn effect(status: &TargetStatus, effect: &Effect) -> Panel {
    let all =
        || status.effects.iter().flat_map(|effect| &effect.points).map(|point| point.predicted);
    let low = all().fold(f64::MAX, f64::min);
    let high = all().fold(f64::MIN, f64::max);
    let margin = (0.12 * (high - low)).max(1e-6 * high.abs()).max(1e-300);
    let panel = Panel::new(
        &format!("Effect of {}", effect.name),
        &effect.name,
        &format!("predicted {}", status.name),
    )
    .y_range(low - margin, high + margin);
    let mut curve = Vec::new();
    let mut levels = Vec::new();
    for point in &effect.points {
        match &point.value {
            InputValue::Number(value) => curve.push((*value, point.predicted)),
            InputValue::Level(name) => {
                levels.push(String::from_iter(name.chars().take(44 / effect.points.len())))
            }
        }
    }
    if levels.is_empty() {
        panel.with([Series::line("", 5, curve)])
    } else {
        panel.categories(levels).with([Series::bars(
            "",
            5,
            effect.points.iter().map(|point| point.predicted),
        )])
    }
}

impl Assessment<'_> {
    /// The table does not say in which order it was measured, so the parts are random ones.
    pub(super) fn learning_curve(
        &self,
        status: &TargetStatus,
        rmse: f64,
        guess: f64,
    ) -> Result<Panel, Error> {
        let all = self.predictor.rows.len();
        let mut past = Vec::new();
        let mut counts = Vec::from_iter(
            (1..CURVE_POINTS).map(|step| all * step / CURVE_POINTS).filter(|&count| count >= 5),
        );
        counts.dedup();
        for count in counts {
            // The other targets are left empty, so that only this one is fitted.
            let mut parts = vec![Results::new(self.results.rows()); self.target + 1];
            self.predictor.rows[..count]
                .iter()
                .for_each(|&row| parts[self.target].set(row, self.results.get(row).clone()));
            let predictor = &Predictor::fit_aside(
                self.campaign.options.model,
                self.sample,
                &parts,
                self.target,
            )?;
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
        let now = status.rmse_low.zip(status.rmse_high);
        let ranges = now
            .into_iter()
            .chain(status.forecast.iter().map(|step| (step.rmse_low, step.rmse_high)));
        let top = past
            .iter()
            .fold(guess.max(status.rmse_high.unwrap_or(0.0)), |top, point| top.max(point.1));
        let forecast = (future.len() > 1)
            .then(|| Series::line("forecast, with its range", 1, future).band(ranges));
        Ok(Panel::new("Learning curve", "labels", "typical error")
            .y_range(0.0, 1.1 * top)
            .with([guide])
            .with(forecast)
            .with([Series::line("so far", 0, past)]))
    }

    pub(super) fn agreement(&self) -> Result<Panel, Error> {
        let left_out = self.predictor.leave_one_out(Level::default())?;
        let points = self
            .predictor
            .believed()
            .take(MOST_DOTS)
            .map(|(position, label)| (label, left_out[position].value))
            .collect();
        Ok(figures::agreement("measured rows", points))
    }

    pub(super) fn map(&self, suggested: &[usize]) -> Result<Panel, Error> {
        let x = self.sample.pool.inputs();
        let dots = x.subrows(0, x.nrows().min(MOST_DOTS));
        let pca = Pca::fit(dots, 2)?;

        let in_state = |state: Outcome| {
            select_rows(
                x,
                &Results::rows_where(std::slice::from_ref(self.results), |outcome| {
                    *outcome == state
                }),
            )
        };
        let groups = [
            ("measured", 0, select_rows(x, &self.predictor.rows)),
            ("pending", 2, in_state(Outcome::Pending)),
            ("failed", 7, in_state(Outcome::Failed)),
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
