//! What a row is worth. Each objective is one file here.

mod objective;
mod seeking;
mod shortlist;
mod spread;
mod variance_reduction;

pub use objective::{Objective, Ratings};
pub use seeking::Seeking;
pub(crate) use spread::Spread;
pub use variance_reduction::VarianceReduction;
