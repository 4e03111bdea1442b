#![doc = include_str!("../README.md")]

mod bounds;
mod cell;
mod domain;
mod outcome;
mod results;

pub use bounds::Bounds;
pub use cell::Cell;
pub use domain::{Domain, Input, Kind};
pub use outcome::{Outcome, Reading};
pub use results::{Counts, Results};
