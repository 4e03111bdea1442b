//! What all manifests share: the format and the kind.

use crate::source::Source;
use crate::{Error, Options, Outcome, ensemble, regression};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use toml::Spanned;

const FORMAT: u32 = 1;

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
