#![doc = include_str!("../README.md")]

mod column;
mod error;
mod inputs;
mod limits;
mod read;
mod sheet;
mod target;
mod values;
mod write;

pub use column::{Column, Value};
pub use error::{Error, printable};
pub use inputs::{Input, Inputs, Roles};
pub use read::{Delimiter, Encoding, Layout, RowSet};
pub use sheet::Sheet;
pub use target::{Classes, Progress, Target};
pub use values::{Blank, DateFormat, Decimal, Spelling};
pub use write::{Format, Listing, write_atomically};
