#![doc = include_str!("../README.md")]

mod fingerprints;
mod front;
mod goal;
mod models;
mod near_duplicates;
mod nearest;
mod objectives;
mod outlook;
mod planner;
mod region;
mod rows;

pub use faer;
pub use fewlabel_domain::{Bounds, Counts, Domain, Kind, Outcome, Reading, Results};
pub use fewlabel_linalg::Error;
pub use fewlabel_seed::Seed;
pub use front::{front, hypervolume};
pub use goal::{Goal, Source, Wish};
pub use models::{ClassFit, Fit, Models};
pub use nearest::NearestAnchor;
pub use objectives::{Objective, Ratings, Seeking, VarianceReduction};
pub use outlook::Outlook;
pub use planner::{Choice, Planner, Rules};
pub use region::{Linear, Mixture, Point, Region, Rule, Term, Variable};
pub use rows::Rows;
