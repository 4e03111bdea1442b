#![doc = include_str!("../README.md")]

mod fingerprints;
mod models;
mod near_duplicates;
mod nearest;
mod objectives;
mod planner;
mod rows;

pub use faer;
pub use fewlabel_domain::{Bounds, Counts, Domain, Kind, Outcome, Reading, Results};
pub use fewlabel_linalg::Error;
pub use fewlabel_seed::Seed;
pub use models::{Fit, Models};
pub use nearest::NearestAnchor;
pub use objectives::{Objective, Ratings, VarianceReduction};
pub use planner::{Choice, Planner, Rules};
pub use rows::Rows;
