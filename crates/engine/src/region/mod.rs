//! A space of rows that is described and not listed: ranges, mixtures and linear rules.

mod linear;
mod moves;
mod rules;
mod variable;

pub use linear::{Linear, Point, Term};
pub use rules::{Mixture, Region, Rule};
pub use variable::Variable;
