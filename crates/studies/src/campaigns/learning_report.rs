//! The studies of learning a whole table.

use super::claims::{Claims, mean, median};
use super::learning::{self, CHECKPOINTS, Point, Run};
use fewlabel::table::Sheet;
use fewlabel_bench_harness::{CodedStudy, Error, Options, Outcome, Output};
use fewlabel_report::Table;

const BUNDLED: &[&str] =
    &["autompg", "concrete", "airfoil", "cps", "housing", "wine-red", "wine-white"];

/// Checks the error and the forecast of `status` on the bundled tables.
pub(crate) fn forecast(options: &Options) -> Result<Outcome, Error> {
    let mut study =
        CodedStudy::new("The forecast of status, beside what more labels bring", 20, options);
    let tables = study.tables(BUNDLED)?;
    let runs = study.run(&tables, learning::play)?;
    let points = Vec::from_iter(runs.iter().flatten().flat_map(|run| &run.points));
    let mut claims = Claims::new();
    let mut table = Table::new(["labels", "stated / true error", "forecast cut", "true cut"]);
    for labels in CHECKPOINTS {
        let of = |figure: fn(&Point) -> Option<f64>| {
            median(
                points
                    .iter()
                    .filter(|point| point.labels == labels)
                    .filter_map(|point| figure(point)),
            )
        };
        let figures @ [stated, forecast, true_cut] =
            [of(Point::stated_over_true), of(Point::forecast_cut), of(|point| point.true_cut)];
        table.push(
            [labels.to_string()].into_iter().chain(figures.map(|figure| format!("{figure:.2}"))),
        );
        claims.check(
            &format!("At {labels} labels, the median of the stated error over the true one"),
            0.75..=1.25,
            stated,
        );
        claims.check(
            &format!("At {labels} labels, the median forecast cut less the median true cut"),
            -0.06..=0.06,
            forecast - true_cut,
        );
    }
    claims.write(study.output())?;
    study.output().table(
        "forecast",
        "Medians over all campaigns. A cut is that of 20 more labels",
        &table,
        &[],
    )?;
    write_errors(&tables, &runs, study.output())?;
    study.finish()
}

/// Each table's mean errors, and the pools, on which a peer can be run.
fn write_errors(tables: &[Sheet], runs: &[Vec<Run>], output: &mut Output) -> Result<(), Error> {
    let mut errors =
        Table::new(["table", "labels", "rmse", "random_rmse", "coverage", "stated / true error"]);
    let mut pools = Table::new(["table", "run", "rows"]);
    for (table, runs) in tables.iter().zip(runs) {
        for labels in CHECKPOINTS {
            let points =
                || runs.iter().flat_map(|run| &run.points).filter(|point| point.labels == labels);
            errors.push([
                table.name().into(),
                labels.to_string(),
                format!("{:.4e}", mean(points().map(|point| point.rmse))),
                format!("{:.4e}", mean(points().map(|point| point.random_rmse))),
                format!("{:.2}", mean(points().map(|point| point.coverage))),
                format!("{:.2}", median(points().filter_map(Point::stated_over_true))),
            ]);
        }
        for (number, run) in runs.iter().enumerate() {
            pools.push([
                table.name().into(),
                number.to_string(),
                Vec::from_iter(run.pool.iter().map(usize::to_string)).join(" "),
            ]);
        }
    }
    output.csv("pools", &pools)?;
    output.table(
        "errors",
        "Errors on the open rows, beside those of random rows with the same model",
        &errors,
        &[],
    )
}
