//! Where data that is not bundled comes from: the mirror, the cache, then the network.

use crate::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A file on someone else's server.
pub(crate) struct Remote<'a> {
    /// Its name in the mirror and in the cache.
    pub(crate) file: &'a str,
    pub(crate) url: &'a str,
    /// The most bytes to accept.
    #[cfg_attr(not(feature = "download"), allow(dead_code))]
    pub(crate) limit: u64,
}

impl Remote<'_> {
    pub(crate) fn unavailable(&self, reason: String) -> Error {
        Error::Unavailable { file: self.file.into(), url: self.url.into(), reason }
    }

    pub(crate) fn damaged(&self, path: PathBuf, reason: String) -> Error {
        Error::Damaged { path, url: self.url.into(), reason }
    }
}

/// Finds, downloads and caches data.
#[derive(Clone, Debug)]
#[must_use]
pub struct Store {
    mirror: Option<PathBuf>,
    cache: PathBuf,
    offline: bool,
    timeout: Duration,
}

impl Store {
    /// A store that caches in the folder `cache`.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        Self {
            mirror: None,
            cache: cache.into(),
            offline: false,
            timeout: Duration::from_secs(600),
        }
    }

    /// Follows `FEWLABEL_MIRROR`, `FEWLABEL_OFFLINE` and `FEWLABEL_CACHE`. The default cache is
    /// `fewlabel` in the user's cache folder.
    pub fn from_env() -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let default = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("fewlabel");
        Self {
            mirror: variable("FEWLABEL_MIRROR").map(PathBuf::from),
            offline: variable("FEWLABEL_OFFLINE").is_some_and(|value| value != "0"),
            ..Self::new(variable("FEWLABEL_CACHE").map_or_else(default, PathBuf::from))
        }
    }

    /// Looks in this folder first.
    pub fn mirror(self, folder: impl Into<PathBuf>) -> Self {
        Self { mirror: Some(folder.into()), ..self }
    }

    /// Never opens a connection.
    pub fn offline(self) -> Self {
        Self { offline: true, ..self }
    }

    /// Gives up on a download after this long. The default is ten minutes.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Where the mirror holds `name`, if it does.
    pub(crate) fn mirrored(&self, name: &str) -> Option<PathBuf> {
        self.mirror.as_ref().map(|mirror| mirror.join(name)).filter(|path| path.exists())
    }

    /// The file as `check` reads it. Only bytes that pass `check` enter the cache.
    pub(crate) fn fetch<T>(
        &self,
        remote: &Remote<'_>,
        check: impl Fn(&[u8]) -> Result<T, String>,
    ) -> Result<T, Error> {
        if let Some(path) = self.mirrored(remote.file) {
            return check(&read(&path)?).map_err(|reason| remote.damaged(path, reason));
        }
        let cached = self.cache.join(remote.file);
        if let Some(data) = std::fs::read(&cached).ok().and_then(|bytes| check(&bytes).ok()) {
            return Ok(data);
        }
        if self.offline {
            return Err(remote.unavailable("downloading is switched off".into()));
        }
        let bytes = self.download(remote).map_err(|reason| remote.unavailable(reason))?;
        let data = check(&bytes).map_err(|reason| {
            remote.unavailable(format!("the download is not the expected data: {reason}"))
        })?;
        self.keep(&cached, &bytes).map_err(|reason| Error::Io { path: cached, reason })?;
        Ok(data)
    }

    fn keep(&self, path: &Path, bytes: &[u8]) -> std::io::Result<()> {
        std::fs::create_dir_all(path.parent().unwrap_or(&self.cache))?;
        let mut file = tempfile::NamedTempFile::new_in(&self.cache)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }

    #[cfg(feature = "download")]
    fn download(&self, remote: &Remote<'_>) -> Result<Vec<u8>, String> {
        crate::download::download(remote.url, remote.limit, self.timeout)
            .map_err(|error| format!("the download failed ({error})"))
    }

    #[cfg(not(feature = "download"))]
    fn download(&self, _: &Remote<'_>) -> Result<Vec<u8>, String> {
        let _ = self.timeout;
        Err("this build cannot download".into())
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|reason| Error::Io { path: path.into(), reason })
}
