//! Whether a row lies within what the results cover.
//!
//! A model's interval assumes that a new row is like the measured ones. These checks need no model,
//! and say when it is not.

mod combinations;
mod coverage;
mod doubt;
mod levels;
mod ranges;

pub(crate) use coverage::Coverage;
pub(crate) use doubt::Doubt;
