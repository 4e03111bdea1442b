//! A manifest's text, and errors that show its lines.

use crate::Error;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use toml::Spanned;

/// A list of names that can be pointed at in an error.
pub(crate) type Names = Spanned<Vec<Spanned<String>>>;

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
            message: format!("{error}{}", nearest_offer(error.message()).unwrap_or_default()),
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
                return Err(self.error(
                    spanned,
                    format!(
                        "{name:?} must be up to 80 letters, digits and - _ + . and start with a \
                         letter or digit"
                    ),
                ));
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

/// serde quotes an unknown key or value first, and then the ones that it expected.
fn nearest_offer(message: &str) -> Option<String> {
    let mut quoted = message.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    Some(format!("did you mean `{}`?", fewlabel_table::nearest(quoted.next()?, quoted)?))
}
