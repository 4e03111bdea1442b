//! The study of labelling classes.

use super::claims::{Claims, mean, median, share};
use super::classes::{self, Point, Run, TEXT_TABLE};
use fewlabel::table::Sheet;
use fewlabel_bench_harness::{CodedStudy, Error, Options, Outcome, Output};
use fewlabel_report::{Figure, Panel, Series, Table};

/// Each with the ratio that it must stay under. For the laboratories' tables that is a simpler model's,
/// with no relevances and a dense graph.
const TABLES: [(&str, f64); 6] = [
    ("breast-cancer", 1.0),
    ("hplc-peak", 0.85),
    ("digits", 1.0),
    ("arylation-works", 0.86),
    ("crystal-growth", 0.86),
    (TEXT_TABLE, 1.0),
];
/// With made-up problems, these set the defaults.
const TUNED_ON: [&str; 2] = ["digits", "hplc-peak"];

type Errors = fn(&Run) -> Vec<f64>;
const METHODS: [(&str, Errors); 4] = [
    ("fewlabel", |run| run.points.iter().map(|point| point.error).collect()),
    ("margin, logistic", |run| run.margin.clone()),
    ("margin, paper 2's ensemble", |run| run.ensemble.clone()),
    ("random, logistic", |run| run.random.clone()),
];

struct Played<'a> {
    name: &'a str,
    runs: Vec<Run>,
}

impl Played<'_> {
    /// From the second batch on.
    fn points(&self) -> impl Iterator<Item = &Point> {
        self.runs
            .iter()
            .flat_map(|run| &run.points[1..])
            .filter(|point| point.status.accuracy.is_some())
    }

    fn ratio(&self, errors: Errors) -> f64 {
        let error =
            |errors: Errors| mean(self.runs.iter().flat_map(|run| errors(run).split_off(1)));
        error(errors) / error(METHODS[3].1)
    }

    fn last_error(&self, errors: Errors) -> f64 {
        mean(self.runs.iter().filter_map(|run| errors(run).pop()))
    }
}

pub(crate) fn labelling(options: &Options) -> Result<Outcome, Error> {
    let mut study = CodedStudy::new("Labelling classes", 30, options);
    let tables = study.tables(&TABLES.map(|table| table.0))?;
    let runs = study.run(&tables, classes::play)?;
    let clean: Vec<Sheet> = tables
        .iter()
        .filter(|table| ["digits", "breast-cancer"].contains(&table.name()))
        .cloned()
        .collect();
    let planted = study.run(&clean, classes::find_planted)?;
    let played = Vec::from_iter(tables.iter().zip(runs).map(|(table, runs)| Played {
        name: table.name(),
        runs: runs.into_iter().flatten().collect(),
    }));
    let mut claims = check_claims(&played);
    for (table, shares) in clean.iter().zip(planted) {
        claims.check(
            &format!(
                "On {}, the share of planted wrong labels in the top tenth of the difficulty",
                table.name()
            ),
            0.5..=1.0,
            mean(shares.into_iter().flatten()),
        );
    }
    let output = study.output();
    output.page().text("Campaigns start with no labels, and take ten batches of ten, or of forty for the texts. A ratio is the share of the pool that is wrong, from the second batch on, over that of random rows with logistic regression.");
    claims.write(output)?;
    write_results(&played, output)?;
    study.finish()
}

fn holds(point: &Point) -> Option<bool> {
    Some((point.status.accuracy_low?..=point.status.accuracy_high?).contains(&point.accuracy))
}

