//! The figures that any regression study can draw.

use super::{Measure, Results, Setting};
use crate::{Error, Output};
use fewlabel_report::{Figure, Panel, Series};
use fewlabel_stats::Alternative;

pub(super) const MEASURES: [Measure; 2] = [Measure::Rmse, Measure::Cc];

impl Results {
    /// A method keeps its colour and marker from figure to figure.
    fn style(&self, method: &str, position: usize) -> usize {
        self.methods(Setting::Transductive)
            .iter()
            .position(|name| name == method)
            .unwrap_or(position)
    }

    /// RMSE and CC against the number of labels: a pair of panels for each of `tables`.
    pub fn curves_figure(
        &self,
        setting: Setting,
        tables: impl IntoIterator<Item = usize>,
    ) -> Result<Figure, Error> {
        let scores = [self.scores(setting, Measure::Rmse)?, self.scores(setting, Measure::Cc)?];
        let mut panels = Vec::new();
        for table in tables {
            let results = &self.tables()[table];
            let labels = results.runs[0].labels.iter().map(|&count| count as f64);
            for scores in &scores {
                let lines = scores.methods().iter().enumerate().map(|(method, name)| {
                    Series::line(
                        name,
                        self.style(name, method),
                        labels.clone().zip(scores.curve(table, method).iter().copied()),
                    )
                });
                panels.push(
                    Panel::new(
                        &results.facts.name,
                        "labels",
                        &scores.measure().name().to_uppercase(),
                    )
                    .with(lines),
                );
            }
        }
        let size = if panels.len() > 2 { (350.0, 290.0) } else { (480.0, 380.0) };
        Ok(Figure::new(4, panels).panel_size(size.0, size.1))
    }

    /// The AUC ratios as bars, for each data set and on average.
    pub fn ratios_figure(&self, setting: Setting, measures: &[Measure]) -> Result<Figure, Error> {
        let groups: Vec<&str> = self
            .tables()
            .iter()
            .map(|table| table.facts.name.as_str())
            .chain([self.average_name()])
            .collect();
        let mut panels = Vec::new();
        for &measure in measures {
            let scores = self.scores(setting, measure)?;
            let bars = scores.methods().iter().enumerate().map(|(method, name)| {
                Series::bars(
                    name,
                    self.style(name, method),
                    scores.ratios(method).into_iter().chain([scores.mean_ratio(method)]),
                )
            });
            let title = format!(
                "{}: {} is better",
                measure.name().to_uppercase(),
                if measure == Measure::Cc { "higher" } else { "lower" }
            );
            let baseline = Series::guide("", [(0.5, 1.0), (groups.len() as f64 + 0.5, 1.0)]);
            let y_label = format!("AUC, as a ratio to {}", scores.methods()[0]);
            panels.push(
                Panel::new(&title, "data set", &y_label)
                    .categories(groups.clone())
                    .with(bars)
                    .with([baseline]),
            );
        }
        let group_width = (11 * self.methods(setting).len()).max(105);
        Ok(Figure::new(1, panels).panel_size((120 + groups.len() * group_width) as f64, 340.0))
    }

    /// Everything that makes sense without knowing what the study is about.
    pub(crate) fn report(&self, output: &mut Output) -> Result<(), Error> {
        output.table("table1", "The data", &self.data_table(), &[])?;
        for (number, setting) in
            (1..).step_by(2).zip([Setting::Transductive, Setting::Inductive, Setting::Ablation])
        {
            if self.methods(setting).is_empty() {
                continue;
            }
            output.page().heading(match setting {
                Setting::Transductive => "Scored on the pool (transductive)",
                Setting::Inductive => "Scored on held-out rows (inductive)",
                Setting::Ablation => "Ablation",
            });
            let curves = self.curves_figure(setting, 0..self.tables().len())?;
            output.figure(
                &format!("fig{number}"),
                "Learning curves, as means over the runs.",
                &curves,
            )?;
            let ratios = self.ratios_figure(setting, &MEASURES)?;
            output.figure(&format!("fig{}", number + 1), "Areas under those curves.", &ratios)?;
        }
        output.page().heading("Ranks and tests, on the pool");
        output.table("table2", "Ranks by AUC", &self.ranks_table()?, &[])?;
        if self.methods(Setting::Transductive).len() > 1 {
            let dunn = self.tests_table(|scores| scores.pooled_dunn(Alternative::TwoSided))?;
            output.table(
                "table3",
                "Dunn's test on all runs, pooled: adjusted two-sided p",
                &dunn,
                &[],
            )?;
            self.report_paired_tests("table4", output)?;
        }
        Ok(())
    }
}
