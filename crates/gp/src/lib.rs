#![doc = include_str!("../README.md")]

mod columns;
mod design;
mod evidence;
mod kernel;
mod matern;
mod member;
mod mode;
mod model;
mod outliers;
mod posterior;
mod priors;
mod space;
#[cfg(test)]
mod tests;
mod warp;

pub use columns::guess_domain;
pub use design::Design;
pub use faer;
pub use fewlabel_linalg::Error;
pub use fewlabel_stats::{Level, Prediction};
pub use model::Gp;
pub use space::Space;
