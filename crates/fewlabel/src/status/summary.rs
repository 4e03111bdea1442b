//! What a status holds.

use crate::table::Note;
use crate::{ClassStatus, GoalStatus, Verdict};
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
    /// How far the search for the best row has got, if there are goals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<GoalStatus>,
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
    /// Cells that are skipped or failed.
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
    /// Those of the skipped cells that were tried, and gave no result.
    pub failed: usize,
    /// The lower end of the range in which the true error lies, about nine times in ten.
    pub rmse_low: Option<f64>,
    /// Its upper end.
    pub rmse_high: Option<f64>,
    /// For a target that spans decades, the typical error as a share of the value.
    pub relative_error: Option<f64>,
    /// The standard deviation of repeated measurements of one row, if there are any.
    pub repeatability: Option<f64>,
    /// How the prediction changes with each input that matters.
    pub effects: Vec<Effect>,
    /// How well a second table is predicted, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation: Option<Validation>,
    /// All that is particular to a target of classes.
    #[serde(flatten)]
    pub classes: Option<ClassStatus>,
    #[serde(skip)]
    pub(super) is_under_ranges: bool,
}

/// The error to expect after more labels.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// Further labels: first the pending rows, then well-chosen ones.
    pub labels: usize,
    /// The root mean squared error on the rows that are then still open.
    pub rmse: f64,
    /// The lower end of its range.
    pub rmse_low: f64,
    /// The upper end.
    pub rmse_high: f64,
    /// The least share by which these labels may cut the error.
    pub cut_low: f64,
    /// The most.
    pub cut_high: f64,
}

/// How much one input matters.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Importance {
    /// The column's name.
    pub name: String,
    /// Its share of the squared change in the predictions when each input in turn is shuffled.
    pub share: f64,
    /// Inputs that move with it, so that their effects cannot be told apart.
    pub moves_with: Vec<String>,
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

/// The mean prediction as one input changes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The input's name.
    pub name: String,
    /// In the order of the input's values.
    pub points: Vec<EffectPoint>,
    /// Inputs that move with it.
    pub moves_with: Vec<String>,
}

/// One point of an [`Effect`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EffectPoint {
    /// The input's value.
    pub value: InputValue,
    /// The mean prediction over the table, with the input at that value.
    pub predicted: f64,
}

/// A value of one input.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum InputValue {
    /// Of a numeric input.
    Number(f64),
    /// Of a category.
    Level(String),
}

/// The model's predictions for a second table, beside that table's own results.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// Its rows that have a value.
    pub rows: usize,
    /// The root mean squared error on them.
    pub rmse: f64,
    /// The mean of predicted less measured.
    pub bias: f64,
    /// Of the line that gives measured from predicted. `None` if the predictions are all equal.
    pub slope: Option<f64>,
    /// The share of the measured values' variance that the predictions explain. It can be negative.
    pub r2: Option<f64>,
    /// The share of them that lie in their 90% intervals.
    pub coverage: f64,
    #[serde(skip)]
    pub(super) table: String,
    #[serde(skip)]
    pub(super) checksum: String,
    #[serde(skip)]
    pub(super) samples: Vec<ValidationSample>,
}

#[derive(Clone, Debug)]
pub(super) struct ValidationSample {
    pub(super) row: usize,
    pub(super) id: String,
    pub(super) measured: f64,
    pub(super) prediction: fewlabel_alr_strategies::Prediction,
    pub(super) trust: &'static str,
}
