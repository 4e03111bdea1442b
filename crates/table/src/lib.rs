#![doc = include_str!("../README.md")]

mod class_list;
mod column;
mod dialect;
mod error;
mod inputs;
mod keywords;
mod limits;
mod note;
mod origin;
mod read;
mod sheet;
mod stray_rows;
mod target;
mod text;
mod values;
mod write;

pub use class_list::ClassList;
pub use column::{Column, Value};
pub use dialect::Dialect;
pub use error::Error;
pub use inputs::{Declared, Input, Inputs, Progress, Roles};
pub use keywords::{KeywordTable, Keywords};
pub use note::{Face, Note, NoteKind, Place, Remedy};
pub use read::{Delimiter, Encoding, Layout, RowSet};
pub use sheet::Sheet;
pub use target::{Classes, Target};
pub use text::{folded, listed, nearest, printable, quoted};
pub use values::{Blank, DateFormat, Decimal, Spelling, is_substance, parse_number};
pub use write::{Format, Listing, check_writable, remove_leftovers, write_atomically};
