#![doc = include_str!("../README.md")]

mod belief;
mod censoring;
mod classes;
mod columns;
mod design;
mod evidence;
mod kernel;
mod labels;
mod matern;
mod member;
mod mode;
mod model;
mod outliers;
mod posterior;
mod priors;
mod selection;
mod space;
mod spectrum;
#[cfg(test)]
mod tests;
mod training;
mod view;
mod warp;
mod waves;

pub use belief::{Belief, Side};
pub use classes::{ClassSpace, GpClassifier};
pub use columns::guess_domain;
pub use design::Design;
pub use faer;
pub use fewlabel_domain::{Bounds, Domain, Kind, Reading};
pub use fewlabel_linalg::Error;
pub use fewlabel_stats::{Level, Prediction};
pub use model::Gp;
pub use space::Space;
pub use training::Task;
