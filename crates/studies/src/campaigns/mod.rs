//! Studies that play whole campaigns through the user's library.

mod claims;
mod lab;
mod learning;
mod learning_report;
mod seeking;
mod seeking_report;

pub(crate) use learning_report::{forecast, labs};
pub(crate) use seeking_report::seeking;
