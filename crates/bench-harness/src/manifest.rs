//! What all manifests share: the format, the kind, names, and errors that show the line.

use crate::{Error, Options, Outcome, ensemble, regression};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use toml::Spanned;

const FORMAT: u32 = 1;

/// A list of names that can be pointed at in an error.
pub(crate) type Names = Spanned<Vec<Spanned<String>>>;

/// A study, read and checked.
#[derive(Debug)]
#[non_exhaustive]
pub enum Manifest {
    /// Strategies for active regression, compared by their learning curves.
    Regression(Box<regression::Study>),
    /// Classifiers built from vector quantisers, compared by their accuracy.
    Ensemble(Box<ensemble::Study>),
}

#[derive(Deserialize)]
struct Head {
    format: Spanned<u32>,
    kind: Kind,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Regression,
    Ensemble,
}

impl Manifest {
    /// Reads the manifest at `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(
            &std::fs::read_to_string(&path).map_err(Error::io(path.as_ref()))?,
            path.as_ref(),
        )
    }

    /// Checks `text` as if it were the file at `path`, against which its own paths are resolved.
    pub fn parse(text: &str, path: impl Into<PathBuf>) -> Result<Self, Error> {
        let source = Source { path: path.into(), text: text.into() };
        let head: Head = source.parse()?;
        if *head.format.get_ref() != FORMAT {
            return Err(source.error(
                &head.format,
                format!("this version of fewlabel reads format {FORMAT} only"),
            ));
        }
        match head.kind {
            Kind::Regression => Ok(Self::Regression(regression::Study::parse(source)?.into())),
            Kind::Ensemble => Ok(Self::Ensemble(ensemble::Study::parse(source)?.into())),
        }
    }

    /// Runs the study and writes the figures and tables that every study of its kind has.
    pub fn run(&self, options: &Options) -> Result<Outcome, Error> {
        match self {
            Self::Regression(study) => {
                let (results, mut output) = study.run(options)?;
                results.report(&mut output)?;
                output.finish()
            }
            Self::Ensemble(study) => {
                let (results, mut output) = study.run(options)?;
                output.require_data()?;
                results.report(&mut output)?;
                output.finish()
            }
        }
    }
}

/// A manifest's text and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

impl Source {
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(&self.text).map_err(|error| Error::Manifest {
            path: self.path.clone(),
            message: error.to_string(),
        })
    }

    pub(crate) fn error<T>(&self, at: &Spanned<T>, problem: impl std::fmt::Display) -> Error {
        let number = self.text[..at.span().start].matches('\n').count() + 1;
        let line = self.text.lines().nth(number - 1).unwrap_or_default();
        Error::Manifest {
            path: self.path.clone(),
            message: format!("error at line {number}\n{number} | {line}\n{problem}"),
        }
    }

    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        match (path.strip_prefix(".."), folder.canonicalize()) {
            // The same file as `folder/../rest`, spelled as a person would look for it.
            (Ok(rest), Ok(folder)) => folder.parent().unwrap_or(&folder).join(rest),
            _ => folder.join(path),
        }
    }

    /// Checks a list of names, which end up in file names and table cells.
    pub(crate) fn check_names<'a, T>(
        &self,
        list: &Spanned<T>,
        names: impl IntoIterator<Item = &'a Spanned<String>>,
    ) -> Result<(), Error> {
        let mut seen = Vec::new();
        for spanned in names {
            let name = spanned.get_ref();
            let plain = name.chars().all(|c| c.is_alphanumeric() || "-_+.".contains(c));
            if !(plain && name.starts_with(char::is_alphanumeric) && name.len() <= 80) {
                return Err(self.error(spanned, format!("{name:?} must be up to 80 letters, digits and - _ + . and start with a letter or digit")));
            }
            if seen.contains(&name) {
                return Err(self.error(spanned, format!("{name:?} is listed twice")));
            }
            seen.push(name);
        }
        if seen.is_empty() {
            Err(self.error(list, "this list needs at least one entry"))
        } else {
            Ok(())
        }
    }
}
