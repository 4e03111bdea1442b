//! The studies of learning a whole table.

use super::claims::{Claims, mean, median, share};
use super::lab::LAB_TABLES;
use super::learning::{self, CHECKPOINTS, Point, Run};
use fewlabel::Verdict;
use fewlabel::table::Sheet;
use fewlabel_bench_harness::{CodedStudy, Error, Options, Outcome, Output};
use fewlabel_report::{Figure, Panel, Series, Table};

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

/// The default on laboratory tables, which set none of its defaults.
pub(crate) fn labs(options: &Options) -> Result<Outcome, Error> {
    let mut study = CodedStudy::new("Learning laboratory tables", 40, options);
    let tables = study.tables(LAB_TABLES)?;
    let runs = study.run(&tables, learning::play)?;
    let blind = Vec::from_iter(
        tables
            .iter()
            .zip(&runs)
            .filter(|(table, _)| table.name() != "concrete")
            .map(|(_, runs)| runs),
    );
    let points = || blind.iter().copied().flatten().flat_map(|run| &run.points);
    let ratio = |runs: &[Run], labels| {
        mean(at(runs, labels).map(|point| point.rmse))
            / mean(at(runs, labels).map(|point| point.random_rmse))
    };
    let verdicts = || {
        points().filter_map(|point| {
            Some((point.status.verdict == Verdict::LittleGain, point.true_cut?))
        })
    };
    let is_in_range = |point: &Point| {
        Some((point.status.rmse_low?..=point.status.rmse_high?).contains(&point.rmse))
    };

    let mut claims = Claims::new();
    claims.check(
        "The error, over that of random rows with the same model",
        0.0..=1.0,
        mean(blind.iter().flat_map(|runs| CHECKPOINTS.map(|labels| ratio(runs, labels)))),
    );
    claims.check(
        "The share of open rows in their 90% intervals",
        0.87..=0.94,
        mean(points().map(|point| point.coverage)),
    );
    claims.check(
        "The share of stated errors that are off by a factor of two",
        0.0..=0.07,
        share(
            points().filter_map(Point::stated_over_true).map(|ratio| !(0.5..=2.0).contains(&ratio)),
        ),
    );
    claims.check(
        "The share of true errors in their stated range",
        0.8..=0.97,
        share(points().filter_map(is_in_range)),
    );
    claims.check(
        "The share of little-gain verdicts that are followed by a cut of over 15%",
        0.0..=0.1,
        share(verdicts().filter(|case| case.0).map(|case| case.1 > 0.15)),
    );
    claims.check(
        "The share of cuts under 5% that had a little-gain verdict",
        0.2..=1.0,
        share(verdicts().filter(|case| case.1 < 0.05).map(|case| case.0)),
    );
    let output = study.output();
    output.page().text("Campaigns go in batches of five. The claims leave concrete out, since it had a part in setting the defaults.");
    claims.write(output)?;
    let panel = |(table, runs): (&Sheet, &Vec<Run>)| {
        let curve = |of: fn(&Point) -> f64| {
            CHECKPOINTS.map(|labels| (labels as f64, mean(at(runs, labels).map(of))))
        };
        Panel::new(table.name(), "labels", "RMSE").with([
            Series::line("random, same model", 2, curve(|point| point.random_rmse)),
            Series::line("fewlabel", 3, curve(|point| point.rmse)),
        ])
    };
    output.figure(
        "curves",
        "The error on the open rows, as means over the runs.",
        &Figure::new(4, tables.iter().zip(&runs).map(panel)),
    )?;
    write_errors(&tables, &runs, output)?;
    study.finish()
}

fn at(runs: &[Run], labels: usize) -> impl Iterator<Item = &Point> {
    runs.iter().flat_map(|run| &run.points).filter(move |point| point.labels == labels)
}

/// Each table's mean errors, and the pools, on which a peer can be run.
fn write_errors(tables: &[Sheet], runs: &[Vec<Run>], output: &mut Output) -> Result<(), Error> {
    let mut errors =
        Table::new(["table", "labels", "rmse", "random_rmse", "coverage", "stated / true error"]);
    let mut pools = Table::new(["table", "run", "rows"]);
    for (table, runs) in tables.iter().zip(runs) {
        for labels in CHECKPOINTS {
            let points = || at(runs, labels);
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
