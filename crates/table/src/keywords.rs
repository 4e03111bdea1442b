//! Options by key, as Python, a settings file or a manifest gives them.
//!
//! An option is declared once, as a field of a struct that derives [`clap::Args`]. That gives it a
//! flag, its help and its parser. Here the same declaration checks and reads every other spelling.

use crate::text::{nearest, quoted};
use crate::{Error, NoteKind, Place};
use clap::{Arg, ArgAction, Args, Command, ValueHint};
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;

/// A TOML table of options, with where each key stands.
pub type KeywordTable = BTreeMap<Spanned<String>, toml::Value>;

/// Options that have not been parsed yet. A key is a long flag with `_` for `-`.
#[derive(Clone, Debug, Default)]
pub struct Keywords(BTreeMap<String, Entry>);

#[derive(Clone, Debug)]
struct Entry {
    values: Vec<String>,
    /// The file and line, if it came from one.
    place: Place,
}

impl Keywords {
    /// Sets an option to its values as the command would get them. A switch takes `true` or `false`.
    pub fn set(&mut self, key: &str, values: Vec<String>) {
        self.0.insert(key.into(), Entry { values, place: Place::default() });
    }

    /// Takes an option out, and returns its values.
    pub fn remove(&mut self, key: &str) -> Vec<String> {
        self.0.remove(key).map_or(Vec::new(), |entry| entry.values)
    }

    /// The options of a `table` that was parsed from `text`, the content of `file`.
    pub fn from_toml(file: &Path, text: &str, table: &KeywordTable) -> Result<Self, Error> {
        let entry = |(key, value): (&Spanned<String>, &toml::Value)| {
            let line = text.get(..key.span().start).map(|before| before.matches('\n').count() + 1);
            let place = Place { line, ..Place::file(file.display()) };
            let spelt = |value: &toml::Value| match value {
                toml::Value::String(text) => Ok(text.clone()),
                toml::Value::Integer(number) => Ok(number.to_string()),
                toml::Value::Float(number) => Ok(number.to_string()),
                toml::Value::Boolean(truth) => Ok(truth.to_string()),
                _ => Err(Error::at(
                    place.clone(),
                    NoteKind::BadOption,
                    format!("{key} cannot be a {}", value.type_str()),
                )
                .advise("give text in quotes, a number, true, false or a list")),
            };
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let values = values.iter().map(spelt).collect::<Result<_, _>>()?;
            Ok((key.get_ref().clone(), Entry { values, place }))
        };
        table.iter().map(entry).collect::<Result<_, _>>().map(Self)
    }

    /// These options, with `others` in place of those of the same keys.
    #[must_use]
    pub fn overridden_by(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    /// An error unless each key is that of one of `arguments`.
    pub fn check_keys<'a>(
        &self,
        arguments: impl IntoIterator<Item = &'a Arg>,
    ) -> Result<(), Error> {
        let keys = std::collections::BTreeSet::from_iter(arguments.into_iter().flat_map(keys_of));
        let unknown = self.0.iter().filter(|(key, _)| !keys.contains(*key));
        let Some((key, entry)) = unknown.min_by_key(|(_, entry)| entry.place.line) else {
            return Ok(());
        };
        let offer = match nearest(key, &keys) {
            Some(nearest) => format!("did you mean {}?", quoted(nearest)),
            None => format!("the options are {}", Vec::from_iter(keys).join(", ")),
        };
        let problem = format!("there is no option {}; {offer}", quoted(key));
        Err(Error::at(entry.place.clone(), NoteKind::BadOption, problem))
    }

    /// The flags for those of `arguments` that are set here, each with its value checked. A path
    /// from a file counts from that file's folder.
    pub fn flags<'a>(
        &self,
        arguments: impl IntoIterator<Item = &'a Arg>,
    ) -> Result<Vec<String>, Error> {
        let mut flags = Vec::new();
        for argument in arguments {
            for (key, entry) in keys_of(argument).filter_map(|key| self.0.get_key_value(&key)) {
                flags.extend(entry.flags(key, argument)?);
            }
        }
        Ok(flags)
    }

    /// The options that `T` declares. Others are passed over: see [`Self::check_keys`].
    pub fn parse<T: Args>(&self) -> Result<T, Error> {
        let command = Self::schema::<T>();
        let flags = self.flags(command.get_arguments())?;
        let parsed =
            command.try_get_matches_from(flags).and_then(|matches| T::from_arg_matches(&matches));
        parsed.map_err(|error| Error::at(Place::file("the options"), NoteKind::BadOption, error))
    }

    /// The declarations of `T`'s options.
    pub fn schema<T: Args>() -> Command {
        T::augment_args(Command::new("fewlabel").no_binary_name(true).disable_help_flag(true))
    }
}

fn keys_of(argument: &Arg) -> impl Iterator<Item = String> {
    argument
        .get_long()
        .into_iter()
        .chain(argument.get_all_aliases().unwrap_or_default())
        .map(|long| long.replace('-', "_"))
}

impl Entry {
    fn flags(&self, key: &str, argument: &Arg) -> Result<Vec<String>, Error> {
        let refuse = |value: &str, reason: &dyn std::fmt::Display| {
            Error::at(
                self.place.clone(),
                NoteKind::BadOption,
                format!("invalid value '{value}' for {key}: {reason}"),
            )
        };
        if self.values.len() > 1 && !matches!(argument.get_action(), ArgAction::Append) {
            return Err(refuse(&self.values.join(", "), &"give one value"));
        }
        let (flag, mut flags) = (format!("--{}", key.replace('_', "-")), Vec::new());
        for value in &self.values {
            if !argument.get_action().takes_values() {
                let is_on = match value.to_lowercase().as_str() {
                    "true" | "1" => true,
                    "false" | "0" => false,
                    _ => return Err(refuse(value, &"give true or false")),
                };
                flags.extend(is_on.then(|| flag.clone()));
                continue;
            }
            let alone = Arg::new("value")
                .value_parser(argument.get_value_parser().clone())
                .value_delimiter(argument.get_value_delimiter())
                .ignore_case(argument.is_ignore_case_set());
            if let Err(error) =
                Command::new("fewlabel").arg(alone).try_get_matches_from(["", "--", value])
            {
                return Err(refuse(
                    value,
                    &std::error::Error::source(&error)
                        .map_or(error.kind().to_string(), |reason| reason.to_string()),
                ));
            }
            flags.push(match Path::new(&self.place.file).parent() {
                Some(folder) if argument.get_value_hint() == ValueHint::AnyPath => {
                    format!("{flag}={}", folder.join(value).display())
                }
                _ => format!("{flag}={value}"),
            });
        }
        Ok(flags)
    }
}
