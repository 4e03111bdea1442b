//! Replays a campaign on rows whose results are known.

mod curves;
mod found;
mod leaks;
mod replay;
mod report;
mod runs;
mod trial;

pub use report::Simulation;
pub use trial::Trial;
