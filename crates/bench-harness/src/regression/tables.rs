//! The tables that any regression study can write.

use super::figures::MEASURES;
use super::{Comparison, Results, Scores, Setting};
use crate::{Error, Output};
use fewlabel_report::Table;

impl Results {
    /// Each data set's source and size.
    pub fn data_table(&self) -> Table {
        let mut table =
            Table::new(["dataset", "source", "rows", "raw", "numeric", "categorical", "features"]);
        for facts in self.tables().iter().map(|table| &table.facts) {
            let counts = [
                facts.map.len(),
                facts.numeric + facts.categorical,
                facts.numeric,
                facts.categorical,
                facts.features,
            ];
            table.push(
                [facts.name.clone(), facts.credit.clone()]
                    .into_iter()
                    .chain(counts.map(|count| count.to_string())),
            );
        }
        table
    }

    /// The AUC ratio of each method on each data set, and the mean.
    pub fn ratios_table(&self, scores: &Scores) -> Table {
        let mut table =
            Table::new(["dataset"].into_iter().chain(scores.methods().iter().map(String::as_str)));
        for (row, name) in self.row_names().enumerate() {
            let ratio = |method| {
                scores.ratios(method).get(row).copied().unwrap_or_else(|| scores.mean_ratio(method))
            };
            table.push(
                [name.to_owned()].into_iter().chain(
                    (0..scores.methods().len()).map(|method| format!("{:.3}", ratio(method))),
                ),
            );
        }
        table
    }

    /// Transductive ranks by AUC. The last row of each measure ranks the mean ranks.
    pub fn ranks_table(&self) -> Result<Table, Error> {
        let mut table = self.table_of_methods("dataset", usize::MAX);
        for measure in MEASURES {
            for (name, ranks) in
                self.row_names().zip(self.scores(Setting::Transductive, measure)?.ranks()?)
            {
                table.push(
                    [measure.name(), name]
                        .map(String::from)
                        .into_iter()
                        .chain(ranks.iter().map(usize::to_string)),
                );
            }
        }
        Ok(table)
    }

    /// The lower triangle of the p-values that `test` gives for the transductive scores.
    pub fn tests_table(
        &self,
        test: impl Fn(&Scores) -> Result<Vec<Comparison>, Error>,
    ) -> Result<Table, Error> {
        let methods = self.methods(Setting::Transductive);
        let mut table = self.table_of_methods("strategy", methods.len() - 1);
        for measure in MEASURES {
            let tests = test(&self.scores(Setting::Transductive, measure)?)?;
            for (row, name) in methods.iter().enumerate().skip(1) {
                let in_row = tests.iter().filter(|test| test.better.max(test.worse) == row);
                table.push(
                    [measure.name().into(), name.clone()]
                        .into_iter()
                        .chain(in_row.map(|test| format!("{:.4}", test.p))),
                );
            }
        }
        Ok(table)
    }

    /// Writes Friedman's test, and Wilcoxon's for each pair, under the file name `name`.
    pub fn report_paired_tests(&self, name: &str, output: &mut Output) -> Result<(), Error> {
        let friedman = |measure| self.scores(Setting::Transductive, measure)?.friedman();
        output.page().text(&format!(
            "Runs on one data set are not independent evidence about other data, so a pooled test overstates \
             significance. The next table treats each of the {} data sets as one observation. Friedman's test \
             of any difference gives p = {:.1e} for RMSE and {:.1e} for CC.",
            self.tables().len(),
            friedman(MEASURES[0])?,
            friedman(MEASURES[1])?,
        ));
        let caption = "Wilcoxon's test, paired over the data sets: adjusted two-sided p";
        output.table(name, caption, &self.tests_table(Scores::paired_wilcoxon)?, &[])
    }

    pub(super) fn auc_table(&self) -> Result<Table, Error> {
        let mut table =
            Table::new(["setting", "measure", "dataset", "strategy", "auc", "auc_vs_bl"]);
        for setting in [Setting::Transductive, Setting::Inductive, Setting::Ablation] {
            for measure in MEASURES {
                let scores = self.scores(setting, measure)?;
                for (row, results) in self.tables().iter().enumerate() {
                    for (method, name) in scores.methods().iter().enumerate() {
                        let numbers = [scores.auc(row, method), scores.ratios(method)[row]]
                            .map(|number| number.to_string());
                        table.push([
                            setting.name(),
                            measure.name(),
                            &results.facts.name,
                            name,
                            &numbers[0],
                            &numbers[1],
                        ]);
                    }
                }
            }
        }
        Ok(table)
    }

    fn row_names(&self) -> impl Iterator<Item = &str> {
        self.tables().iter().map(|table| table.facts.name.as_str()).chain([self.average_name()])
    }

    fn table_of_methods(&self, rows: &str, methods: usize) -> Table {
        Table::new(
            ["measure", rows].into_iter().chain(
                self.methods(Setting::Transductive).iter().take(methods).map(String::as_str),
            ),
        )
    }
}
