//! The default beside the other methods, and beside the truth about its own errors.

use super::{BASELINE, DEFAULT, SAME_MODEL};
use fewlabel_bench_harness::Error;
use fewlabel_bench_harness::regression::{Results, Scores};
use fewlabel_report::Table;
use fewlabel_stats::{Wilcoxon, benjamini_hochberg, first_reaching, mean, quantile};

pub(super) struct Compared<'a> {
    pub(super) results: &'a Results,
    pub(super) scores: &'a Scores,
    default: usize,
}

impl<'a> Compared<'a> {
    pub(super) fn new(results: &'a Results, scores: &'a Scores) -> Result<Self, Error> {
        let compared = Self { results, scores, default: 0 };
        Ok(Self { default: compared.position(DEFAULT)?, ..compared })
    }

    pub(super) fn position(&self, method: &str) -> Result<usize, Error> {
        let found = self.scores.methods().iter().position(|name| name == method);
        found
            .ok_or_else(|| Error::data("beyond", format!("add {method} to the manifest's methods")))
    }

    pub(super) fn counts(&self, table: usize) -> Vec<f64> {
        self.results.tables()[table].runs[0].labels.iter().map(|&count| count as f64).collect()
    }

    /// A row for each method, the best first.
    pub(super) fn methods(&self) -> Result<Table, Error> {
        let (scores, ours) = (self.scores, self.scores.ratios(self.default));
        let mut rivals =
            Vec::from_iter((0..scores.methods().len()).filter(|&method| method != self.default));
        rivals.sort_by(|&a, &b| scores.mean_ratio(a).total_cmp(&scores.mean_ratio(b)));
        let test = |&rival: &usize| Ok(Wilcoxon::default().test(&ours, &scores.ratios(rival))?.p);
        let p = benjamini_hochberg(&rivals.iter().map(test).collect::<Result<Vec<_>, Error>>()?)?;
        let mut table = Table::new(["method", "mean ratio", "default wins on", "p"]);
        let start = |method: usize| {
            [scores.methods()[method].clone(), format!("{:.3}", scores.mean_ratio(method))]
        };
        table.push(start(self.default));
        for (rival, p) in rivals.into_iter().zip(p) {
            let wins =
                ours.iter().zip(scores.ratios(rival)).filter(|(ours, rival)| *ours < rival).count();
            table.push(
                start(rival)
                    .into_iter()
                    .chain([format!("{wins} of {}", ours.len()), format!("{p:.3}")]),
            );
        }
        Ok(table)
    }

    /// A row for each data set, and the means.
    pub(super) fn data_sets(&self) -> Result<Table, Error> {
        let (baseline, same_model) = (self.position(BASELINE)?, self.position(SAME_MODEL)?);
        let mut rows = Vec::new();
        for table in 0..self.results.tables().len() {
            let (coverage, honesty) = self.calibration(table)?;
            let ratio = |method| self.scores.ratios(method)[table];
            let labels = |method| self.share_to_reach(table, method);
            rows.push([
                ratio(self.default),
                ratio(same_model),
                labels(baseline)?,
                labels(same_model)?,
                coverage,
                honesty,
            ]);
        }
        let means = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64
        });
        let mut table = Table::new([
            "dataset",
            "ratio",
            "ratio of random+gp",
            "labels: bl",
            "labels: random+gp",
            "90% coverage",
            "estimated / true RMSE",
        ]);
        let names = self.results.tables().iter().map(|table| table.facts.name.as_str());
        for (name, row) in names.zip(rows).chain([(self.results.average_name(), means)]) {
            table.push([name.into()].into_iter().chain(row.map(|number| format!("{number:.3}"))));
        }
        Ok(table)
    }

    /// The whole budget, if the default never gets there.
    fn share_to_reach(&self, table: usize, method: usize) -> Result<f64, Error> {
        let (counts, last) = (self.counts(table), self.counts(table).len() - 1);
        let goal = self.scores.curve(table, method)[last];
        let reached = first_reaching(&counts, self.scores.curve(table, self.default), goal)?;
        Ok(reached.map_or(1.0, |labels| labels / counts[last]))
    }

    /// Over all runs and label counts: the mean coverage, and the median of estimate over truth.
    fn calibration(&self, table: usize) -> Result<(f64, f64), Error> {
        let runs = self.results.tables()[table].runs.iter();
        let points = Vec::from_iter(runs.flat_map(|run| &run.methods[DEFAULT].calibration));
        let ratios = points.iter().filter_map(|point| Some(point.estimated_rmse? / point.rmse));
        let coverages = points.iter().map(|point| point.coverage);
        Ok((mean(&Vec::from_iter(coverages))?, quantile(&Vec::from_iter(ratios), 0.5)?))
    }
}
