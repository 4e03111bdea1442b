//! The labels file on disk.
//!
//! **Invariant:** the file is always whole, and holds every answer that was accepted. It is only
//! ever replaced by a complete new file, by one process at a time, from a fresh reading, so edits
//! by hand are kept too. Guarded by `a_kill_at_any_moment_loses_no_accepted_answer`.

use super::grid::Grid;
use crate::table::{
    self, Column, Layout, NoteKind, Place, Sheet, remove_leftovers, write_atomically,
};
use crate::{Campaign, Error, Options};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Reads a labels file. `label` writes UTF-8 whatever the table's encoding, so that is tried first.
pub fn read_labels(path: &Path, options: &Options) -> Result<Sheet, Error> {
    let mut layout = Layout::default();
    let plain = Sheet::read(path, &layout, &options.keys());
    layout.encoding = options.layout.encoding;
    Ok(if layout.encoding.is_some() {
        plain.or_else(|_| Sheet::read(path, &layout, &options.keys()))?
    } else {
        plain?
    })
}

/// A labels file that this process alone may write, until it is dropped.
pub(in crate::cli) struct LabelsFile {
    pub(in crate::cli) path: PathBuf,
    /// On a file beside it, since the labels file itself is replaced at each answer.
    _lock: File,
}

impl LabelsFile {
    pub(in crate::cli) fn lock(path: &Path) -> Result<Self, Error> {
        let refuse = |problem: String| {
            table::Error::at(Place::file(path.display()), NoteKind::Unwritable, problem)
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["xlsx", "xlsm", "xls", "ods", "parquet", "json"].iter().any(|other| extension == *other)
        {
            let error = table::Error::at(
                Place::option("labels"),
                NoteKind::BadOption,
                "answers are written as CSV",
            );
            return Err(error.advise("give a name that ends in .csv").into());
        }
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let name = format!(".{}.lock", real.file_name().unwrap_or_default().display());
        let failed = |reason| refuse(format!("cannot be locked for writing: {reason}"));
        // Windows locks no handle that is open only to append.
        let lock = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(real.with_file_name(name))
            .map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                refuse("another `fewlabel label` or `fewlabel open` is writing to it".into())
                    .advise("quit that one")
                    .advise("use another file")
            }
            TryLockError::Error(reason) => failed(reason),
        })?;
        remove_leftovers(path);
        Ok(Self { path: path.into(), _lock: lock })
    }

    /// The file as it is now. One that is missing or empty has only the ID's header.
    pub(in crate::cli) fn read(&self, options: &Options) -> Result<Sheet, Error> {
        if self.path.metadata().map_or_else(
            |error| error.kind() == std::io::ErrorKind::NotFound,
            |file| file.len() == 0,
        ) {
            let id = options.roles.id.iter().filter(|_| !options.goals.has_ranges());
            return Ok(Sheet::new(
                self.path.display().to_string(),
                id.map(|id| Column::new(id, [])).collect(),
            )?);
        }
        let sheet = read_labels(&self.path, options)?;
        if sheet.header_row() > 1 {
            return Err(table::Error::new(
                sheet.name(),
                "the rows above its header would be lost when it is rewritten; move them elsewhere",
            )
            .into());
        }
        Ok(sheet)
    }

    /// Replaces the file by `grid`, if `accept` can make use of that. After an error the file is as it was.
    pub(in crate::cli) fn rewrite<T>(
        &self,
        grid: &Grid,
        options: &Options,
        accept: impl FnOnce(&Sheet) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let name = self.path.display().to_string();
        let bytes = grid.to_csv().map_err(|reason| table::Error::new(&name, reason))?;
        // Read back first, so that a file which could not be read again never reaches the disk.
        let accepted =
            accept(&Sheet::parse(&name, bytes.clone(), &Layout::default(), &options.keys())?)?;
        write_atomically(&self.path, |out| out.write_all(&bytes))?;
        Ok(accepted)
    }
}

impl Campaign {
    /// The same campaign with other `labels`. Under ranges they may add rows to the `table`.
    pub(in crate::cli) fn with_labels(
        &self,
        table: &Arc<Sheet>,
        labels: &Sheet,
    ) -> Result<Self, Error> {
        if self.ranges.is_some() {
            return Self::assemble(table.clone(), Some(labels), &self.options, true);
        }
        let mut campaign = self.clone();
        campaign.set_labels(labels).map(|()| campaign)
    }
}
