//! The command's jobs, on frames.

use crate::calls::{Failure, bad_value, run};
use crate::frames::{Answer, Frame, columns};
use fewlabel::table::{Format, Keywords, Layout, Sheet};
use fewlabel::{Example, Level, Options, Trial};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::num::{NonZeroU16, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;

/// All that a call or its settings file can say.
#[derive(clap::Args)]
struct Call {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    trial: Trial,
    #[arg(long, default_value = "5")]
    count: NonZeroUsize,
    #[arg(long, default_value = "0.9")]
    level: Level,
    #[arg(long)]
    threads: Option<NonZeroU16>,
    /// From a settings file. The keyword is a frame.
    #[arg(long)]
    labels: Option<PathBuf>,
}

impl Call {
    /// Takes each keyword's values as text, as the command would get them.
    fn new(given: BTreeMap<String, Vec<String>>, settings: Option<PathBuf>) -> PyResult<Self> {
        let mut keywords = Keywords::default();
        given.into_iter().for_each(|(key, values)| keywords.set(&key, values));
        let known = keywords.check_keys(Keywords::schema::<Self>().get_arguments());
        known.map_err(|error| PyTypeError::new_err(error.to_string().replace('"', "'")))?;
        let settings = settings
            .map(|path| fewlabel::cli::read_settings(&path))
            .transpose()
            .map_err(bad_value)?;
        settings.unwrap_or_default().overridden_by(keywords).parse().map_err(bad_value)
    }

    fn threads(&self) -> usize {
        self.threads.map_or(0, |threads| threads.get().min(1024).into())
    }
}

pub(crate) fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|error| bad_value(format!("invalid value '{text}' for {name}: {error}")))
}

#[pyclass(frozen, module = "fewlabel._native")]
pub(crate) struct Campaign {
    campaign: fewlabel::Campaign,
    call: Call,
}

#[pymethods]
impl Campaign {
    /// `columns_of` turns a frame into its columns, given the name of the ID.
    #[new]
    fn new(
        columns_of: Bound<'_, PyAny>,
        table: Option<Bound<'_, PyAny>>,
        ranges: Option<Bound<'_, PyAny>>,
        labels: Option<Bound<'_, PyAny>>,
        keywords: BTreeMap<String, Vec<String>>,
        settings: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut call = Call::new(keywords, settings)?;
        if let Some(ranges) = ranges {
            let columns = columns(columns_of.call1((ranges,))?.extract()?)?;
            call.options.goals.ranges_sheet = Some(
                Sheet::from_frame("the ranges", columns, &Layout::default())
                    .map_err(bad_value)?
                    .into(),
            );
        }
        let options = &call.options;
        let convert = |frame| columns(columns_of.call1((frame, &options.roles.id))?.extract()?);
        let table = table.map(convert).transpose()?.unwrap_or_default();
        let labels = labels.map(convert).transpose()?;
        let campaign = run(columns_of.py(), call.threads(), || {
            let labels = match (labels, &call.labels) {
                (Some(labels), _) => Some(Sheet::from_frame("labels", labels, &Layout::default())?),
                (None, Some(path)) => Some(fewlabel::cli::read_labels(path, options)?),
                (None, None) => None,
            };
            let sheet = Sheet::from_frame("the table", table, &options.layout)?;
            Ok(fewlabel::Campaign::new(sheet, labels.as_ref(), options)?)
        })?;
        Ok(Self { campaign, call })
    }

    fn reading(&self) -> Vec<String> {
        self.campaign.reading()
    }

    fn suggest(&self, py: Python<'_>) -> PyResult<Answer> {
        self.answer(py, |campaign| Ok(Answer::new(&campaign.suggest(self.call.count.get())?, None)))
    }

    fn best(&self, py: Python<'_>) -> PyResult<Answer> {
        self.answer(py, |campaign| Ok(Answer::new(&campaign.best(self.call.count.get())?, None)))
    }

    fn predict(&self, py: Python<'_>, on: Option<Frame<'_>>) -> PyResult<Answer> {
        let on = on.map(columns).transpose()?;
        self.answer(py, |campaign| {
            let level = self.call.level;
            let on = other_sheet(on)?;
            let listing = on
                .as_ref()
                .map_or_else(|| campaign.predict(level), |on| campaign.predict_on(on, level))?;
            Ok(Answer::new(&listing, None))
        })
    }

    fn status(&self, py: Python<'_>, on: Option<Frame<'_>>, page: bool) -> PyResult<Answer> {
        let on = on.map(columns).transpose()?;
        self.answer(py, |campaign| {
            let status =
                other_sheet(on)?.map_or_else(|| campaign.status(), |on| campaign.status_on(&on))?;
            let listing = status.listing().with_remarks(status.remarks.clone());
            let mut answer =
                Answer::new(&listing, page.then(|| campaign.page_of(&status)).transpose()?);
            answer.json = Some(serde_json::to_string(&status)?);
            Ok(answer)
        })
    }

    fn simulate(&self, py: Python<'_>, page: bool) -> PyResult<Answer> {
        run(py, self.call.threads(), || {
            let simulation = self.campaign.simulate(&self.call.trial, || ())?;
            let listing = simulation
                .listing()
                .with_notes(simulation.summary())
                .with_remarks(simulation.premises());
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
        run(py, self.call.threads(), || {
            self.call.options.check_one_strategy()?;
            job(&self.campaign)
        })
    }
}

fn other_sheet(columns: Option<Vec<fewlabel::table::Column>>) -> Result<Option<Sheet>, Failure> {
    Ok(columns
        .map(|columns| Sheet::from_frame("the other table", columns, &Layout::default()))
        .transpose()?)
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
