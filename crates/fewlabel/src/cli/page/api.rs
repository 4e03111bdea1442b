//! What each request does. Every request names its project, so two tabs cannot get in each other's way.

use super::choices::Choices;
use super::problem::Problem;
use super::project::Project;
use super::saving::{self, Change, Typed};
use super::start::{self, Beginning, RangeRow};
use super::tables::Query;
use super::{media, overview, predictions};
use crate::matching::has_decimal_commas;
use crate::table::{Decimal, Dialect, Format};
use crate::{Error, Example};
use rayon::ThreadPool;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

pub(super) const MOST_UPLOAD_BYTES: usize = 200_000_000;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(super) enum Action {
    Start,
    OpenFile { name: String },
    OpenExample { name: String },
    OpenRanges { name: String, rows: Option<Vec<RangeRow>> },
    Overview,
    Choose { choices: Choices },
    EditRanges { rows: Vec<RangeRow> },
    Save { cells: Vec<Typed> },
    Change { change: Change },
    Batch { count: usize },
    Results { query: Query },
    Standing,
    Predictions { query: Query },
    Media { cell: String },
}

#[derive(Deserialize)]
pub(super) struct Request {
    #[serde(default)]
    project: String,
    #[serde(flatten)]
    action: Action,
}

pub(super) struct App {
    pub(super) folder: PathBuf,
    /// From the command line, for the first project that is opened.
    pub(super) flags: Mutex<Choices>,
    pub(super) projects: Mutex<Vec<Arc<Project>>>,
    /// Files are read and saved on threads of their own, which no fit can keep busy.
    pub(super) readers: Arc<ThreadPool>,
    pub(super) fitters: ThreadPool,
}

impl App {
    pub(super) fn open(&self, beginning: Beginning) -> Result<Value, Error> {
        let Beginning { stem, table, choices } = beginning;
        let mut projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |project: &&Arc<Project>| {
            project.table == table && project.settings == stem.with_added_extension("fewlabel.toml")
        };
        if let Some(project) = projects.iter().find(is_it) {
            return Ok(json!({ "project": project.name }));
        }
        let mut flags = self.flags.lock().unwrap_or_else(PoisonError::into_inner);
        let project = Project::open(
            &stem,
            table,
            &flags.clone().changed(&choices, &self.folder),
            self.readers.clone(),
        )?;
        *flags = Choices::default();
        let reply = json!({ "project": project.name });
        projects.push(project.into());
        Ok(reply)
    }

    pub(super) fn upload(&self, name: &str, bytes: &[u8]) -> Result<Value, Problem> {
        Ok(self.open(start::copied(&self.folder, name, bytes)?)?)
    }

    fn project(&self, name: &str) -> Result<Arc<Project>, Problem> {
        let projects = self.projects.lock().unwrap_or_else(PoisonError::into_inner);
        projects
            .iter()
            .find(|project| project.name == name)
            .cloned()
            .ok_or_else(|| Problem::new("That table is not open. Open it from the start."))
    }

    pub(super) fn answer(&self, request: &Request) -> Result<Value, Problem> {
        let project = || self.project(&request.project);
        match &request.action {
            Action::Start => Ok(json!({
                "open": self.projects.lock().unwrap_or_else(PoisonError::into_inner).last().map(|project| project.name.clone()),
                "has_ranges": self.flags.lock().unwrap_or_else(PoisonError::into_inner).has("ranges"),
                "folder": self.folder.display().to_string(),
                "files": start::files_in(&self.folder),
                "examples": Vec::from_iter(Example::names()),
                "most_bytes": MOST_UPLOAD_BYTES,
            })),
            Action::OpenFile { name } => Ok(self.open(start::existing(&self.folder, name)?)?),
            Action::OpenExample { name } => Ok(self.open(start::example(&self.folder, name)?)?),
            Action::OpenRanges { name, rows } => {
                Ok(self.open(start::of_ranges(&self.folder, name, rows.as_deref())?)?)
            }
            Action::Overview => {
                project().map(|project| overview::of(&project, &project.snapshot()))
            }
            Action::Choose { choices } => project()?.choose(choices).map(|()| Value::Null),
            Action::EditRanges { rows } => {
                let path = start::own_ranges_path(&*project()?).ok_or_else(|| {
                    Problem::new("These ranges are in a file of your own. Change them there.")
                })?;
                start::write_ranges(&path, rows).map(|()| Value::Null)
            }
            Action::Save { cells } => saving::save(&*project()?, cells),
            Action::Change { change } => saving::change(&*project()?, change),
            Action::Results { query } => {
                let snapshot = project()?.snapshot();
                self.readers.install(|| Ok(snapshot.campaign()?.results_screen(query)))
            }
            action => {
                let snapshot = project()?.snapshot();
                self.fitters.install(|| match action {
                    &Action::Batch { count } => snapshot.campaign()?.batch_screen(count),
                    Action::Predictions { query } => predictions::screen(&snapshot, query),
                    _ => Ok(json!(snapshot.campaign()?.report(&snapshot.campaign()?.status()?)?)),
                })
            }
        }
    }

    /// All rows of a screen as a file, or for the standing its report.
    pub(super) fn download(&self, request: &Request, format: Format) -> Result<Vec<u8>, Problem> {
        let snapshot = self.project(&request.project)?.snapshot();
        let campaign = snapshot.campaign()?;
        self.fitters.install(|| {
            let listing = match &request.action {
                &Action::Batch { count } => campaign.batch_listing(count)?,
                Action::Results { query } => campaign.completed(&campaign.result_rows(query))?,
                Action::Predictions { query } => predictions::listing(&snapshot, query)?,
                _ => return Ok(campaign.status_page()?.into()),
            };
            let mut bytes = Vec::new();
            if format == Format::Csv && has_decimal_commas(&campaign.sheet, &campaign.options) {
                listing.write_csv(Dialect::for_excel(Decimal::Comma), &mut bytes)
            } else {
                listing.write(format, &mut bytes)
            }
            .map_err(Problem::new)?;
            Ok(bytes)
        })
    }

    pub(super) fn media(&self, request: &Request) -> Option<(&'static str, Vec<u8>)> {
        let Action::Media { cell } = &request.action else { return None };
        let project = self.project(&request.project).ok()?;
        media::read(project.snapshot().sheet.as_ref()?, &project.folder, cell)
    }
}
