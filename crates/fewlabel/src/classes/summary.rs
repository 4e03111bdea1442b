//! What a status says of a target of classes.

use serde::Serialize;

/// How well the classes are told apart.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ClassStatus {
    /// The share of the open rows that is expected to get the right class. With no open row, that of
    /// the labelled rows, each predicted from the others. `None` until two classes have been seen.
    pub accuracy: Option<f64>,
    /// The lower end of the range in which the true share lies, about nine times in ten.
    pub accuracy_low: Option<f64>,
    /// Its upper end.
    pub accuracy_high: Option<f64>,
    /// Each class.
    pub classes: Vec<ClassCount>,
    /// For the labels of each class, how many the other labels would put in each class. Chosen rows
    /// are the hard ones, so this looks worse than the open rows will.
    pub confusion: Vec<Vec<usize>>,
    /// The share of the open rows that is 95% right, when the most confident are taken.
    pub accept_share: Option<f64>,
    /// The confidence from which to take them.
    pub accept_confidence: Option<f64>,
    /// Labels that look wrong, the most doubtful first.
    pub doubtful: Vec<DoubtfulLabel>,
    /// How well a second table is predicted, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation: Option<ClassValidation>,
}

/// One class.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassCount {
    /// Its name.
    pub name: String,
    /// Its labels.
    pub count: usize,
    /// The share of its open rows that is expected to be recognised. `None` until it has a label.
    pub recall: Option<f64>,
}

/// A label that the other labels make unlikely.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DoubtfulLabel {
    /// The number that a spreadsheet shows beside the row.
    pub row: usize,
    /// The label.
    pub label: String,
    /// What the other labels suggest.
    pub expected: String,
    /// The chance that they give any other class than the label.
    pub difficulty: f64,
}

/// The classes that are predicted for a second table, beside its own.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassValidation {
    /// Its labelled rows.
    pub rows: usize,
    /// The share of them that got the right class.
    pub accuracy: f64,
    #[serde(skip)]
    pub(crate) table: String,
}
