//! What the user says about a table.
//!
//! Each field is an option, and is declared nowhere else: the flag, its help, the Python keyword
//! and the key in a settings file all come from here. See [`Keywords`](crate::table::Keywords).

use crate::table::{Error, Layout, NoteKind, Place, Roles, Spelling, quoted};
use crate::{ColumnClasses, ColumnRange, Goals, Model, Strategy};
use std::path::PathBuf;

/// How to read a table, and how to learn from it.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Options {
    /// The column that you measure; may be repeated.
    #[arg(long = "target", short, value_name = "COL")]
    pub targets: Vec<String>,
    /// The target has no column yet, so every row is open.
    #[arg(long)]
    pub new_target: bool,
    /// A target of classes, and all of them. It is needed for numbered classes, and before two have been seen.
    #[arg(long, value_name = "COL=A,B,C")]
    pub classes: Vec<ColumnClasses>,
    /// What is wanted of a row, and which rows there may be.
    #[command(flatten)]
    pub goals: Goals,
    /// What the other columns are for.
    #[command(flatten)]
    pub roles: Roles,
    /// A column of free text to learn from, in any script; may be repeated.
    #[arg(long, value_name = "COL", help_heading = "Columns")]
    pub text: Vec<String>,
    /// A .npy file with one vector for each row of the table, as further inputs.
    #[arg(long, value_name = "FILE", help_heading = "Columns")]
    pub embeddings: Option<PathBuf>,
    /// The same for the other table.
    #[arg(long, value_name = "FILE", help_heading = "Columns")]
    pub on_embeddings: Option<PathBuf>,
    /// How rows are picked. The default is `variance-reduction`, or `rd-emcm` for ridge.
    #[arg(skip)]
    pub strategy: Option<Strategy>,
    /// The flag takes a list, for a simulation.
    #[arg(long = "strategy", value_name = "NAME", value_delimiter = ',', help_heading = "Method", help = strategy_help())]
    listed_strategies: Vec<Strategy>,
    /// What predicts: gp (a Gaussian process) or ridge.
    #[arg(long, default_value = "gp", value_name = "NAME", help_heading = "Method")]
    pub model: Model,
    /// Decides ties and samples.
    #[arg(long, default_value = "0", value_name = "N", help_heading = "Method")]
    pub seed: u64,
    /// The values that a target can have. By default, one with no negative result is at least 0.
    #[arg(long, value_name = "COL=LO..HI", help_heading = "Results")]
    pub bounds: Vec<ColumnRange>,
    /// In predictions, a measured row gets the model's estimate in place of its own value.
    #[arg(long, help_heading = "Results")]
    pub fitted: bool,
    /// Whether an entry of the labels file may name a row that is gone. The page lets the user place it.
    #[arg(skip)]
    pub(crate) allows_unplaced: bool,
    /// Where the table is in its file.
    #[command(flatten)]
    pub layout: Layout,
    /// How its cells are written.
    #[command(flatten)]
    pub spelling: Spelling,
}

impl Options {
    /// The defaults, for these targets.
    pub fn new(targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let defaults = crate::table::Keywords::default().parse().expect("no option is required");
        Self { targets: targets.into_iter().map(Into::into).collect(), ..defaults }
    }

    /// The names by which the header is found.
    pub fn keys(&self) -> Vec<&str> {
        self.targets
            .iter()
            .map(String::as_str)
            .chain(self.goals.columns())
            .chain(self.classes.iter().map(|classes| classes.column.as_str()))
            .chain(self.text.iter().map(String::as_str))
            .chain(self.roles.id.as_deref())
            .collect()
    }

    /// An error unless there is something to measure.
    pub(crate) fn check_targets(&self) -> Result<(), Error> {
        if self.targets.is_empty()
            && self.classes.is_empty()
            && self.goals.columns().next().is_none()
        {
            return Err(Error::at(
                Place::option("target"),
                NoteKind::BadOption,
                "name the column that you measure",
            ));
        }
        Ok(())
    }

    /// An error if several strategies are listed, which only a simulation can use.
    pub fn check_one_strategy(&self) -> Result<(), Error> {
        if self.strategies().len() > 1 {
            let problem = "only simulate takes more than one strategy";
            return Err(Error::at(Place::option("strategy"), NoteKind::BadOption, problem));
        }
        Ok(())
    }

    /// The strategies that the user named.
    pub(crate) fn strategies(&self) -> &[Strategy] {
        self.strategy.as_ref().map_or(&self.listed_strategies, std::slice::from_ref)
    }

    pub(crate) fn chosen_strategy(&self) -> Strategy {
        let for_ridge = || "rd-emcm".parse().ok().filter(|_| self.model == Model::Ridge);
        self.strategies().first().cloned().or_else(for_ridge).unwrap_or_default()
    }
}

pub(crate) fn given_twice(key: &str, name: &str) -> Error {
    Error::at(Place::option(key), NoteKind::Conflict, format!("{} is given twice", quoted(name)))
        .advise("give it once")
}

fn strategy_help() -> String {
    let names =
        Vec::from_iter(Strategy::names().map(|name| if name == "bl" { "random" } else { name }));
    format!("How rows are picked: {} [default: the first, or rd-emcm for ridge]", names.join(", "))
}
