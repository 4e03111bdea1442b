//! What the user says about a table.

use crate::table::{Layout, Roles, Spelling};
use crate::{Model, Strategy};

/// How to read a table, and how to learn from it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The columns to predict.
    pub targets: Vec<String>,
    /// Whether a target may have no column yet. All its rows are then open.
    pub new_target: bool,
    /// Where the table is in its file.
    pub layout: Layout,
    /// How its cells are written.
    pub spelling: Spelling,
    /// What its other columns are for.
    pub roles: Roles,
    /// How rows are picked. The default is `variance-reduction`, or `rd-emcm` for ridge.
    pub strategy: Option<Strategy>,
    /// What predicts. The default is the Gaussian process.
    pub model: Model,
    /// Decides ties and samples.
    pub seed: u64,
}

impl Options {
    /// The defaults, for these targets.
    pub fn new(targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            targets: targets.into_iter().map(Into::into).collect(),
            new_target: false,
            layout: Layout::default(),
            spelling: Spelling::default(),
            roles: Roles::default(),
            strategy: None,
            model: Model::Gp,
            seed: 0,
        }
    }

    /// The names by which the header is found.
    pub fn keys(&self) -> Vec<&str> {
        self.targets.iter().chain(&self.roles.id).map(String::as_str).collect()
    }

    pub(crate) fn chosen_strategy(&self) -> Strategy {
        let for_ridge = || "rd-emcm".parse().ok().filter(|_| self.model == Model::Ridge);
        self.strategy.clone().or_else(for_ridge).unwrap_or_default()
    }
}
