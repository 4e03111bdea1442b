//! A table with the labels and settings beside it, read again whenever one of them changes.
//!
//! **Invariant:** no model is fitted while the lock is held, so saving never waits for a fit. And the
//! lock is never taken on a thread of rayon's, which may run a second request in the middle of the first.

use super::choices::Choices;
use super::problem::Problem;
use crate::cache::Cache;
use crate::cli::labels_file::{Grid, LabelsFile};
use crate::cli::output::is_same_file;
use crate::table::{Column, Note, Sheet};
use crate::{Campaign, Error, Options};
use rayon::ThreadPool;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// A file's time of change and its size, if it is there.
type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Project {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    /// Under ranges there may be none.
    pub(super) table: Option<PathBuf>,
    pub(super) settings: PathBuf,
    pub(super) labels: LabelsFile,
    readers: Arc<ThreadPool>,
    latest: Mutex<Option<Arc<Snapshot>>>,
}

/// The files as they were at one moment.
pub(super) struct Snapshot {
    /// Of every file but the labels file.
    stamps: Vec<(PathBuf, Stamp)>,
    labels_stamp: Stamp,
    pub(super) choices: Choices,
    pub(super) options: Options,
    pub(super) sheet: Option<Arc<Sheet>>,
    pub(super) campaign: Result<Campaign, Problem>,
    pub(super) predictions: Cache<(Vec<Column>, Vec<Note>)>,
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

impl Snapshot {
    /// Changes whenever a file does.
    pub(super) fn version(&self) -> String {
        fewlabel_datasets::sha256(format!("{:?}", (&self.stamps, self.labels_stamp)).as_bytes())
    }

    pub(super) fn campaign(&self) -> Result<&Campaign, Problem> {
        self.campaign.as_ref().map_err(Problem::clone)
    }
}

impl Project {
    /// The files are called after `stem`, in its folder. `given` replaces the choices that were stored.
    pub(super) fn open(
        stem: &Path,
        table: Option<PathBuf>,
        given: &Choices,
        readers: Arc<ThreadPool>,
    ) -> Result<Self, Error> {
        let folder = stem.parent().unwrap_or(Path::new(".")).to_owned();
        let settings = stem.with_added_extension("fewlabel.toml");
        let stored = Choices::read(&settings)?;
        let choices = stored.clone().changed(given, &folder);
        let labels = choices
            .path("labels", &settings)
            .unwrap_or_else(|| stem.with_added_extension("labels.csv"));
        if table
            .iter()
            .chain(&choices.path("ranges", &settings))
            .any(|read| is_same_file(read, &labels))
        {
            return Err(crate::table::Error::new(
                labels.display(),
                "it would be overwritten; keep the results in another file",
            )
            .into());
        }
        let labels = LabelsFile::lock(&labels)?;
        if choices != stored {
            choices.write(&settings)?;
        }
        let name =
            table.as_deref().unwrap_or(stem).file_name().unwrap_or_default().display().to_string();
        Ok(Self { name, folder, table, settings, labels, readers, latest: Mutex::default() })
    }

    pub(super) fn snapshot(&self) -> Arc<Snapshot> {
        self.refreshed().1
    }

    fn refreshed(&self) -> (MutexGuard<'_, Option<Arc<Snapshot>>>, Arc<Snapshot>) {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let is_current = |last: &Arc<Snapshot>| {
            last.labels_stamp == stamp(&self.labels.path)
                && last.stamps.iter().all(|(path, old)| *old == stamp(path))
        };
        // The old table is dropped first, so that a large one is not held twice.
        let snapshot = latest
            .take()
            .filter(is_current)
            .unwrap_or_else(|| self.readers.install(|| self.read()).into());
        *latest = Some(snapshot.clone());
        (latest, snapshot)
    }

    fn read(&self) -> Snapshot {
        let mut snapshot = Snapshot {
            stamps: self
                .table
                .iter()
                .chain([&self.settings])
                .map(|path| (path.clone(), stamp(path)))
                .collect(),
            labels_stamp: stamp(&self.labels.path),
            choices: Choices::default(),
            options: Options::new([""; 0]),
            sheet: None,
            campaign: Err(Problem::new("")),
            predictions: Cache::default(),
        };
        snapshot.campaign = self.assemble(&mut snapshot).map_err(Problem::from);
        snapshot
    }

    /// Keeps in the `snapshot` as much as could be read, so that the page can show where the fault is.
    fn assemble(&self, snapshot: &mut Snapshot) -> Result<Campaign, Error> {
        snapshot.choices = Choices::read(&self.settings)?;
        snapshot.options = snapshot.choices.options(&self.settings)?;
        let options = &snapshot.options;
        snapshot.stamps.extend(
            options
                .goals
                .ranges
                .iter()
                .chain(&options.embeddings)
                .map(|path| (path.clone(), stamp(path))),
        );
        let read = |path: &PathBuf| Sheet::read(path, &options.layout, &options.keys());
        let sheet = snapshot.sheet.insert(
            self.table.as_ref().map_or_else(|| Sheet::new(&self.name, Vec::new()), read)?.into(),
        );
        Campaign::assemble(sheet.clone(), Some(&self.labels.read(options)?), options, true)
    }

    pub(super) fn choose(&self, changes: &Choices) -> Result<(), Problem> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if changes.has("labels") {
            return Err(Problem::new("The file of results cannot be changed while it is open."));
        }
        Choices::read(&self.settings)?.changed(changes, &self.folder).write(&self.settings)?;
        // Two changes may fall within one tick of the file system's clock.
        *latest = None;
        Ok(())
    }

    /// Lets `change` edit the labels, and saves them. Labels that would stop a working
    /// campaign are refused.
    pub(super) fn edit<T: Send>(
        &self,
        change: impl FnOnce(&Snapshot, &Sheet, &mut Grid) -> Result<T, Problem> + Send,
    ) -> Result<(T, Arc<Snapshot>), Problem> {
        let (mut latest, last) = self.refreshed();
        let (outcome, campaign) = self.readers.install(|| {
            let labels = self.labels.read(&last.options)?;
            let mut grid = Grid::new(&labels);
            let before = grid.entries.clone();
            let outcome = change(&last, &labels, &mut grid)?;
            let accept = |labels: &Sheet| {
                last.campaign
                    .as_ref()
                    .ok()
                    .zip(last.sheet.as_ref())
                    .map(|(campaign, table)| campaign.with_labels(table, labels))
                    .transpose()
            };
            let is_changed = grid.entries != before;
            Ok::<_, Problem>((
                outcome,
                if is_changed { self.labels.rewrite(&grid, &last.options, accept)? } else { None },
            ))
        })?;
        let Some(campaign) = campaign else { return Ok((outcome, last)) };
        let next = Arc::new(Snapshot {
            stamps: last.stamps.clone(),
            labels_stamp: stamp(&self.labels.path),
            choices: last.choices.clone(),
            options: last.options.clone(),
            sheet: last.sheet.clone(),
            campaign: Ok(campaign),
            predictions: Cache::default(),
        });
        *latest = Some(next.clone());
        Ok((outcome, next))
    }
}
