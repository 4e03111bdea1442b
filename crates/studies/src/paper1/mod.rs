//! Wu, "Pool-Based Sequential Active Learning for Regression", with the paper's numbering.

mod claims;
mod maps;
mod published;

use fewlabel_bench_harness::regression::{Measure, Results, Setting, Study};
use fewlabel_bench_harness::{Error, Options, Outcome, Output};
use fewlabel_stats::Alternative;

const MEASURES: [Measure; 2] = [Measure::Rmse, Measure::Cc];

pub(crate) fn reproduce(study: &Study, options: &Options) -> Result<Outcome, Error> {
    let (results, mut output) = study.run(options)?;
    output.page().heading("The paper's claims");
    output.page().text(
        "\"Beats\" means better by the paper's own test (Table 3) at level 0.05. That test is generous, so the \
         evidence also counts how many of those comparisons pass a two-sided test paired over the data sets.",
    );
    output.table(
        "claims",
        "Each verdict is computed from this run",
        &claims::table(&results)?,
        &[],
    )?;
    output.page().heading("Data and idea");
    output.table("table1", "Table 1. The data sets", &results.data_table(), &[])?;
    let caption = "Fig. 1. Two of three clusters hold a label. A is representative and unlike them; B is only unlike them.";
    output.figure("fig1", caption, &maps::idea())?;
    transductive(&results, &mut output)?;

    let tables = 0..results.tables().len();
    let named = |name| tables.clone().find(|&table| results.tables()[table].facts.name == name);
    let smallest =
        tables.clone().min_by_key(|&table| results.tables()[table].facts.map.len()).unwrap_or(0);
    let picks = |label: &str, name: &str, table: usize, output: &mut Output| {
        let table = &results.tables()[table];
        let caption = format!(
            "{label}. The rows that each strategy picked on {} in the first run.",
            table.facts.name
        );
        output.figure(name, &caption, &maps::picks(table, results.methods(Setting::Transductive)))
    };
    picks("Fig. 4", "fig4", named("concrete-cs").unwrap_or(smallest), &mut output)?;

    output.page().heading("Ablation");
    output
        .page()
        .text("e1 has only RD's start, e2 only RD's choice of the next row, and e3 only EMCM's.");
    let curves = results.curves_figure(Setting::Ablation, [named("cps").unwrap_or(smallest)])?;
    output.figure("fig5", "Fig. 5. Learning curves of the ablation.", &curves)?;
    output.figure(
        "fig6",
        "Fig. 6. AUC ratios of the ablation.",
        &results.ratios_figure(Setting::Ablation, &MEASURES)?,
    )?;
    output.page().heading("Scored on held-out rows (inductive)");
    output.figure(
        "fig7",
        "Fig. 7. Inductive AUC ratios.",
        &results.ratios_figure(Setting::Inductive, &MEASURES)?,
    )?;

    output.page().heading("Supplement");
    output.figure(
        "fig2-inductive",
        "Fig. 2, inductive.",
        &results.curves_figure(Setting::Inductive, tables.clone())?,
    )?;
    output.figure(
        "fig5-all",
        "Fig. 5 for every data set.",
        &results.curves_figure(Setting::Ablation, tables.clone())?,
    )?;
    for table in tables.clone() {
        picks(
            "As Fig. 4",
            &format!("fig4-{}", results.tables()[table].facts.name),
            table,
            &mut output,
        )?;
    }
    output.finish()
}

fn transductive(results: &Results, output: &mut Output) -> Result<(), Error> {
    let setting = Setting::Transductive;
    output.page().heading("Scored on the pool (transductive)");
    let curves = results.curves_figure(setting, 0..results.tables().len())?;
    output.figure(
        "fig2",
        "Fig. 2. RMSE and correlation (CC) against the number of labels, as means over the runs.",
        &curves,
    )?;
    output.figure(
        "fig3",
        "Fig. 3. The areas under those curves (AUC).",
        &results.ratios_figure(setting, &MEASURES)?,
    )?;
    output.table(
        "ratios",
        "The RMSE ratios of Fig. 3",
        &results.ratios_table(&results.scores(setting, Measure::Rmse)?),
        &[],
    )?;
    output.table(
        "table2",
        "Table 2. Ranks by AUC",
        &results.ranks_table()?,
        &[("As published", &published::ranks())],
    )?;
    let dunn = results.tests_table(|scores| scores.pooled_dunn(Alternative::Observed))?;
    let caption = "Table 3. Dunn's test on all runs, pooled: adjusted one-sided p";
    output.table("table3", caption, &dunn, &[("As published", &published::p_values())])?;
    results.report_paired_tests("table3-paired", output)
}
