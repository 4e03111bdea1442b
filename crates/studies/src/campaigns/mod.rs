//! Studies that play whole campaigns through the user's library.

mod claims;
mod classes;
mod classes_report;
mod lab;
mod learning;
mod learning_report;
mod logistic;
mod rivals;
mod seeking;
mod seeking_report;

pub(crate) use classes_report::labelling;
pub(crate) use learning_report::{forecast, labs};
pub(crate) use seeking_report::seeking;
