//! The command line, as a function, so that the Python package can offer it too.

mod arguments;
mod commands;
mod label;
mod labels_file;
mod output;

use crate::table::printable;
use arguments::Arguments;
use clap::{CommandFactory, Parser};
use std::ffi::OsString;
use std::io::{self, Write};

/// Why a command stopped.
enum Failure {
    Usage(String),
    Data(crate::Error),
    Stream(io::Error),
}

impl<E: Into<crate::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Data(error.into())
    }
}

/// Runs the command that `arguments` spell, the first of which is the program's name.
/// Returns the exit code: 0 for success, 1 for bad data, 2 for bad usage.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let explain = |error: clap::Error| {
        error.print().ok();
        error.exit_code() as u8
    };
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => return explain(error),
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.map_or(0, usize::from))
        .build();
    let outcome = pool
        .map_err(|error| crate::Error::at("--threads", error).into())
        .and_then(|pool| pool.install(|| arguments.command.run()));
    let message = match outcome {
        Ok(()) => return 0,
        Err(Failure::Stream(error)) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
        Err(Failure::Usage(message)) => {
            return explain(
                Arguments::command()
                    .error(clap::error::ErrorKind::ArgumentConflict, printable(&message)),
            );
        }
        Err(Failure::Stream(error)) => format!("standard input or output: {error}"),
        Err(Failure::Data(error)) => error.to_string(),
    };
    tell(format!("error: {message}").lines());
    1
}

/// Writes lines to standard error, which may be closed.
fn tell(lines: impl IntoIterator<Item = impl AsRef<str>>) {
    for line in lines {
        writeln!(io::stderr(), "{}", printable(line.as_ref())).ok();
    }
}
