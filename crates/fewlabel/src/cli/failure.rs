//! Why a command stopped, and how the user is told.

use crate::table::printable;
use std::io::{self, Write};

/// Why a command stopped.
pub(super) enum Failure {
    Usage(String),
    Data(crate::Error),
    Stream(io::Error),
}

impl<E: Into<crate::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Data(error.into())
    }
}

/// Writes lines to standard error, which may be closed.
pub(super) fn tell(lines: impl IntoIterator<Item = impl AsRef<str>>) {
    for line in lines {
        writeln!(io::stderr(), "{}", printable(line.as_ref())).ok();
    }
}
