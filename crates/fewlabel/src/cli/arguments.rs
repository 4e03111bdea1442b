//! The commands and their options. The doc comments are the help.

use super::output::Destination;
use crate::table::{Error, RowSet, Sheet};
use crate::{Example, Level, Options, Trial};
use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use std::num::{NonZeroU16, NonZeroUsize};
use std::path::PathBuf;

/// Tells you which rows of your table to measure next, predicts the rest, and says when to stop.
#[derive(Parser)]
#[command(
    name = "fewlabel",
    bin_name = "fewlabel",
    version,
    after_help = "\
Keep one row for each candidate, and a target column that holds a number, \"pending\", \"failed\" or nothing.

Example:
  fewlabel example concrete -o mixes.csv
  fewlabel suggest mixes.csv --target compressive_strength"
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Command,
    /// Threads to use; the result is the same [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), display_order = 100)]
    pub(super) threads: Option<u16>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// The whole campaign in your browser, with no flags
    #[command(mut_arg("path", |path| path.required_unless_present(clap::builder::Resettable::Reset)), after_help = "Example:\n  fewlabel open trials.xlsx")]
    Open(Open),
    /// The rows to measure next, best first
    #[command(
        after_help = "Example:\n  fewlabel suggest mixes.xlsx --target strength -n 8 -o next.xlsx"
    )]
    Suggest {
        /// How many rows
        #[arg(short = 'n', long, default_value = "5", value_name = "N")]
        count: NonZeroUsize,
        #[command(flatten)]
        table: TableArguments,
        #[command(flatten)]
        to: Destination,
    },
    /// The rows to ship, for your goals, and promising ones to try
    #[command(
        after_help = "Example:\n  fewlabel best trials.xlsx --maximize hardness --require viscosity=800..1200"
    )]
    Best {
        /// How many measured rows, and how many untried ones
        #[arg(short = 'n', long, default_value = "5", value_name = "N")]
        count: NonZeroUsize,
        #[command(flatten)]
        table: TableArguments,
        #[command(flatten)]
        to: Destination,
    },
    /// A value and an interval, or a class and a confidence, for every row
    #[command(
        after_help = "Example:\n  fewlabel predict mixes.csv --target strength --on new-mixes.csv --level 0.95"
    )]
    Predict {
        /// The share of true values that the intervals should hold
        #[arg(long, default_value = "0.9", value_name = "SHARE")]
        level: Level,
        #[command(flatten)]
        table: TableArguments,
        #[command(flatten)]
        other: OtherTable,
        #[command(flatten)]
        to: Destination,
    },
    /// How good the model is, and whether more labels will help
    #[command(mut_arg("on", |on| on.help("Score the model on the measured rows of this table")), after_help = "Example:\n  fewlabel status mixes.csv --target strength --html status.html"
    )]
    Status {
        /// Also write a page with figures
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
        #[command(flatten)]
        table: TableArguments,
        #[command(flatten)]
        other: OtherTable,
        #[command(flatten)]
        to: Destination,
    },
    /// Shows a row, asks for its value, saves it in the labels file, and repeats
    #[command(mut_arg("labels", |labels| labels.required(true)), after_help = "\
Answer with a number or a class, or with later, skip, pending, undo or quit.

