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
        let file = temporary_beside(&real)?;
        let old = real.metadata().ok();
        old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        let mut buffered = BufWriter::new(file.as_file());
        write(&mut buffered)?;
        buffered.into_inner()?.sync_all()?;
        file.persist(&real)?;
        // Makes the rename survive a power cut, on systems that can sync a folder.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    };
    replace().map_err(|reason| unwritable(path, &reason))
}

/// The error that writing `path` would give, as far as that can be told before the work is done.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    temporary_beside(&behind_links(path)).map(drop).map_err(|reason| unwritable(path, &reason))
}

fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    match path.metadata() {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ if !folder_of(path).is_dir() => Err(io::Error::other("there is no such folder")),
        _ => tempfile::Builder::new()
            .prefix(&temporary_prefix(path))
            .make_in(folder_of(path), |path| File::create_new(path)),
    }
}

fn unwritable(path: &Path, reason: &io::Error) -> Error {
    let error = Error::at(
        Place::file(path.display()),
        NoteKind::Unwritable,
        format!("cannot be written, and is as it was: {reason}"),
    );
    // Windows cannot replace a file that Excel has open.
    if cfg!(windows) && reason.raw_os_error().is_some() {
        error.advise("close it, if another program has it open")
    } else {
        error
    }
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
