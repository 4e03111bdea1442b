//! Figs 1 and 4: pools seen from above.

use fewlabel_bench_harness::regression::TableResults;
use fewlabel_report::{Figure, Panel, Series};
use fewlabel_seed::Seed;
use rand::RngExt;

/// More dots than this add weight to the file and nothing to the picture.
const BACKDROP_ROWS: usize = 400;
const ROWS_SHOWN: usize = 20;

/// An illustration, with nothing measured in it.
pub(super) fn idea() -> Figure {
    let centres = [(2.0, 2.2), (3.0, 6.2), (6.6, 3.2)];
    let mut rng = Seed::new(0).named("fig1").rng();
    let mut jitter = || (0..3).map(|_| rng.random_range(-0.55..0.55)).sum::<f64>();
    let pool: Vec<_> =
        centres.iter().cycle().take(120).map(|(x, y)| (x + jitter(), y + jitter())).collect();
    let panel = Panel::new("Which row next?", "first input", "second input").with([
        Series::backdrop("unlabelled", pool),
        Series::points("labelled", 0, [centres[0], centres[1]]),
        Series::points("A: a good next row", 7, [centres[2]]),
        Series::points("B: an outlier", 2, [(9.4, 8.4)]),
    ]);
    Figure::new(1, [panel]).panel_size(480.0, 400.0)
}

/// Each method's start, and its further rows up to the twentieth.
pub(super) fn picks(table: &TableResults, methods: &[String]) -> Figure {
    let (map, run) = (&table.facts.map, &table.runs[0]);
    let place = |&row: &usize| (f64::from(map[row].0), f64::from(map[row].1));
    let picks = |method: &String| {
        &run.methods[method].picks[..run.methods[method].picks.len().min(ROWS_SHOWN)]
    };
    // Every method's picks are in the backdrop, so that all panels have the same axes.
    let mut backdrop: Vec<usize> =
        (0..map.len()).step_by(map.len().div_ceil(BACKDROP_ROWS)).collect();
    backdrop.extend(methods.iter().flat_map(picks));
    backdrop.sort_unstable();
    backdrop.dedup();
    let panel = |method: &String| {
        let (first, later) = picks(method).split_at(run.labels[0].min(picks(method).len()));
        Panel::new(method, "first principal component", "second component").with([
            Series::backdrop("not picked", backdrop.iter().map(place)),
            Series::points(
                &format!("up to row {}", picks(method).len()),
                2,
                later.iter().map(place),
            ),
            Series::points(&format!("first {} rows", first.len()), 7, first.iter().map(place)),
        ])
    };
    Figure::new(3, methods.iter().map(panel))
}
