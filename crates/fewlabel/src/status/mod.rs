//! How good the model is, and whether more labels will help.

mod advice;
mod assessment;
mod diagnosis;
mod forecast;
mod page;
mod report;
mod summary;
mod text;

pub use summary::{Forecast, Importance, Status, Suspect, TargetStatus, Verdict};
