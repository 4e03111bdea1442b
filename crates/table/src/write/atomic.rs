//! Files that are whole or not there.

use crate::{Error, NoteKind, Place};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Has `write` fill a new file, which takes the place of `path` only once it is all on disk.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let replace = || {
        let real = behind_links(path);
        let folder = folder_of(&real);
        let old = real.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        } else if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let file = tempfile::Builder::new()
            .prefix(&temporary_prefix(&real))
            .make_in(folder, |path| File::create_new(path))?;
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        let mut buffered = BufWriter::new(file.as_file());
        write(&mut buffered)?;
        buffered.into_inner()?.sync_all()?;
        file.persist(&real)?;
        // Makes the rename survive a power cut, on systems that can sync a folder.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    };
    replace().map_err(|reason| {
        Error::at(
            Place::file(path.display()),
            NoteKind::Unwritable,
            format!("cannot be written, and is as it was: {reason}"),
        )
    })
}

/// Removes the temporary files that killed writers of `path` left. No other may be writing it.
pub fn remove_leftovers(path: &Path) {
    let real = behind_links(path);
    let prefix = temporary_prefix(&real);
    for entry in folder_of(&real).read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix) {
            std::fs::remove_file(entry.path()).ok();
        }
    }
}

fn temporary_prefix(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!(".{}.fewlabel-", String::from_iter(name.chars().take(50)))
}

/// A link is followed, not replaced, even if its file is yet to be made.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), follow).take(40).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
