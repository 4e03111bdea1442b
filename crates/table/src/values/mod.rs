//! From the text of cells to numbers, dates and levels.

pub(crate) mod date;
pub(crate) mod levels;
pub(crate) mod number;
mod reader;
mod spelling;

pub use date::DateFormat;
pub use number::Decimal;
pub(crate) use number::MARKS;
pub(crate) use reader::{Kind, Numbers, Reader};
pub use spelling::{Blank, Spelling};
