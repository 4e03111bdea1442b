#![doc = include_str!("../README.md")]

mod figure;
mod page;
mod svg;
mod table;

pub use figure::{Figure, Panel, Series};
pub use page::{Page, STYLE};
pub use table::Table;
