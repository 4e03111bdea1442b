//! Settings files: the command's options in TOML.

use super::arguments::Arguments;
use crate::table::{Error, KeywordTable, Keywords, NoteKind, Place};
use clap::CommandFactory;
use clap::parser::ValueSource;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const FORMAT: &str = "1";

/// The options in a settings file. One file serves all commands, so a key may be that of any.
pub fn read_settings(path: &Path) -> Result<Keywords, Error> {
    let text = std::fs::read_to_string(path)
        .map_err(|reason| Error::at(Place::file(path.display()), NoteKind::Unreadable, reason))?;
    parse_settings(path, &text)
}

pub(super) fn parse_settings(path: &Path, text: &str) -> Result<Keywords, Error> {
    let place = Place::file(path.display());
    let table: KeywordTable = toml::from_str(text).map_err(|error| {
        let mut place = place.clone();
        place.line = error
            .span()
            .and_then(|span| text.get(..span.start))
            .map(|before| before.matches('\n').count() + 1);
        Error::at(place, NoteKind::Unreadable, error.message())
            .advise("write each option as key = \"value\"")
    })?;
    let mut keywords = Keywords::from_toml(path, text, &table)?;
    if keywords.remove("format") != [FORMAT] {
        let problem = format!("this version of fewlabel reads settings of format {FORMAT}");
        return Err(Error::at(place, NoteKind::BadOption, problem)
            .advise(format!("begin the file with format = {FORMAT}")));
    }
    let command = Arguments::command();
    let with_settings =
        command.get_subcommands().filter(|command| command.get_arguments().any(is_settings));
    let all =
        with_settings.flat_map(|command| command.get_arguments()).chain(command.get_arguments());
    keywords.check_keys(all.filter(|argument| !is_settings(argument)))?;
    Ok(keywords)
}

fn is_settings(argument: &clap::Arg) -> bool {
    argument.get_id() == "settings"
}

/// The command line, with flags for all that its settings file says and it does not say itself.
pub(super) fn expand(mut words: Vec<OsString>) -> Result<Vec<OsString>, Error> {
    let mut command = Arguments::command().ignore_errors(true);
    let Ok(matches) = command.try_get_matches_from_mut(&words) else { return Ok(words) };
    let Some((name, given)) = matches.subcommand() else { return Ok(words) };
    let Ok(Some(path)) = given.try_get_one::<PathBuf>("settings") else { return Ok(words) };
    let arguments =
        command.find_subcommand(name).into_iter().flat_map(|command| command.get_arguments());
    let unsaid = arguments.filter(|argument| {
        !argument.is_hide_set()
            && given.value_source(argument.get_id().as_str()) != Some(ValueSource::CommandLine)
    });
    let flags = read_settings(path)?.flags(unsaid)?;
    let after_name = words
        .iter()
        .skip(1)
        .position(|word| word == name)
        .map_or(words.len(), |position| position + 2);
    words.splice(after_name..after_name, flags.into_iter().map(OsString::from));
    Ok(words)
}
