//! The command's jobs, on frames.

use crate::calls::{Failure, bad_value, run};
use crate::frames::{Answer, Frame, columns};
use fewlabel::table::{Format, Layout, Sheet};
use fewlabel::{Example, Level, Options, Trial};
use pyo3::prelude::*;
use std::ffi::OsString;
use std::fmt::Display;
use std::num::{NonZeroU16, NonZeroUsize};
use std::str::FromStr;

/// The command's options as the command gets them: as text, for the same parsers.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Keywords {
    target: Vec<String>,
    new_target: bool,
    id: Option<String>,
    ignore: Vec<String>,
    categorical: Vec<String>,
    inputs: Vec<String>,
    strategy: Vec<String>,
    model: Option<String>,
    seed: Option<String>,
    threads: Option<String>,
    skip_rows: Vec<String>,
    decimal: Option<String>,
    date_format: Option<String>,
    blank: Option<String>,
    keep_case: bool,
}

pub(crate) fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|error| bad_value(format!("invalid value '{text}' for {name}: {error}")))
}

fn parse_any<'a, T: FromStr<Err: Display>>(
    name: &str,
    texts: impl IntoIterator<Item = &'a String>,
) -> PyResult<Vec<T>> {
    texts.into_iter().map(|text| parse(name, text)).collect()
}

impl Keywords {
    fn options(&self) -> PyResult<Options> {
        let mut options = Options::new(&self.target);
        let Options { layout, spelling, roles, .. } = &mut options;
        layout.skip_rows = parse_any("skip_rows", &self.skip_rows)?;
        spelling.decimal = parse_any("decimal", &self.decimal)?.pop();
        spelling.date_format = parse_any("date_format", &self.date_format)?.pop();
        (spelling.blank, spelling.keep_case) =
            (parse_any("blank", &self.blank)?.pop(), self.keep_case);
        (roles.id, roles.inputs) = (self.id.clone(), self.inputs.clone());
        (roles.ignore, roles.categorical) = (self.ignore.clone(), self.categorical.clone());
        options.new_target = self.new_target;
        options.strategy = parse_any("strategy", self.strategy.first())?.pop();
        options.model = parse_any("model", &self.model)?.pop().unwrap_or(options.model);
        options.seed = parse_any("seed", &self.seed)?.pop().unwrap_or(options.seed);
        Ok(options)
    }
}

#[pyclass(frozen, module = "fewlabel._native")]
pub(crate) struct Campaign {
    campaign: fewlabel::Campaign,
    strategies: Vec<fewlabel::Strategy>,
    threads: usize,
}

#[pymethods]
impl Campaign {
    #[new]
    fn new(
        py: Python<'_>,
        table: Frame<'_>,
        labels: Option<Frame<'_>>,
        keywords: Keywords,
    ) -> PyResult<Self> {
        let (table, labels, options) =
            (columns(table)?, labels.map(columns).transpose()?, keywords.options()?);
        let threads = parse_any::<NonZeroU16>("threads", &keywords.threads)?.pop();
        let threads = threads.map_or(0, |threads| threads.get().min(1024).into());
        let campaign = run(py, threads, move || {
            let labels = labels
                .map(|labels| Sheet::from_frame("labels", labels, &Layout::default()))
                .transpose()?;
            let sheet = Sheet::from_frame("the table", table, &options.layout)?;
            Ok(fewlabel::Campaign::new(sheet, labels.as_ref(), &options)?)
        })?;
        Ok(Self { campaign, strategies: parse_any("strategy", &keywords.strategy)?, threads })
    }

    fn reading(&self) -> Vec<String> {
        self.campaign.reading()
    }

    fn suggest(&self, py: Python<'_>, count: &str) -> PyResult<Answer> {
        let count: NonZeroUsize = parse("n", count)?;
        self.answer(py, |campaign| Ok(Answer::new(&campaign.suggest(count.get())?, None)))
    }

    fn predict(&self, py: Python<'_>, level: &str, on: Option<Frame<'_>>) -> PyResult<Answer> {
        let (level, on): (Level, _) = (parse("level", level)?, on.map(columns).transpose()?);
        self.answer(py, |campaign| {
            let on = on
                .map(|on| Sheet::from_frame("the other table", on, &Layout::default()))
                .transpose()?;
            let listing = on
                .as_ref()
                .map_or_else(|| campaign.predict(level), |on| campaign.predict_on(on, level))?;
            Ok(Answer::new(&listing, None))
        })
    }

    fn status(&self, py: Python<'_>, page: bool) -> PyResult<Answer> {
        self.answer(py, |campaign| {
            let status = campaign.status()?;
            let listing = status.listing().with_notes(&status.notes);
            Ok(Answer::new(&listing, page.then(|| campaign.status_page()).transpose()?))
        })
    }

    fn simulate(
        &self,
        py: Python<'_>,
        runs: &str,
        budget: Option<String>,
        page: bool,
    ) -> PyResult<Answer> {
        let mut trial = Trial::default();
        (trial.strategies, trial.runs) = (self.strategies.clone(), parse("runs", runs)?);
        trial.budget = parse_any("budget", &budget)?.pop();
        run(py, self.threads, || {
            let simulation = self.campaign.simulate(&trial, || ())?;
            let listing = simulation.listing().with_notes(simulation.summary());
            Ok(Answer::new(&listing, page.then(|| simulation.page())))
        })
    }
}

impl Campaign {
    fn answer(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&fewlabel::Campaign) -> Result<Answer, Failure> + Send,
    ) -> PyResult<Answer> {
        if self.strategies.len() > 1 {
            return Err(bad_value("only simulate takes more than one strategy"));
        }
        run(py, self.threads, || job(&self.campaign))
    }
}

/// The table as CSV.
#[pyfunction]
pub(crate) fn example(name: &str, full: bool) -> PyResult<Vec<u8>> {
    let mut csv = Vec::new();
    Example::new(name, full).map_err(bad_value)?.listing().write(Format::Csv, &mut csv)?;
    Ok(csv)
}

#[pyfunction]
pub(crate) fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| fewlabel::cli::run(arguments))
}
