//! Files that are whole or not there.

use crate::{Error, NoteKind, Place};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Has `write` fill a new file, which takes the place of `path` only once it is all on disk.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let replace = || {
        // A link is followed, not replaced.
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder =
            real.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let old = real.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let file = tempfile::Builder::new()
            .prefix(".fewlabel-")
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
