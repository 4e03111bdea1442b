//! Targets of classes: what is predicted, and how far it can be trusted.

mod accuracy;
mod columns;
mod guess;
mod summary;
mod text;

pub(crate) use accuracy::{advise, assess};
pub(crate) use columns::ClassColumns;
pub(crate) use guess::{Guess, likeliest};
pub use summary::{ClassCount, ClassStatus, ClassValidation, DoubtfulLabel};