Example:
  fewlabel label clips.csv --target pleasantness --new-target --id clip --labels ratings.csv")]
    Label {
        #[command(flatten)]
        table: TableArguments,
    },
    /// On a fully labelled table: what each strategy would have saved
    #[command(
        after_help = "Example:\n  fewlabel simulate last-year.csv --target strength --strategy variance-reduction,igs --html saved.html"
    )]
    Simulate {
        #[command(flatten)]
        trial: Trial,
        /// Also write a page with figures
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
        #[command(flatten)]
        table: TableArguments,
        #[command(flatten)]
        to: Destination,
    },
    /// For a target of classes with many labels: fills in the rest with an ensemble of vector quantisers
    #[command(
        mut_arg("listed_strategies", |strategy| strategy.hide(true)),
        mut_arg("model", |model| model.hide(true)),
        after_help = "Sort the result by difficulty to see the doubtful labels first.\n\nExample:\n  fewlabel classify plants.csv --target species -o checked.xlsx"
    )]
    Classify {
        #[command(flatten)]
        table: TableArguments,
        #[command(flatten)]
        other: OtherTable,
        #[command(flatten)]
        to: Destination,
    },
    /// Runs the study that a manifest describes
    #[command(after_help = "Example:\n  fewlabel run my-study.toml --out results")]
    Run(Study),
    /// Writes a small real table to try the commands on
    #[command(after_help = "Example:\n  fewlabel example concrete -o mixes.csv")]
    Example {
        /// The table; digits is for classify, and ranges is a template
        #[arg(value_parser = PossibleValuesParser::new(Example::names().chain([Example::RANGES])))]
        name: String,
        /// With every result filled in, for simulate
        #[arg(long)]
        full: bool,
        #[command(flatten)]
        to: Destination,
    },
    /// Writes the completion script for a shell
    #[command(
        after_help = "Example:\n  fewlabel completions bash > ~/.local/share/bash-completion/completions/fewlabel"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct Open {
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, default_value = "0", hide_default_value = true, value_name = "N")]
    pub(super) port: u16,
    /// Only print the address
    #[arg(long)]
    pub(super) no_browser: bool,
    #[command(flatten)]
    pub(super) table: TableArguments,
}

#[derive(Args)]
pub(super) struct Study {
    /// A TOML file that names the data, the methods and the protocol
    pub(super) manifest: PathBuf,
    /// The folder for the results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// Apply the manifest's quick section
    #[arg(long)]
    pub(super) quick: bool,
    /// The number of runs, in place of the manifest's
    #[arg(long, value_name = "N")]
    pub(super) runs: Option<NonZeroU16>,
    /// Never open a connection
    #[arg(long)]
    pub(super) offline: bool,
    /// Fail when data cannot be had, instead of leaving it out
    #[arg(long)]
    pub(super) strict: bool,
}

#[derive(Args)]
pub(super) struct TableArguments {
    /// CSV, TSV, XLSX, ODS or Parquet, or - for standard input
    #[arg(value_name = "TABLE", required_unless_present = "ranges")]
    pub(super) path: Option<PathBuf>,
    #[command(flatten)]
    pub(super) options: Options,
    /// A CSV of results kept outside the table: the ID or the inputs, then the targets
    #[arg(long, value_name = "FILE")]
    pub(super) labels: Option<PathBuf>,
    /// Read options from this TOML file; flags override it
    #[arg(long, value_name = "FILE")]
    pub(super) settings: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Another table")]
pub(super) struct OtherTable {
    /// Predict the rows of this table instead; columns are matched by name
    #[arg(long, value_name = "OTHER")]
    pub(super) on: Option<PathBuf>,
    /// As --sheet, for that table
    #[arg(long, value_name = "NAME", requires = "on")]
    pub(super) on_sheet: Option<String>,
    /// As --header-row, for that table
    #[arg(long, value_name = "ROW", requires = "on")]
    pub(super) on_header_row: Option<usize>,
    /// As --skip-rows, for that table
    #[arg(long, value_name = "ROWS", requires = "on")]
    pub(super) on_skip_rows: Vec<RowSet>,
}

impl TableArguments {
    /// With no path, a table that has nothing in it yet.
    pub(super) fn sheet(&self) -> Result<Sheet, Error> {
        let read = |path: &PathBuf| Sheet::read(path, &self.options.layout, &self.options.keys());
        self.path.as_ref().map_or_else(|| Sheet::new("an empty table", Vec::new()), read)
    }
}

#[test]
fn every_command_has_an_example() {
    let command = <Arguments as clap::CommandFactory>::command();
    for subcommand in command.get_subcommands() {
        let example = subcommand.get_after_help().unwrap().to_string();
        let words = example
            .rsplit_once("Example:")
            .unwrap()
            .1
            .split_whitespace()
            .take_while(|&word| word != ">");
        assert!(Arguments::try_parse_from(words).is_ok(), "{example}");
    }
    command.debug_assert();
}
