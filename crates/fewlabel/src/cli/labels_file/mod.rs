//! The labels file, as the prompt and the page write it.

mod answer;
mod file;
mod grid;

pub(super) use answer::{Answer, Style};
pub(super) use file::LabelsFile;
pub use file::read_labels;
pub(super) use grid::{Entry, Grid};
