//! The study of seeking the best row.

use super::claims::{Claims, mean, share};
use super::lab::LAB_TABLES;
use super::seeking::{self, Bet, Run, SEVERAL};
use fewlabel_bench_harness::{CodedStudy, Error, Options, Outcome};
use fewlabel_report::{Figure, Panel, Series, Table};

/// With made-up functions, these tables set the defaults for seeking.
const TUNED_ON: &[&str] =
    &["agnp", "autoam", "crossed-barrel", "direct-arylation", "p3ht", "photo-pce10"];
/// On fewer bets, a share is mostly chance.
const FEWEST_BETS: usize = 30;

pub(crate) fn seeking(options: &Options) -> Result<Outcome, Error> {
    let mut study = CodedStudy::new("Seeking the best row", 100, options);
    let tables = study.tables(LAB_TABLES)?;
    let runs = study.run(&tables, seeking::play)?;
    let bets = study.run(&tables, seeking::play_bets)?;
    let several = study.tables(&Vec::from_iter(SEVERAL.iter().map(|entry| entry.0)))?;
    let volumes = study.run(&several, seeking::play_several)?;

    let ratio = |keep: &dyn Fn(&str) -> bool| {
        let kept = || {
            tables
                .iter()
                .zip(&runs)
                .filter(|(table, _)| keep(table.name()))
                .flat_map(|(_, runs)| runs)
        };
        mean(kept().map(|run| run.shortfall)) / mean(kept().map(|run| run.random_shortfall))
    };
    let mut claims = Claims::new();
    claims.check("The shortfall, over that of random rows", 0.0..=0.57, ratio(&|_| true));
    claims.check(
        "The same on the six tables that set the defaults",
        0.0..=1.0,
        ratio(&|name| TUNED_ON.contains(&name)),
    );
    claims.check("The same on the other six", 0.0..=1.0, ratio(&|name| !TUNED_ON.contains(&name)));
    let mut fronts = Table::new(["table", "share of the hypervolume", "random rows"]);
    for (table, runs) in several.iter().zip(&volumes) {
        let [own, random] = [0, 1].map(|method| mean(runs.iter().map(|shares| shares[method])));
        fronts.push([table.name().into(), format!("{own:.3}"), format!("{random:.3}")]);
        claims.check(
            &format!("On {}, the share of the hypervolume less that of random rows", table.name()),
            0.0..=1.0,
            own - random,
        );
    }
    let mut chances = Table::new(["chance", "third", "cases", "stated", "true"]);
    for (kind, name) in ["goal_chance", "improve_chance"].into_iter().enumerate() {
        for (third, part) in ["lowest", "middle", "highest"].into_iter().enumerate() {
            let all = bets.iter().flatten().flat_map(|bets| &bets[kind]);
            let own: Vec<&Bet> =
                all.filter(|bet| ((3.0 * bet.0) as usize).min(2) == third).collect();
            let [stated, happened] =
                [mean(own.iter().map(|bet| bet.0)), share(own.iter().map(|bet| bet.1))];
            chances.push([
                name.into(),
                part.into(),
                own.len().to_string(),
                format!("{stated:.2}"),
                format!("{happened:.2}"),
            ]);
            if own.len() >= FEWEST_BETS {
                claims.check(
                    &format!("In its {part} third, {name} less the truth"),
                    -0.1..=0.1,
                    stated - happened,
                );
            }
        }
    }

    let output = study.output();
    output.page().text("Campaigns start with no results, and go in batches of four up to 40 labels, or 24 in a pool under 150 rows.");
    claims.write(output)?;
    let names = || tables.iter().map(|table| table.name());
    let bars = Series::bars("fewlabel", 3, names().map(|name| ratio(&|other| other == name)));
    let guide = Series::guide("random rows", [(0.5, 1.0), (tables.len() as f64 + 0.5, 1.0)]);
    let panel = Panel::new("Shortfall: lower is better", "table", "ratio to random rows")
        .categories(names())
        .y_range(0.0, 1.2)
        .with([bars, guide]);
    output.figure(
        "shortfall",
        "How far the best row found is from the pool's best.",
        &Figure::new(1, [panel]).panel_size(1350.0, 340.0).legend_below(),
    )?;
    let mut shortfalls =
        Table::new(["table", "shortfall", "random rows", "rows in the best 5%", "for random rows"]);
    let mut pools = Table::new(["table", "run", "shortfall", "random_shortfall", "rows"]);
    for (name, runs) in names().zip(&runs) {
        let of = |figure: fn(&Run) -> f64| format!("{:.3}", mean(runs.iter().map(figure)));
        shortfalls.push([
            name.into(),
            of(|run| run.shortfall),
            of(|run| run.random_shortfall),
            of(|run| run.top_rows[0]),
            of(|run| run.top_rows[1]),
        ]);
        for (number, run) in runs.iter().enumerate() {
            let rows = Vec::from_iter(run.pool.iter().map(usize::to_string)).join(" ");
            pools.push([
                name.into(),
                number.to_string(),
                run.shortfall.to_string(),
                run.random_shortfall.to_string(),
                rows,
            ]);
        }
    }
    output.csv("pools", &pools)?;
    output.table("shortfalls", "One goal", &shortfalls, &[])?;
    output.table("fronts", "Several goals", &fronts, &[])?;
    output.table("chances", "Stated chances, and how often the thing happened", &chances, &[])?;
    study.finish()
}
