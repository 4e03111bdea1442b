//! The manifest of an ensemble study, and running it.

use super::data::{DataKeys, Failure, load};
use super::protocol::{ExampleKeys, Method, Settings, Trial};
use super::speech::SpeechKeys;
use super::{Results, TaskResults};
use crate::raw::Progress;
use crate::source::Source;
use crate::{Error, Options, Output};
use fewlabel_ensemble::{Difficulty, ProbabilityMap, Seed};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::num::NonZeroU16;
use toml::Spanned;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    title: Option<String>,
    #[serde(default)]
    seed: u64,
    methods: Spanned<Vec<Spanned<Method>>>,
    tasks: Spanned<Vec<TaskKeys>>,
    protocol: ProtocolKeys,
    #[serde(default)]
    settings: Settings,
    quick: Option<QuickKeys>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskKeys {
    name: Spanned<String>,
    data: DataKeys,
    speech: Option<SpeechKeys>,
    #[serde(default)]
    map: ProbabilityMap,
    /// In place of that of the settings.
    difficulty: Option<Difficulty>,
    examples: Option<ExampleKeys>,
    #[serde(default)]
    optional: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct ProtocolKeys {
    runs: NonZeroU16,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct QuickKeys {
    runs: NonZeroU16,
    members: Option<NonZeroU16>,
    glvq_epochs: Option<NonZeroU16>,
}

/// An ensemble study, ready to run.
#[derive(Debug)]
pub struct Study {
    source: Source,
    keys: Keys,
}

impl Study {
    pub(crate) fn parse(source: Source) -> Result<Self, Error> {
        let keys: Keys = source.parse()?;
        source.check_names(&keys.tasks, keys.tasks.get_ref().iter().map(|task| &task.name))?;
        let name = |method: &Spanned<Method>| {
            Spanned::new(method.span(), method.get_ref().name().to_owned())
        };
        source
            .check_names(&keys.methods, &Vec::from_iter(keys.methods.get_ref().iter().map(name)))?;
        if let Some(task) =
            keys.tasks.get_ref().iter().find(|task| task.data.is_speech() != task.speech.is_some())
        {
            return Err(
                source.error(&task.name, "recordings need a `speech` table, and images take none")
            );
        }
        Ok(Self { source, keys })
    }

    /// Finishes the runs that `options`' folder lacks, and writes `accuracy.csv`. The caller adds
    /// figures and tables to the output, and finishes it.
    pub fn run(&self, options: &Options) -> Result<(Results, Output), Error> {
        let keys = &self.keys;
        let quick = keys.quick.as_ref().filter(|_| options.quick);
        let runs = options
            .runs
            .or(quick.map(|quick| quick.runs))
            .unwrap_or(keys.protocol.runs)
            .get()
            .into();
        let mut settings = keys.settings;
        settings.members = quick.and_then(|quick| quick.members).unwrap_or(settings.members);
        settings.glvq_epochs =
            quick.and_then(|quick| quick.glvq_epochs).unwrap_or(settings.glvq_epochs);
        let title = keys.title.as_deref().unwrap_or("Ensembles of vector quantisers");
        let mut output = Output::new(&self.source, title, keys.seed, runs, options);

        let mut loaded = Vec::new();
        for task in keys.tasks.get_ref() {
            let name = task.name.get_ref();
            match load(&task.data, task.speech.as_ref(), &self.source, &options.store) {
                Ok(data) => loaded.push((task, data)),
                Err(Failure::Missing(reason)) => {
                    output.leave_out(name, &reason, task.optional, options)?
                }
                Err(Failure::Invalid(reason)) => return Err(Error::data(name, reason)),
            }
        }

        let methods: Vec<Method> =
            keys.methods.get_ref().iter().map(|method| *method.get_ref()).collect();
        let those = |random: bool| {
            methods.iter().copied().filter(move |method| method.is_random() == random)
        };
        let (progress, mut tasks) = (Progress::new(options, loaded.len() * runs), Vec::new());
        for (task, data) in loaded {
            let mut settings = settings;
            settings.difficulty = task.difficulty.unwrap_or(settings.difficulty);
            let (name, seed) =
                (task.name.get_ref(), Seed::new(keys.seed).named(task.name.get_ref()));
            let folder = output.include(
                name,
                &data.sha256(),
                &(settings, task.map, &methods, &task.examples),
            )?;
            let trial =
                Trial::new(&data, settings, task.map).map_err(|error| Error::data(name, error))?;
            let facts = folder.get("facts", || trial.facts(name, task.examples.as_ref()))?;
            let mut all = vec![folder.get("fixed", || trial.run(those(false), seed))?];
            all.extend(
                progress.run_all(&folder, runs, |run| {
                    trial.run(those(true), seed.numbered(run as u64))
                })?,
            );
            tasks.push(TaskResults::new(facts, all));
        }
        let results = Results::new(tasks, methods);
        output.csv("accuracy", &results.plain_table())?;
        Ok((results, output))
    }
}
