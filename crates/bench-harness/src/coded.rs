//! A study whose protocol is code, such as whole campaigns on the user's library.

use crate::raw::Progress;
use crate::source::Source;
use crate::{Error, Options, Outcome, Output};
use fewlabel_datasets::{Table, sha256};
use fewlabel_table::{Layout, Sheet};

/// Finds a study's tables, spreads its runs over the cores, and keeps its folder.
pub struct CodedStudy<'a> {
    options: &'a Options,
    runs: usize,
    output: Output,
}

impl<'a> CodedStudy<'a> {
    /// Makes `runs` runs unless the options say otherwise, and one in a quick study.
    pub fn new(title: &str, runs: usize, options: &'a Options) -> Self {
        let runs =
            options.runs.map_or(if options.quick { 1 } else { runs }, |runs| runs.get().into());
        let source = Source { path: Default::default(), text: String::new() };
        Self { options, runs, output: Output::new(&source, title, 0, runs, options) }
    }

    /// Those of the registry's tables `names` that can be had; in a quick study, of the first two.
    /// Each is copied to the folder as `data-NAME.csv`, for a peer's script.
    pub fn tables(&mut self, names: &[&str]) -> Result<Vec<Sheet>, Error> {
        let mut sheets = Vec::new();
        for &name in names.iter().take(if self.options.quick { 2 } else { names.len() }) {
            let table = Table::named(name)
                .ok_or_else(|| Error::data(name, "the registry has no such table"))?;
            match table.csv(&self.options.store) {
                Ok(csv) => {
                    self.output.include_unsaved(name, sha256(csv.as_bytes()));
                    self.output.write(&format!("data-{name}.csv"), csv.as_bytes())?;
                    sheets.push(Sheet::parse(name, csv.into(), &Layout::default(), &[])?);
                }
                Err(reason) => {
                    self.output.leave_out(name, &reason.to_string(), false, self.options)?
                }
            }
        }
        self.output.require_data()?;
        Ok(sheets)
    }

    /// For each table, what `play` makes of it in each run.
    pub fn run<T: Send, E: ToString>(
        &self,
        tables: &[Sheet],
        play: impl Fn(&Sheet, usize) -> Result<T, E> + Sync,
    ) -> Result<Vec<Vec<T>>, Error> {
        let progress = Progress::new(self.options, tables.len() * self.runs);
        let runs = |table: &Sheet| {
            progress.count(self.runs, |run| {
                play(table, run).map_err(|reason| Error::data(table.name(), reason))
            })
        };
        tables.iter().map(runs).collect()
    }

    /// The folder, to add figures and tables to.
    pub fn output(&mut self) -> &mut Output {
        &mut self.output
    }

    /// Writes the page and the record.
    pub fn finish(self) -> Result<Outcome, Error> {
        self.output.finish()
    }
}
