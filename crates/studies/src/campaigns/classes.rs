//! One campaign that labels classes, with what `status` says beside what is true.

use super::claims::share;
use super::lab::{Lab, Play, output_numbers};
use super::rivals::{Rival, features};
use fewlabel::table::{Column, Sheet};
use fewlabel::{ClassStatus, Error, Level, Options, Outcome};

pub(super) const TEXT_TABLE: &str = "banking77";
const MOST_ROWS: usize = 1500;
const BATCHES: usize = 10;
/// A pile of texts gets larger batches, and only one run in so many.
const TEXT_BATCH: usize = 40;
const TEXT_RUNS: usize = 6;
/// One label in so many is made wrong.
const PLANTED: usize = 20;

pub(super) struct Run {
    pub(super) pool: Vec<usize>,
    pub(super) points: Vec<Point>,
    /// The errors after each batch, as shares of the pool.
    pub(super) random: Vec<f64>,
    pub(super) margin: Vec<f64>,
    pub(super) ensemble: Vec<f64>,
}

/// The state after one batch. All but the error are of the open rows.
pub(super) struct Point {
    pub(super) labels: usize,
    pub(super) error: f64,
    pub(super) accuracy: f64,
    pub(super) confidence: f64,
    pub(super) status: ClassStatus,
    /// Whether each row that may be accepted is right.
    pub(super) accepted: Vec<bool>,
}

fn start<'a>(lab: &'a Lab, text: Option<&str>) -> Result<Play<'a>, Error> {
    let mut options = Options::new([lab.target()]);
    options.classes.extend(format!("{}={}", lab.target(), lab.classes().0.join(",")).parse());
    options.text.extend(text.map(String::from));
    lab.start(options)
}

pub(super) fn play(table: &Sheet, run: usize) -> Result<Option<Run>, Error> {
    let text = (table.name() == TEXT_TABLE).then_some("text");
    if text.is_some() && !run.is_multiple_of(TEXT_RUNS) {
        return Ok(None);
    }
    let lab = Lab::new(table, run, if text.is_some() { usize::MAX } else { MOST_ROWS });
    let batch = if text.is_some() { TEXT_BATCH } else { 10 };
    let mut own = start(&lab, text)?;
    let mut points = Vec::new();
    for labels in (1..=BATCHES).map(|count| count * batch) {
        own.advance(labels, batch)?;
        points.push(judge(&own, &lab)?);
    }
    let x = features(&lab, text)?;
    let rival = |rival: Rival| rival.play(&x, &lab.classes().1, batch, BATCHES);
    Ok(Some(Run {
        pool: lab.rows.clone(),
        points,
        random: rival(Rival::Random)?,
        margin: rival(Rival::Margin)?,
        ensemble: rival(Rival::Ensemble)?,
    }))
}

fn judge(play: &Play<'_>, lab: &Lab) -> Result<Point, Error> {
    let listing = play.campaign.predict(Level::default())?;
    let (names, truth) = lab.classes();
    let predicted =
        Vec::from_iter(listing.own_columns().flatten().skip(1).take(1).flat_map(Column::values));
    let is_right = |&row: &usize| predicted[row].trimmed() == names[truth[row]];
    let confidences = output_numbers(&listing, &format!("{}_confidence", lab.target()));
    let status = play.campaign.status()?.targets.swap_remove(0).classes.unwrap_or_default();
    let open = play.open_rows();
    Ok(Point {
        labels: play.picks.len(),
        error: 1.0 - share((0..truth.len()).map(|row| is_right(&row))),
        accuracy: share(open.iter().map(is_right)),
        confidence: super::claims::mean(open.iter().map(|&row| confidences[row])),
        accepted: open
            .iter()
            .filter(|&&row| status.accept_confidence.is_some_and(|least| confidences[row] >= least))
            .map(is_right)
            .collect(),
        status,
    })
}

/// With the whole pool labelled: the share of the planted wrong labels in the top tenth of the difficulty.
pub(super) fn find_planted(table: &Sheet, run: usize) -> Result<Option<f64>, Error> {
    if !run.is_multiple_of(TEXT_RUNS) {
        return Ok(None);
    }
    let lab = Lab::new(table, run, MOST_ROWS);
    let (names, truth) = lab.classes();
    let mut campaign = start(&lab, None)?.campaign;
    for (row, class) in truth.iter().enumerate() {
        let shift =
            if row.is_multiple_of(PLANTED) { 1 + row / PLANTED % (names.len() - 1) } else { 0 };
        campaign.record(
            row,
            lab.target(),
            Outcome::Labelled(vec![(class + shift) % names.len()]),
        )?;
    }
    let difficulties = output_numbers(
        &campaign.predict(Level::default())?,
        &format!("{}_difficulty", lab.target()),
    );
    let bar = fewlabel_stats::quantile(&difficulties, 0.9)?;
    Ok(Some(share(difficulties.iter().step_by(PLANTED).map(|&difficulty| difficulty >= bar))))
}
