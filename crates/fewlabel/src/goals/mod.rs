//! Seeking the best row: goals, specifications and costs.

mod best;
mod brief;
mod columns;
pub(crate) mod expression;
mod options;
mod page;
mod progress;
mod roles;
mod summary;

pub(crate) use brief::{Brief, Known};
pub use options::Goals;
pub(crate) use roles::GoalRoles;
pub use summary::GoalStatus;
