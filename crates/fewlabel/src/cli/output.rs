//! Where a result goes, and in which form.

use super::failure::{Failure, tell};
use crate::Status;
use crate::table::{Format, Listing, Value, printable, write_atomically};
use crate::wording::rounded;
use comfy_table::CellAlignment;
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
    /// Write the result to a .csv, .xlsx or .json file
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
}

impl Destination {
    pub(super) fn check(&self) -> Result<(), Failure> {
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
            None if io::stdout().is_terminal() => None,
            Some(Form::Csv) | None => Some(Format::Csv),
        }
    }

    pub(super) fn write(&self, listing: &Listing<'_>) -> Result<(), Failure> {
        tell(listing.notes());
        self.send(|out| match self.format() {
            Some(format) => listing.write(format, out),
            None => writeln!(out, "{}", aligned(listing)),
        })
    }

    pub(super) fn write_status(&self, status: &Status) -> Result<(), Failure> {
        tell(&status.notes);
        self.send(|out| match self.format() {
            Some(Format::Json) => writeln!(out, "{}", serde_json::to_string_pretty(status)?),
            Some(format) => status.listing().write(format, out),
            None => write!(out, "{status}"),
        })
    }

    fn send(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        let Some(path) = &self.output else { return to_stdout(write) };
        write_atomically(path, write)?;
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

fn aligned(listing: &Listing<'_>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(listing.names().map(printable));
    let mut is_numeric = vec![true; listing.names().count()];
    for row in 0..listing.rows() {
        let shown = |(value, own): (Value<'_>, Option<_>)| match value {
            Value::Number(number) if own.is_some() => rounded(number, 6),
            _ => printable(&value.to_string()),
        };
        let cells = Vec::from_iter(listing.typed(row).zip(listing.own_columns()).map(shown));
        is_numeric.iter_mut().zip(&cells).for_each(|(is_numeric, cell)| {
            *is_numeric &= cell.is_empty() || cell.replace(',', ".").parse::<f64>().is_ok()
        });
        table.add_row(cells);
    }
    for (column, is_numeric) in table.column_iter_mut().zip(is_numeric) {
        column.set_padding((0, 2)).set_cell_alignment(if is_numeric {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    table.trim_fmt()
}

/// Refuses to write over a file that is read, or twice to one file.
pub(super) fn check_paths(read: &[&PathBuf], written: &[&PathBuf]) -> Result<(), Failure> {
    let is_stdin = |path: &Path| path == Path::new("-");
    if read.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Failure::Usage("only one file can be standard input".into()));
    }
    let real = |path: &Path| {
        if is_stdin(path) { Path::new("/dev/stdin") } else { path }
            .canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    for (position, path) in written.iter().enumerate() {
        if read.iter().chain(&written[..position]).any(|other| real(other) == real(path)) {
            return Err(Failure::Usage(format!(
                "{} is already one of this command's files, and would be overwritten; choose another name",
                path.display()
            )));
        }
    }
    Ok(())
}