fn check_claims(played: &[Played<'_>]) -> Claims {
    let tables = || played.iter().filter(|table| table.name != TEXT_TABLE);
    let ratio = |keep: &dyn Fn(&str) -> bool| {
        mean(tables().filter(|table| keep(table.name)).map(|table| table.ratio(METHODS[0].1)))
    };
    let mut claims = Claims::new();
    claims.check("The mean ratio, without the texts", 0.0..=0.58, ratio(&|_| true));
    claims.check(
        "The same on the three tables that set no default",
        0.0..=1.0,
        ratio(&|name| !TUNED_ON.contains(&name)),
    );
    for table in played {
        let most = TABLES.iter().find(|known| known.0 == table.name).map_or(1.0, |known| known.1);
        claims.check(
            &format!("On {}, the ratio", table.name),
            0.0..=most,
            table.ratio(METHODS[0].1),
        );
        claims.check(
            &format!("On {}, the mean confidence less the true accuracy", table.name),
            -0.05..=0.05,
            mean(table.points().map(|point| point.confidence - point.accuracy)),
        );
    }
    let points = || tables().flat_map(Played::points);
    let width = |point: &Point| Some(point.status.accuracy_high? - point.status.accuracy_low?);
    claims.check(
        "The share of true accuracies in their stated range",
        0.8..=1.0,
        share(points().filter_map(holds)),
    );
    claims.check(
        "The median width of that range at 100 labels",
        0.0..=0.25,
        median(points().filter(|point| point.labels == 100).filter_map(width)),
    );
    claims.check(
        "The share of accepted rows that is right",
        0.92..=1.0,
        share(points().flat_map(|point| point.accepted.iter().copied())),
    );
    for texts in played.iter().filter(|table| table.name == TEXT_TABLE) {
        for (name, errors) in [METHODS[1], METHODS[3]] {
            claims.check(
                &format!("On the texts at 400 labels, the error over that of {name}"),
                0.0..=1.0,
                texts.last_error(METHODS[0].1) / texts.last_error(errors),
            );
        }
    }
    claims
}

fn write_results(played: &[Played<'_>], output: &mut Output) -> Result<(), Error> {
    let panel = |table: &Played<'_>| {
        let line = |(style, (name, errors)): (usize, (&str, Errors))| {
            let all = Vec::from_iter(table.runs.iter().map(errors));
            let points = table.runs[0].points.iter().enumerate();
            Series::line(
                name,
                [3, 1, 5, 0][style],
                points.map(|(batch, point)| {
                    (point.labels as f64, mean(all.iter().map(|run| 100.0 * run[batch])))
                }),
            )
        };
        Panel::new(table.name, "labels", "% of the pool wrong")
            .with(METHODS.into_iter().enumerate().map(line))
    };
    output.figure(
        "curves",
        "Means over the runs. A labelled row counts as right.",
        &Figure::new(3, played.iter().map(panel)),
    )?;
    let mut ratios = Table::new(
        ["table"].into_iter().chain(METHODS[..3].iter().map(|method| method.0)).chain([
            "error at the end",
            "that of margin, logistic",
            "that of random rows",
        ]),
    );
    let mut honesty = Table::new([
        "table",
        "accuracy",
        "confidence",
        "in its range",
        "accepted",
        "right among those",
    ]);
    let mut pools = Table::new(["table", "run", "rows"]);
    let spelt = |table: &Played<'_>, figures: &[f64]| {
        Vec::from_iter(
            [table.name.into()]
                .into_iter()
                .chain(figures.iter().map(|figure| format!("{figure:.3}"))),
        )
    };
    for table in played {
        ratios.push(spelt(
            table,
            &[
                [0, 1, 2].map(|method| table.ratio(METHODS[method].1)),
                [0, 1, 3].map(|method| table.last_error(METHODS[method].1)),
            ]
            .concat(),
        ));
        honesty.push(spelt(
            table,
            &[
                mean(table.points().map(|point| point.accuracy)),
                mean(table.points().map(|point| point.confidence)),
                share(table.points().filter_map(holds)),
                mean(table.points().filter_map(|point| point.status.accept_share)),
                share(table.points().flat_map(|point| point.accepted.iter().copied())),
            ],
        ));
        for (number, run) in table.runs.iter().enumerate() {
            pools.push([
                table.name.into(),
                number.to_string(),
                Vec::from_iter(run.pool.iter().map(usize::to_string)).join(" "),
            ]);
        }
    }
    output.csv("pools", &pools)?;
    output.table("ratios", "Ratios to random rows with logistic regression", &ratios, &[])?;
    output.table("honesty", "What is said of the open rows, and what is true", &honesty, &[])
}
