//! Rows that are invented within ranges, in place of a list.

mod file;
mod invention;
mod rows;
mod space;

pub(crate) use file::{RangesFile, TEMPLATE};
pub(crate) use space::Ranges;
