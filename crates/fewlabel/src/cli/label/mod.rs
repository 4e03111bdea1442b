//! Labelling at the prompt.

mod prompt;
mod record;
mod session;

pub(super) use session::run;
