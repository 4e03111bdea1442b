//! The default learner against paper 1's strategies, the rivals, and random rows with its model.

mod tables;

use fewlabel_bench_harness::regression::{Measure, Results, Setting, Study};
use fewlabel_bench_harness::{Error, Options, Outcome, Output};
use fewlabel_report::{Figure, Panel, Series};

const BASELINE: &str = "bl";
const DEFAULT: &str = "variance-reduction";
const SAME_MODEL: &str = "random+gp";
/// The methods that figures show, under the names that they show them by.
const SHOWN: [(&str, &str); 4] = [
    (BASELINE, "random, ridge"),
    ("rd-emcm", "paper 1's best"),
    (SAME_MODEL, "random, same model"),
    (DEFAULT, "fewlabel"),
];
const PAPER_TABLES: [&str; 10] = [
    "concrete-cs",
    "yacht",
    "autompg",
    "no2",
    "housing",
    "cps",
    "concrete",
    "airfoil",
    "wine-red",
    "wine-white",
];

pub(crate) fn reproduce(study: &Study, options: &Options) -> Result<Outcome, Error> {
    let (results, mut output) = study.run(options)?;
    output.page().text(&format!(
        "The default is {DEFAULT}. A ratio is the area under a method's RMSE curve, over that of random rows \
         with ridge ({BASELINE}); lower is better. \"+gp\" gives a strategy the default's model."
    ));
    let groups = [("Paper 1's tables", true, 1), ("Other kinds of table", false, 2)];
    for (title, in_paper, number) in groups {
        let group = results.only_tables(|facts| PAPER_TABLES.contains(&&*facts.name) == in_paper);
        if !group.tables().is_empty() {
            output.page().heading(title);
            report(&group, number, &mut output)?;
        }
    }
    output.page().heading("The data");
    output.table("table3", "The data sets", &results.data_table(), &[])?;
    output.finish()
}

fn report(results: &Results, number: usize, output: &mut Output) -> Result<(), Error> {
    let scores = results.scores(Setting::Transductive, Measure::Rmse)?;
    let study = tables::Compared::new(results, &scores)?;
    output.figure(&format!("fig{number}"), "AUC ratios.", &ratios_figure(&study)?)?;
    let caption = "Each method beside the default. p is Wilcoxon's, two-sided, paired over the data sets and adjusted";
    output.table(&format!("table{number}"), caption, &study.methods()?, &[])?;
    let caption = "The default on each data set. \"labels\" is the share of the budget with which it reaches a method's final error";
    output.table(&format!("table{number}-default"), caption, &study.data_sets()?, &[])?;
    let caption = "Learning curves, as means over the runs.";
    output.figure(&format!("fig{number}-curves"), caption, &curves_figure(&study)?)?;
    output.table(
        &format!("table{number}-ratios"),
        "All ratios",
        &results.ratios_table(&scores),
        &[],
    )
}

fn ratios_figure(study: &tables::Compared<'_>) -> Result<Figure, Error> {
    let names = study.results.tables().iter().map(|table| table.facts.name.as_str());
    let groups = Vec::from_iter(names.chain([study.results.average_name()]));
    let mut series = Vec::new();
    for (style, (method, shown)) in SHOWN.into_iter().enumerate().skip(1) {
        let method = study.position(method)?;
        let ratios =
            study.scores.ratios(method).into_iter().chain([study.scores.mean_ratio(method)]);
        series.push(Series::bars(shown, style, ratios));
    }
    series.push(Series::guide(SHOWN[0].1, [(0.5, 1.0), (groups.len() as f64 + 0.5, 1.0)]));
    let width =
        120 + groups.iter().map(|name| 8 * name.len().max(10)).max().unwrap_or(0) * groups.len();
    let panel = Panel::new(
        "Error for the same labels: lower is better",
        "data set",
        "ratio to random rows with ridge",
    );
    Ok(Figure::new(1, [panel.categories(groups).with(series)])
        .panel_size(width as f64, 340.0)
        .legend_below())
}

fn curves_figure(study: &tables::Compared<'_>) -> Result<Figure, Error> {
    let mut panels = Vec::new();
    for (index, table) in study.results.tables().iter().enumerate() {
        let mut lines = Vec::new();
        for (style, (method, shown)) in SHOWN.into_iter().enumerate() {
            let errors = study.scores.curve(index, study.position(method)?).iter().copied();
            lines.push(Series::line(shown, style, study.counts(index).into_iter().zip(errors)));
        }
        panels.push(Panel::new(&table.facts.name, "labels", "RMSE").with(lines));
    }
    Ok(Figure::new(4, panels).panel_size(350.0, 290.0))
}
