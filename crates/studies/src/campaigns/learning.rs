//! One campaign that learns a whole table, with what `status` says beside what is true.

use super::claims::share;
use super::lab::{Lab, Play, output_numbers};
use fewlabel::table::Sheet;
use fewlabel::{Error, Level, Options, TargetStatus};

const MOST_ROWS: usize = 1000;
const BATCH: usize = 5;
pub(super) const CHECKPOINTS: [usize; 4] = [10, 20, 40, 60];
const HORIZON: usize = 20;
/// On fewer open rows, an error is mostly chance.
const FEWEST_OPEN_ROWS: usize = 10;

pub(super) struct Run {
    pub(super) pool: Vec<usize>,
    pub(super) points: Vec<Point>,
}

/// The state at one checkpoint. All errors are on the open rows.
pub(super) struct Point {
    pub(super) labels: usize,
    pub(super) rmse: f64,
    /// That of random rows with the same model.
    pub(super) random_rmse: f64,
    /// The share of the rows in their 90% intervals.
    pub(super) coverage: f64,
    pub(super) status: TargetStatus,
    /// The share by which 20 more labels cut the error, if enough rows were left.
    pub(super) true_cut: Option<f64>,
}

impl Point {
    pub(super) fn stated_over_true(&self) -> Option<f64> {
        Some(self.status.rmse? / self.rmse)
    }

    pub(super) fn forecast_cut(&self) -> Option<f64> {
        Some(
            1.0 - self.status.forecast.iter().find(|step| step.labels == HORIZON)?.rmse
                / self.status.rmse?,
        )
    }
}

struct Truth {
    rmse: f64,
    coverage: f64,
}

pub(super) fn play(table: &Sheet, run: usize) -> Result<Run, Error> {
    let lab = Lab::new(table, run, MOST_ROWS);
    let mut options = Options::new([lab.target()]);
    let mut own = lab.start(options.clone())?;
    options.strategy = Some("random".parse()?);
    let mut random = lab.start(options)?;
    let mut counts = [CHECKPOINTS, CHECKPOINTS.map(|labels| labels + HORIZON)].concat();
    counts.sort();
    counts.dedup();
    let mut points: Vec<Point> = Vec::new();
    for labels in counts.into_iter().filter(|labels| labels + FEWEST_OPEN_ROWS <= lab.rows.len()) {
        own.advance(labels, BATCH)?;
        let Truth { rmse, coverage } = judge(&own, &lab)?;
        if let Some(earlier) = points.iter_mut().find(|point| point.labels + HORIZON == labels) {
            earlier.true_cut = Some(1.0 - rmse / earlier.rmse);
        }
        if CHECKPOINTS.contains(&labels) {
            random.advance(labels, BATCH)?;
            let status = own.campaign.status()?.targets.swap_remove(0);
            points.push(Point {
                labels,
                rmse,
                random_rmse: judge(&random, &lab)?.rmse,
                coverage,
                status,
                true_cut: None,
            });
        }
    }
    Ok(Run { pool: lab.rows.clone(), points })
}

fn judge(play: &Play<'_>, lab: &Lab) -> Result<Truth, Error> {
    let listing = play.campaign.predict(Level::default())?;
    let open = play.open_rows();
    let on_open_rows = |all: Vec<f64>| Vec::from_iter(open.iter().map(|&row| all[row]));
    let [values, lows, highs] = ["predicted", "low", "high"]
        .map(|part| on_open_rows(output_numbers(&listing, &format!("{}_{part}", lab.target()))));
    let truth = on_open_rows(lab.numbers(lab.target()));
    let coverage = share((0..open.len()).map(|row| (lows[row]..=highs[row]).contains(&truth[row])));
    Ok(Truth { rmse: fewlabel_stats::rmse(&truth, &values)?, coverage })
}
