//! The user's choices, which are the keys of a settings file.

use crate::Options;
use crate::cli::settings::{parse_settings, read_settings};
use crate::table::{Error, Keywords, write_atomically};
use clap::parser::ValueSource;
use clap::{ArgMatches, ValueHint};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use toml::Value;

/// Each option's key, and its value or values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::cli) struct Choices(toml::Table);

impl Choices {
    /// The options that a command line gives. Its paths are made absolute.
    pub(in crate::cli) fn of_flags(matches: &ArgMatches) -> Self {
        let mut choices = Self::default();
        for argument in Keywords::schema::<Options>().get_arguments() {
            let id = argument.get_id().as_str();
            let spelt = |raw: &std::ffi::OsStr| match std::path::absolute(raw) {
                Ok(path) if argument.get_value_hint() == ValueHint::AnyPath => {
                    path.display().to_string()
                }
                _ => raw.display().to_string(),
            };
            if let (Some(ValueSource::CommandLine), Some(values), Some(flag)) =
                (matches.value_source(id), matches.get_raw(id), argument.get_long())
            {
                choices.set(&flag.replace('-', "_"), values.map(spelt));
            }
        }
        choices
    }

    /// A missing file has none.
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        if !path.exists() {
            return Ok(Self::default());
        }
        read_settings(path)?;
        let unreadable = |reason: &dyn std::fmt::Display| Error::new(path.display(), reason);
        let mut table: toml::Table = std::fs::read_to_string(path)
            .map_err(|reason| unreadable(&reason))?
            .parse()
            .map_err(|reason| unreadable(&reason))?;
        table.remove("format");
        Ok(Self(table))
    }

    pub(super) fn set(&mut self, key: &str, values: impl IntoIterator<Item = String>) {
        self.0.insert(key.into(), Value::Array(values.into_iter().map(Value::String).collect()));
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// A path, as it counts from the settings file at `settings`.
    pub(super) fn path(&self, key: &str, settings: &Path) -> Option<PathBuf> {
        Some(settings.with_file_name(self.0.get(key)?.as_str()?))
    }

    /// These choices, with the keys of `changes` replaced. An empty list removes a key.
    pub(super) fn changed(mut self, changes: &Self, folder: &Path) -> Self {
        for (key, value) in &changes.0 {
            match value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                [] => self.0.remove(key),
                // Relative paths survive a move of the folder.
                [Value::String(text)] if let Ok(inside) = Path::new(text).strip_prefix(folder) => {
                    self.0.insert(key.clone(), inside.display().to_string().into())
                }
                [only] => self.0.insert(key.clone(), only.clone()),
                _ => self.0.insert(key.clone(), value.clone()),
            };
        }
        self
    }

    fn to_toml(&self) -> String {
        format!("format = 1\n{}", self.0)
    }

    /// As a settings file at `path` would give them.
    pub(super) fn options(&self, path: &Path) -> Result<Options, Error> {
        let mut options: Options = parse_settings(path, &self.to_toml())?.parse()?;
        options.check_one_strategy()?;
        options.allows_unplaced = true;
        Ok(options)
    }

    /// Refuses choices that could not be read again.
    pub(super) fn write(&self, path: &Path) -> Result<(), Error> {
        self.options(path)?;
        write_atomically(path, |out| out.write_all(self.to_toml().as_bytes()))
    }
}
