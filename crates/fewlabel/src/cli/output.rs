//! Where a result goes, and in which form.

use super::failure::{Failure, tell};
use super::progress::working;
use super::terminal::{aligned, harmless};
use crate::Status;
use crate::table::{Dialect, Format, Listing, write_atomically};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Form {
    Table,
    Csv,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Destination {
    /// The form of the result [default: table on a terminal, else csv]
    #[arg(long, ignore_case = true)]
    format: Option<Form>,
    /// Write CSV that Excel opens correctly where the decimal mark is this: point or comma
    #[arg(long, value_name = "MARK")]
    excel: Option<Dialect>,
    /// Write the result to a .csv, .xlsx or .json file
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
}

impl Destination {
    pub(super) fn check(&self) -> Result<(), Failure> {
        if self.excel.is_some() && self.format() != Some(Format::Csv) {
            return Err(Failure::Usage(
                "--excel is for CSV; leave it out for other formats".into(),
            ));
        }
        let Some(path) = &self.output else { return Ok(()) };
        match (Format::of(path), self.format) {
            (None, _) => Err(Failure::Usage(format!(
                "-o {}: the name must end in .csv, .xlsx or .json",
                path.display()
            ))),
            (_, None)
            | (Some(Format::Csv), Some(Form::Csv))
            | (Some(Format::Json), Some(Form::Json)) => Ok(()),
            _ => Err(Failure::Usage(format!(
                "-o {} and --format disagree; leave --format out",
                path.display()
            ))),
        }
    }

    /// `None` is for people to read.
    fn format(&self) -> Option<Format> {
        match self.format {
            _ if let Some(path) = &self.output => Format::of(path),
            Some(Form::Json) => Some(Format::Json),
            Some(Form::Table) => None,
            None if io::stdout().is_terminal() && self.excel.is_none() => None,
            Some(Form::Csv) | None => Some(Format::Csv),
        }
    }

    pub(super) fn write(&self, listing: &Listing<'_>) -> Result<(), Failure> {
        tell(listing.notes());
        self.send(|out| match self.format() {
            Some(format) => self.encode(listing, format, out),
            None => writeln!(out, "{}", aligned(listing)),
        })
    }

    pub(super) fn write_status(&self, status: &Status) -> Result<(), Failure> {
        tell(&status.notes);
        self.send(|out| match self.format() {
            Some(Format::Json) => writeln!(out, "{}", serde_json::to_string_pretty(status)?),
            Some(format) => {
                self.encode(&status.listing().with_remarks(status.remarks.clone()), format, out)
            }
            None => write!(out, "{status}"),
        })
    }

    fn encode(&self, listing: &Listing<'_>, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match self.excel {
            Some(dialect) => listing.write_csv(dialect, out),
            None => listing.write(format, out),
        }
    }

    fn send(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        let Some(path) = &self.output else {
            if !io::stdout().is_terminal() {
                return to_stdout(write);
            }
            let mut bytes = Vec::new();
            write(&mut bytes).map_err(Failure::Stream)?;
            return to_stdout(|out| out.write_all(harmless(&bytes).as_bytes()));
        };
        working("Writing", || write_atomically(path, write))?;
        tell([format!("Wrote {}.", path.display())]);
        Ok(())
    }
}

pub(super) fn to_stdout(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(Failure::Stream)
}

/// Refuses to write over a file that is read, or twice to one file.
pub(super) fn check_paths(read: &[&PathBuf], written: &[&PathBuf]) -> Result<(), Failure> {
    let is_stdin = |path: &Path| path == Path::new("-");
    if read.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Failure::Usage("only one file can be standard input".into()));
    }

    for (position, path) in written.iter().enumerate() {
        if read.iter().chain(&written[..position]).any(|other| is_same_file(other, path)) {
            return Err(Failure::Usage(format!(
                "{} is already one of this command's files, and would be overwritten; choose another name",
                path.display()
            )));
        }
    }
    Ok(())
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| {
        if path == Path::new("-") { Path::new("/dev/stdin") } else { path }
            .canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    real(a) == real(b)
}
