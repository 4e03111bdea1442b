//! From speakers' recordings to runs of MFCC frames.

use super::task::{Split, Task};
use fewlabel_datasets::Recording;
use fewlabel_features::{Band, CEPSTRA, Channel, Mfcc, Sound};
use glob::{MatchOptions, Pattern};
use rayon::prelude::*;
use serde::Deserialize;
use std::num::NonZeroU16;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SpeechKeys {
    #[serde(default)]
    band: Band,
    train: SplitKeys,
    test: SplitKeys,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct SplitKeys {
    files: Vec<Glob>,
    #[serde(default)]
    channel: Channel,
    /// The length of a pattern.
    frames: NonZeroU16,
    /// From one pattern's start to the next; by default they do not overlap.
    step: Option<NonZeroU16>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct Glob(Pattern);

impl TryFrom<String> for Glob {
    type Error = glob::PatternError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Pattern::new(&text).map(Self)
    }
}

impl SplitKeys {
    fn takes(&self, recording: &Recording) -> bool {
        let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
        self.files.iter().any(|glob| glob.0.matches_with(&recording.name, options))
    }

    /// Joins each speaker's frames in the order of the files' names, and cuts them into patterns.
    fn split(&self, name: &str, speakers: &[&[Recording]], mfcc: &Mfcc) -> Result<Split, String> {
        let analyse = |file: &Recording| {
            let frames =
                Sound::from_wav(&file.bytes).and_then(|sound| mfcc.of_speech(&sound, self.channel));
            frames.map_err(|error| format!("{}/{}: {error}", file.speaker, file.name))
        };
        let (length, step) =
            (self.frames.get().into(), self.step.unwrap_or(self.frames).get().into());
        let mut split = Split { columns: CEPSTRA, ..Split::default() };
        for (class, files) in speakers.iter().enumerate() {
            let taken = files.par_iter().filter(|file| self.takes(file));
            let frames = taken.map(analyse).collect::<Result<Vec<_>, _>>()?.concat();
            if frames.len() < length {
                return Err(format!(
                    "speaker {} has {} frames of {name} speech, and a pattern needs {length}; check `files` and `frames`",
                    files[0].speaker,
                    frames.len()
                ));
            }
            let first = split.values.len() / CEPSTRA;
            split.runs.extend(
                (first..=first + frames.len() - length)
                    .step_by(step)
                    .map(|start| start..start + length),
            );
            split.classes.resize(split.runs.len(), class);
            split.values.extend(frames.as_flattened());
        }
        Ok(split)
    }
}

/// Takes recordings that are sorted by speaker and name.
pub(super) fn task(
    credit: &str,
    recordings: &[Recording],
    keys: &SpeechKeys,
) -> Result<Task, String> {
    if let Some(file) =
        recordings.iter().find(|file| keys.train.takes(file) && keys.test.takes(file))
    {
        return Err(format!(
            "{}/{} is both a training and a test file; change `files`",
            file.speaker, file.name
        ));
    }
    let speakers: Vec<&[Recording]> = recordings.chunk_by(|a, b| a.speaker == b.speaker).collect();
    if speakers.len() < 2 {
        return Err(
            "the folder needs a folder of WAV files for each of at least two speakers".into()
        );
    }
    let mfcc = Mfcc::new(keys.band);
    Ok(Task {
        credit: credit.into(),
        class_names: speakers.iter().map(|files| files[0].speaker.clone()).collect(),
        train: keys.train.split("training", &speakers, &mfcc)?,
        test: keys.test.split("test", &speakers, &mfcc)?,
    })
}
