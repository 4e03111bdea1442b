//! The pictures and sounds that cells name.
//!
//! **Invariant:** a file is served only if a cell names it, it lies under the table's folder once all
//! links are followed, and its kind can hold no script. Guarded by `test_only_named_media_is_served`.

use crate::table::{Sheet, Value};
use std::path::Path;

const MOST_BYTES: u64 = 100_000_000;
pub(super) const KINDS: &[(&str, &str)] = &[
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("bmp", "image/bmp"),
    ("wav", "audio/wav"),
    ("mp3", "audio/mpeg"),
    ("ogg", "audio/ogg"),
    ("flac", "audio/flac"),
    ("m4a", "audio/mp4"),
];

/// The file's type and content.
pub(super) fn read(sheet: &Sheet, folder: &Path, cell: &str) -> Option<(&'static str, Vec<u8>)> {
    let names_it = |value: Value<'_>| matches!(value, Value::Text(text) if text.trim() == cell);
    sheet.columns().iter().find(|column| column.values().any(names_it))?;
    // Windows would contact another machine merely to resolve a path that names it.
    let path = Some(folder.join(cell.replace('\\', "/")))
        .filter(|path| path.starts_with(folder))?
        .canonicalize()
        .ok()?;
    let extension = path.extension()?.to_ascii_lowercase();
    let &(_, kind) = KINDS.iter().find(|kind| extension == kind.0)?;
    let is_allowed = path.starts_with(folder.canonicalize().ok()?)
        && path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES);
    Some((kind, is_allowed.then(|| std::fs::read(&path))?.ok()?))
}
