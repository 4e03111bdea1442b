//! Raw results: one JSON file for each run.
//!
//! **Invariant:** results of different settings or data never mix. A data set's runs live in a
//! folder named after a hash of everything that they depend on, and each file appears whole or not
//! at all. Guarded by `a_study_resumes_and_never_mixes_results`.

use crate::{Error, Options};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The layout of the files, recorded in `record.json`.
pub(crate) const FORMAT: u32 = 1;
const CHECKSUM: &str = "checksum";

/// The raw results of one data set under one set of settings.
pub(crate) struct RawFolder {
    path: PathBuf,
    /// The path from the study's folder.
    pub(crate) relative: String,
}

impl RawFolder {
    pub(crate) fn create(
        out: &Path,
        name: &str,
        depends_on: &impl Serialize,
    ) -> Result<Self, Error> {
        let key = serde_json::to_vec(&(FORMAT, env!("CARGO_PKG_VERSION"), name, depends_on))
            .map_err(Error::io(out))?;
        let relative = format!("raw/{name}-{}", &fewlabel_datasets::sha256(&key)[..16]);
        let path = out.join(&relative);
        std::fs::create_dir_all(&path).map_err(Error::io(&path))?;
        Ok(Self { path, relative })
    }

    /// What `name.json` holds, after computing and saving it if it is missing, edited or cut short.
    pub(crate) fn get<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        compute: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let path = self.path.join(format!("{name}.json"));
        let read = || unsealed(&std::fs::read(&path)?);
        if let Ok(saved) = read() {
            return Ok(saved);
        }
        write_atomically(&path, &sealed(&compute()?).map_err(Error::io(&path))?)?;
        read().map_err(Error::io(&path))
    }
}

/// The JSON object with one more key, which holds the checksum of all others.
fn sealed(result: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut json: serde_json::Value = serde_json::from_slice(&serde_json::to_vec(result)?)?;
    let checksum = fewlabel_datasets::sha256(&serde_json::to_vec(&json)?);
    json.as_object_mut().map(|object| object.insert(CHECKSUM.into(), checksum.into()));
    serde_json::to_vec(&json)
}

/// A file with no checksum, as the first release wrote them, is taken as it is.
fn unsealed<T: DeserializeOwned>(bytes: &[u8]) -> std::io::Result<T> {
    let mut json: serde_json::Value = serde_json::from_slice(bytes)?;
    let checksum = json.as_object_mut().and_then(|object| object.remove(CHECKSUM));
    let expected = fewlabel_datasets::sha256(&serde_json::to_vec(&json)?);
    if checksum.is_some_and(|checksum| checksum != expected) {
        return Err(std::io::Error::other("its checksum is wrong"));
    }
    Ok(serde_json::from_value(json)?)
}

/// Counts finished runs across data sets.
pub(crate) struct Progress<'a> {
    options: &'a Options,
    finished: AtomicUsize,
    total: usize,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(options: &'a Options, total: usize) -> Self {
        (options.progress)(0, total);
        Self { options, finished: AtomicUsize::new(0), total }
    }

    /// Runs `0..runs` in parallel, skipping those that `folder` already holds.
    pub(crate) fn run_all<T: Serialize + DeserializeOwned + Send>(
        &self,
        folder: &RawFolder,
        runs: usize,
        compute: impl Fn(usize) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let run = |run| folder.get(&format!("run-{run:04}"), || compute(run));
        self.count(runs, run)
    }

    /// Runs `0..runs` in parallel.
    pub(crate) fn count<T: Send>(
        &self,
        runs: usize,
        compute: impl Fn(usize) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let finish = |_: &T| {
            (self.options.progress)(self.finished.fetch_add(1, Ordering::Relaxed) + 1, self.total)
        };
        (0..runs).into_par_iter().with_max_len(1).map(|run| compute(run).inspect(finish)).collect()
    }
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    Ok(fewlabel_table::write_atomically(path, |out| out.write_all(bytes))?)
}
