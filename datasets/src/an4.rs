//! Speech of 51 speakers of CMU's AN4 corpus.
//!
//! **Invariant:** no name in an archive ever becomes a path. The archive is cached as it came and
//! unpacked in memory. Guarded by `an_archive_is_read_without_being_unpacked_to_disk`.

use crate::store::{Remote, Store, read};
use crate::{Error, sha256, verify};
use flate2::read::MultiGzDecoder;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

/// Whom to credit for [`an4`], and its licence.
pub const AN4_CREDIT: &str = "AN4 (Carnegie Mellon University; Acero), BSD-style licence";

const ARCHIVE: Remote<'static> = Remote {
    file: "an4.tar.gz",
    url: "https://github.com/cmusphinx/an4/archive/b567d132f43304e70a2b2eca6077f22255311812.tar.gz",
    limit: 256 << 20,
};
/// Of what `sha256sum` prints for the sorted files `speech/SPEAKER/NAME`.
const SHA256: &str = "97c11cdf980363000ede7bd779382bab7c4c03ba2b937144ab83b642183e36de";
const SPEAKERS: usize = 51;

/// One WAV file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Recording {
    /// The name of the speaker's folder.
    pub speaker: String,
    /// The file's name.
    pub name: String,
    /// The file.
    pub bytes: Vec<u8>,
}

impl Recording {
    /// Every file `SPEAKER/NAME.wav` of `folder`, sorted by speaker and name.
    pub fn read_folder(folder: &Path) -> Result<Vec<Self>, Error> {
        let list = |path: &Path| {
            let entries = path
                .read_dir()
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            entries.map_err(|reason| Error::Io { path: path.into(), reason })
        };
        let (speakers, mut recordings): (Vec<std::path::PathBuf>, _) = (list(folder)?, Vec::new());
        for speaker in speakers.iter().filter(|path| path.is_dir()) {
            for path in list(speaker)? {
                if let Some(recording) = Self::named(&path) {
                    recordings.push(Self { bytes: read(&path)?, ..recording });
                }
            }
        }
        recordings.sort();
        Ok(recordings)
    }

    /// `None` for anything but a WAV file, and for the hidden companions that macOS leaves.
    fn named(path: &Path) -> Option<Self> {
        let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
        let recording =
            Self { speaker: name(path.parent()?)?, name: name(path)?, bytes: Vec::new() };
        (path.extension()?.eq_ignore_ascii_case("wav") && !recording.name.starts_with('.'))
            .then_some(recording)
    }
}

/// The 663 recordings, sorted by speaker and name: from the mirror's folder `speech`, or else
/// from the corpus's archive.
pub fn an4(store: &Store) -> Result<Vec<Recording>, Error> {
    match store.mirrored("speech") {
        Some(folder) => check(Recording::read_folder(&folder)?, SHA256)
            .map_err(|reason| ARCHIVE.damaged(folder, reason)),
        None => store.fetch(&ARCHIVE, |bytes| {
            check(select(bytes).map_err(|error| error.to_string())?, SHA256)
        }),
    }
}

fn check(recordings: Vec<Recording>, expected: &str) -> Result<Vec<Recording>, String> {
    let line = |file: &Recording| {
        format!("{}  speech/{}/{}\n", sha256(&file.bytes), file.speaker, file.name)
    };
    verify(recordings.iter().map(line).collect::<String>().as_bytes(), expected)
        .map(|()| recordings)
}

/// The first speakers who have a four-letter name and the full set of 13 files, 8 of them `cen*`.
fn select(archive: &[u8]) -> std::io::Result<Vec<Recording>> {
    let mut speakers = BTreeMap::<String, Vec<Recording>>::new();
    for entry in
        tar::Archive::new(MultiGzDecoder::new(archive).take(2 * ARCHIVE.limit)).entries()?
    {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        let in_corpus = |folder: &Path| {
            folder.ends_with("wav/an4_clstk") || folder.ends_with("wav/an4test_clstk")
        };
        if let Some(mut recording) =
            Recording::named(&path).filter(|_| path.ancestors().nth(2).is_some_and(in_corpus))
        {
            entry.read_to_end(&mut recording.bytes)?;
            speakers.entry(recording.speaker.clone()).or_default().push(recording);
        }
    }
    let complete = speakers.into_iter().filter(|(speaker, files)| {
        speaker.len() == 4
            && files.len() == 13
            && files.iter().filter(|file| file.name.starts_with("cen")).count() == 8
    });
    let mut recordings: Vec<Recording> =
        complete.take(SPEAKERS).flat_map(|(_, files)| files).collect();
    recordings.sort();
    Ok(recordings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack<'a>(files: impl Iterator<Item = (String, &'a [u8])>) -> Vec<u8> {
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(
            Vec::new(),
            flate2::Compression::none(),
        ));
        for (path, bytes) in files {
            // Written by hand, because the builder refuses a path that climbs.
            let mut header = tar::Header::new_old();
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_size(bytes.len() as u64);
            header.set_cksum();
            archive.append(&header, bytes).unwrap();
        }
        archive.into_inner().unwrap().finish().unwrap()
    }

    #[test]
    fn an_archive_is_read_without_being_unpacked_to_disk() {
        let folder = tempfile::tempdir().unwrap();
        let files = |speaker: &'static str, count| {
            (0..count).map(move |i| {
                format!("an4/wav/an4_clstk/{speaker}/{}{i}.wav", if i < 8 { "cen" } else { "an" })
            })
        };
        let strays = ["../out.wav".into(), format!("{}/out.wav", folder.path().display())];
        let paths =
            files("good", 13).chain(files("few1", 12)).chain(files("named", 13)).chain(strays);
        let archive = pack(paths.map(|path| (path, &b"sound"[..])));
        let found = select(&archive).unwrap();
        assert!(
            found.len() == 13
                && found.iter().all(|file| file.speaker == "good" && file.bytes == b"sound")
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        assert!(select(&archive[..archive.len() / 2]).is_err() && check(found, SHA256).is_err());
    }

    #[test]
    #[ignore = "needs the speech corpus"]
    fn the_corpus_in_upstreams_layout_passes_the_check() {
        let recordings = an4(&Store::from_env()).unwrap();
        let path =
            |file: &Recording| format!("an4-b567/wav/an4_clstk/{}/{}", file.speaker, file.name);
        let cache = tempfile::tempdir().unwrap();
        let archive = pack(recordings.iter().rev().map(|file| (path(file), &file.bytes[..])));
        std::fs::write(cache.path().join(ARCHIVE.file), archive).unwrap();
        assert!(an4(&Store::new(cache.path()).offline()).unwrap() == recordings);
    }
}
