//! What a status holds.

use crate::table::Note;
use serde::Serialize;

/// The state of a campaign.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The table's rows.
    pub rows: usize,
    /// One entry for each target.
    pub targets: Vec<TargetStatus>,
    /// What was done about gaps and spellings, and reasons to doubt the estimates.
    pub notes: Vec<String>,
    /// The same as data.
    #[serde(skip)]
    pub remarks: Vec<Note>,
}

/// The state of one target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TargetStatus {
    /// The column's name.
    pub name: String,
    /// The unit that its values were typed with, or nothing.
    pub unit: String,
    /// Cells with a value.
    pub measured: usize,
    /// Cells that are being measured.
    pub pending: usize,
    /// Cells that cannot be measured.
    pub skipped: usize,
    /// All other cells.
    pub open: usize,
    /// The root mean squared error that the model expects on the open and pending rows. With no
    /// such row, that of the measured rows, left out one at a time. `None` until two labels differ.
    pub rmse: Option<f64>,
    /// The same, for guessing the mean of the labels.
    pub mean_guess_rmse: Option<f64>,
    /// The error after 5, 10 and 20 more labels, as far as there are rows.
    pub forecast: Vec<Forecast>,
    /// Whether to go on.
    pub verdict: Verdict,
    /// The same in a sentence.
    pub advice: String,
    /// The inputs, the most influential first. Empty with too few labels, or above 200 inputs.
    pub inputs: Vec<Importance>,
    /// Measured rows that look like typing errors.
    pub suspects: Vec<Suspect>,
}

/// The error to expect after more labels.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// Further labels: first the pending rows, then well-chosen ones.
    pub labels: usize,
    /// The root mean squared error on the rows that are then still open.
    pub rmse: f64,
}

/// Whether to go on measuring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// There are too few different labels to tell.
    TooFew,
    /// More labels should cut the error.
    GoOn,
    /// More labels will help little.
    LittleGain,
    /// No row is left to measure.
    Complete,
}

/// How much one input matters.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Importance {
    /// The column's name.
    pub name: String,
    /// Its share of the squared change in the predictions when each input in turn is shuffled.
    pub share: f64,
}

/// A label that the other labels make very unlikely.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    /// The number that a spreadsheet shows beside the row.
    pub row: usize,
    /// The label.
    pub value: f64,
    /// What the other labels predict.
    pub expected: f64,
    /// Whether it is so far off that the model leaves it out.
    pub set_aside: bool,
}
