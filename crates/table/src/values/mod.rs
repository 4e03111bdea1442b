//! From the text of cells to numbers, dates and levels.

pub(crate) mod chemistry;
pub(crate) mod codes;
pub(crate) mod date;
pub(crate) mod levels;
pub(crate) mod number;
pub(crate) mod outcomes;
mod reader;
mod spelling;

pub use chemistry::is_substance;
pub use date::DateFormat;
pub(crate) use number::MARKS;
pub use number::{Decimal, parse_number};
pub(crate) use reader::{Kind, Numbers, Reader};
pub use spelling::{Blank, Spelling};
