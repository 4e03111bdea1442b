//! Each command: read, call the library, write.

use super::arguments::{Arguments, Command, OtherTable, Study, TableArguments};
use super::failure::{Failure, tell};
use super::output::{Destination, check_paths, to_stdout};
use super::progress::working;
use super::{label, labels_file, page};
use crate::table::{Layout, Sheet, check_writable, write_atomically};
use crate::{Campaign, Classifier, Error, Example, Model, Options};
use clap::CommandFactory;
use fewlabel_bench_harness::Manifest;
use fewlabel_datasets::Store;
use indicatif::ProgressBar;
use std::path::{Path, PathBuf};

impl Command {
    /// `flags` are the options as they were spelt, which the page stores.
    pub(super) fn run(self, flags: page::Choices) -> Result<(), Failure> {
        self.check_usage()?;
        match self {
            Self::Suggest { count, table, to } => {
                let campaign = table.campaign()?;
                to.write(&working("Choosing rows", || campaign.suggest(count.get()))?)
            }
            Self::Best { count, table, to } => {
                let campaign = table.campaign()?;
                to.write(&working("Judging the rows", || campaign.best(count.get()))?)
            }
            Self::Predict { level, table, other, to } => {
                let campaign = table.campaign()?;
                match other.read(&campaign.options, &campaign.input_names())? {
                    Some(other) => to.write(
                        &working("Predicting", || campaign.predict_on(&other, level))
                            .map_err(about_other)?,
                    ),
                    None => to.write(&working("Predicting", || campaign.predict(level))?),
                }
            }
            Self::Status { html, table, other, to } => {
                let campaign = table.campaign()?;
                let status = match other.read(&campaign.options, &campaign.input_names())? {
                    Some(test) => {
                        working("Assessing", || campaign.status_on(&test)).map_err(about_other)?
                    }
                    None => working("Assessing", || campaign.status())?,
                };
                write_page(html, || campaign.page_of(&status))?;
                to.write_status(&status)
            }
            Self::Label { table } => label::run(&table),
            Self::Simulate { trial, html, table, to } => {
                let campaign = table.campaign()?;

                let bar =
                    ProgressBar::new(u64::from(trial.runs.get()) * campaign.targets.len() as u64);
                let simulation = campaign.simulate(&trial, || bar.inc(1));
                bar.finish_and_clear();
                let simulation = simulation?;
                write_page(html, || Ok(simulation.page()))?;
                to.write(&simulation.listing())?;
                tell(simulation.summary());
                tell(simulation.premises().iter().map(ToString::to_string));
                Ok(())
            }
            Self::Classify { table, other, to } => {
                let (sheet, labels, options) = working("Reading", || table.read())?;
                let classifier =
                    working("Training", || Classifier::new(sheet, labels.as_ref(), &options))?;
                tell(classifier.reading());
                match other.read(&options, &classifier.input_names())? {
                    Some(other) => to.write(
                        &working("Classifying", || classifier.classify_on(&other))
                            .map_err(about_other)?,
                    ),
                    None => to.write(&working("Classifying", || classifier.classify())?),
                }
            }
            Self::Open(open) => page::run(&open, flags, rayon::current_num_threads()),
            Self::Run(study) => study.run(),
            Self::Example { name, full, to } => {
                let example = Example::new(&name, full)?;
                to.write(
                    &example.listing().with_notes(
                        (name != Example::RANGES)
                            .then(|| format!("The target is {}.", example.target())),
                    ),
                )
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "fewlabel", &mut script);
                to_stdout(|out| out.write_all(&script))
            }
        }
    }

    /// What clap cannot check. It comes first, so that no work is lost to a bad option.
    fn check_usage(&self) -> Result<(), Failure> {
        let (table, other, html, to): (_, _, _, Option<&Destination>) = match self {
            Self::Suggest { table, to, .. } | Self::Best { table, to, .. } => {
                (table, &None, &None, Some(to))
            }
            Self::Predict { table, other, to, .. } | Self::Classify { table, other, to } => {
                (table, &other.on, &None, Some(to))
            }
            Self::Status { table, html, other, to } => (table, &other.on, html, Some(to)),
            Self::Simulate { table, html, to, .. } => (table, &None, html, Some(to)),
            Self::Label { table } => (table, &None, &None, None),
            Self::Example { to, .. } => return to.check(),
            Self::Open(_) | Self::Run(_) | Self::Completions { .. } => return Ok(()),
        };
        let options = &table.options;
        options.check_targets()?;
        if matches!(self, Self::Classify { .. })
            && (options.model != Model::Gp
                || !options.strategies().is_empty()
                || options.targets.len() != 1
                || options.goals.has_ranges()
                || options.goals.columns().next().is_some())
        {
            return Err(Failure::Usage(
                "classify takes one --target, and no --strategy, --model, goal or ranges".into(),
            ));
        } else if !matches!(self, Self::Simulate { .. }) {
            options.check_one_strategy()?;
        }
        to.map_or(Ok(()), Destination::check)?;
        let read = Vec::from_iter(
            table
                .path
                .iter()
                .chain(&options.goals.ranges)
                .chain(&options.embeddings)
                .chain(&table.labels)
                .chain(&table.settings)
                .chain(other),
        );
        let written = Vec::from_iter(html.iter().chain(to.and_then(|to| to.output.as_ref())));
        check_paths(&read, &written)?;
        Ok(written.iter().try_for_each(|path| check_writable(path))?)
    }
}

