//! A target of classes: regression on one-hot labels, which also learns from the unlabelled rows.

mod calibration;
mod expert;
mod graph;
mod model;
mod selection;
mod space;

pub use model::GpClassifier;
pub use space::ClassSpace;
