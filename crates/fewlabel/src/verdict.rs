//! The decision that a status leads with.

use serde::Serialize;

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
