//! `cargo xtask reproduce`.

use crate::root;
use clap::builder::PossibleValuesParser;
use fewlabel_bench_harness::{Error, Options};
use fewlabel_datasets::Store;
use fewlabel_studies::STUDIES;
use indicatif::{ProgressBar, ProgressStyle};
use std::num::NonZeroU16;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Reproduce {
    /// The study [default: all]
    #[arg(value_parser = PossibleValuesParser::new(STUDIES))]
    study: Option<String>,
    /// The folder for the results; with no study named, each gets a folder in it [default: results/STUDY]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A few runs, to see that everything works
    #[arg(long)]
    quick: bool,
    /// The number of runs, in place of the manifest's
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU16>,
    /// Never open a connection
    #[arg(long)]
    offline: bool,
    /// Fail when data cannot be had, instead of leaving it out
    #[arg(long)]
    strict: bool,
}

impl Reproduce {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        for &name in
            STUDIES.iter().filter(|&name| self.study.as_ref().is_none_or(|study| study == name))
        {
            let out = match &self.out {
                Some(out) if self.study.is_some() => out.clone(),
                Some(out) => out.join(name),
                None => root().join("results").join(name),
            };
            let style =
                ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} runs, {elapsed}")?;
            let bar = ProgressBar::no_length().with_style(style).with_prefix(name);
            let shown = bar.clone();
            let store = if self.offline { Store::from_env().offline() } else { Store::from_env() };
            let options = Options::new(out)
                .store(store)
                .quick(self.quick)
                .runs(self.runs)
                .strict(self.strict);
            let options = options.on_progress(move |finished, total| {
                shown.set_length(total as u64);
                shown.set_position(finished as u64);
            });
            let outcome = fewlabel_studies::reproduce(name, &root().join("experiments"), &options);
            bar.finish_and_clear();
            let outcome = match outcome {
                Err(Error::NoData(reasons)) if !self.strict && self.study.is_none() => {
                    eprintln!("{reasons}\n{name} has no data, and is left out");
                    continue;
                }
                outcome => outcome?,
            };
            outcome.left_out.iter().for_each(|note| eprintln!("{note}"));
            eprintln!("{name} took {:.0} s", bar.elapsed().as_secs_f64());
            println!("{}", outcome.index.display());
        }
        Ok(())
    }
}
