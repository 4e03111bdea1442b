//! Studies of active regression: each method labels rows of the same pools, and is scored by the
//! area under its learning curve (AUC), as a ratio to that of the first method.

mod data;
mod figures;
mod protocol;
mod results;
mod study;
mod tables;

pub use data::Facts;
pub use protocol::{Calibration, Method, Protocol, Run, Trace};
pub use results::{Comparison, Measure, Results, Scores, Setting, TableResults};
pub use study::Study;
