//! The command line, as a function, so that the Python package can offer it too.

mod arguments;
mod commands;
mod failure;
mod label;
mod labels_file;
mod output;
mod page;
mod progress;
mod settings;
mod terminal;

use crate::table::{self, NoteKind, Place, printable};
use arguments::Arguments;
use clap::{CommandFactory, FromArgMatches};
use failure::{Failure, tell};
pub use labels_file::read_labels;
pub use settings::read_settings;
use std::ffi::OsString;
use std::io;

/// Runs the command that `arguments` spell, the first of which is the program's name.
/// Returns the exit code: 0 for success, 1 for bad data, 2 for bad usage.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let words = match settings::expand(arguments.into_iter().map(Into::into).collect()) {
        Ok(words) => words,
        Err(error) => return report(error.into()),
    };
    let parse = |matches: clap::ArgMatches| {
        let flags =
            matches.subcommand_matches("open").map(page::Choices::of_flags).unwrap_or_default();
        Ok((Arguments::from_arg_matches(&matches)?, flags))
    };
    let (arguments, flags) = match Arguments::command().try_get_matches_from(words).and_then(parse)
    {
        Ok(parsed) => parsed,
        Err(error) => return explain(&error),
    };
    match rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.map_or(0, usize::from))
        .build()
    {
        Ok(pool) => pool.install(|| arguments.command.run(flags)).map_or_else(report, |()| 0),
        Err(reason) => {
            report(table::Error::at(Place::option("threads"), NoteKind::PastLimit, reason).into())
        }
    }
}

fn explain(error: &clap::Error) -> u8 {
    error.print().ok();
    error.exit_code() as u8
}

/// Says what went wrong, and returns the exit code.
fn report(failure: Failure) -> u8 {
    let usage = |message: &str| {
        explain(
            &Arguments::command()
                .error(clap::error::ErrorKind::ArgumentConflict, printable(message)),
        )
    };
    let is_usage =
        |note: &table::Note| note.kind == NoteKind::BadOption && note.place.file.is_empty();
    let message = match failure {
        Failure::Stream(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
        Failure::Stream(error) => format!("standard input or output: {error}"),
        Failure::Usage(message) => return usage(&message),
        Failure::Data(error) if error.note().is_some_and(is_usage) => {
            return usage(&error.to_string());
        }
        Failure::Data(error) => error.to_string(),
    };
    tell(format!("error: {message}").lines());
    1
}