impl TableArguments {
    fn read(&self) -> Result<(Sheet, Option<Sheet>, Options), Error> {
        let options = self.options.clone();
        let sheet = self.sheet()?;
        let labels = self
            .labels
            .as_ref()
            .map(|path| labels_file::read_labels(path, &options))
            .transpose()?;
        Ok((sheet, labels, options))
    }

    fn campaign(&self) -> Result<Campaign, Error> {
        let read = || {
            self.read().and_then(|(sheet, labels, options)| {
                Campaign::new(sheet, labels.as_ref(), &options)
            })
        };
        working("Reading", read).inspect(|campaign| tell(campaign.reading()))
    }
}

impl OtherTable {
    fn read(self, options: &Options, inputs: &[&str]) -> Result<Option<Sheet>, Error> {
        let mut layout = Layout::default();
        (layout.sheet, layout.header_row, layout.skip_rows) =
            (self.on_sheet, self.on_header_row, self.on_skip_rows);
        (layout.delimiter, layout.encoding) = (options.layout.delimiter, options.layout.encoding);
        self.on
            .map(|path| {
                working("Reading", || Sheet::read(&path, &layout, inputs))
                    .map_err(|error| about_other(error.into()))
            })
            .transpose()
    }
}

/// The remedies for the second table have options of their own.
fn about_other(error: Error) -> Error {
    let Error::Table(error) = error else { return error };
    error
        .with_keys(|key| {
            ["sheet", "header_row", "skip_rows"].contains(&key).then(|| format!("on_{key}"))
        })
        .into()
}

fn write_page(
    path: Option<PathBuf>,
    page: impl FnOnce() -> Result<String, Error>,
) -> Result<(), Error> {
    let Some(path) = path else { return Ok(()) };
    let page = working("Drawing", page)?;
    write_atomically(&path, |out| out.write_all(page.as_bytes()))?;
    tell([format!("Wrote {}.", path.display())]);
    Ok(())
}

impl Study {
    fn run(self) -> Result<(), Failure> {
        let out = self.out.unwrap_or_else(|| {
            Path::new("results").join(self.manifest.file_stem().unwrap_or_default())
        });
        let store = if self.offline { Store::from_env().offline() } else { Store::from_env() };
        let bar = ProgressBar::no_length();
        let shown = bar.clone();
        let options = fewlabel_bench_harness::Options::new(out)
            .store(store)
            .quick(self.quick)
            .runs(self.runs)
            .strict(self.strict);
        let options = options.on_progress(move |finished, total| {
            shown.set_length(total as u64);
            shown.set_position(finished as u64);
        });
        let outcome = Manifest::read(&self.manifest)?.run(&options);
        bar.finish_and_clear();
        let outcome = outcome?;
        tell(outcome.left_out.iter().chain(&outcome.notes));
        to_stdout(|out| writeln!(out, "{}", outcome.index.display()))
    }
}
