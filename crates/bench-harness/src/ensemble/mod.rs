//! Studies of classifiers built from vector quantisers: each method is trained on a task's
//! training patterns and scored by its accuracy on the test patterns.

mod data;
mod protocol;
mod report;
mod results;
mod speech;
mod study;
mod task;

pub use protocol::{Facts, Method};
pub use results::{Estimate, Results, TaskResults};
pub use study::Study;
