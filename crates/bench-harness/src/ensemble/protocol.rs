//! Trains each method on one task and records what it predicts.

use super::task::Task;
use crate::Error;
use fewlabel_ensemble::{
    Boosting, Classifier, Difficulty, Glvq, Labels, Loss, Patterns, ProbabilityMap, Seed, Vq,
    VqClassifier, divergence, most_probable,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::num::NonZeroU16;

/// A classifier that a study can compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// One codebook for each class: the baseline.
    Vq,
    /// An ensemble that resamples its mistakes.
    Adaboost,
    /// An ensemble that resamples difficult patterns.
    ActiveAdaboost,
    /// An ensemble that resamples evenly.
    Bagging,
    /// One codebook for each class, with as many codewords as a whole ensemble.
    VqLarge,
    /// The baseline, refined by GLVQ.
    Glvq,
}

impl Method {
    /// The name in manifests and tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vq => "vq",
            Self::Adaboost => "adaboost",
            Self::ActiveAdaboost => "active-adaboost",
            Self::Bagging => "bagging",
            Self::VqLarge => "vq-large",
            Self::Glvq => "glvq",
        }
    }

    pub(super) fn is_random(self) -> bool {
        !matches!(self, Self::Vq | Self::VqLarge)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    codewords: NonZeroU16,
    pub(super) members: NonZeroU16,
    pub(super) difficulty: Difficulty,
    pub(super) glvq_epochs: NonZeroU16,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            codewords: const { NonZeroU16::new(64).unwrap() },
            members: const { NonZeroU16::new(11).unwrap() },
            difficulty: Difficulty::default(),
            glvq_epochs: const { NonZeroU16::new(10).unwrap() },
        }
    }
}

/// Asks for the correctly classified training patterns of a class that come nearest to some divergences.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExampleKeys {
    class: String,
    divergences: Vec<f64>,
}

/// What reports say about a task.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Facts {
    /// Its name in the manifest.
    pub name: String,
    /// The source of its data.
    pub credit: String,
    /// The names of the classes.
    pub classes: Vec<String>,
    /// The number of training patterns.
    pub training_patterns: usize,
    /// The class of each test pattern.
    pub truth: Vec<usize>,
    /// Whether patterns are runs of frames, which are not independent within a class.
    pub runs_of_frames: bool,
    /// The baseline's probabilities for the patterns that `examples` asks for.
    pub examples: Vec<Vec<f64>>,
}

/// One method in one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trace {
    pub(super) predicted: Vec<usize>,
    /// Test accuracy in percent with the first member, the first two, and so on.
    pub(super) accuracy_by_size: Vec<f64>,
    pub(super) losses: Vec<f64>,
}

pub(super) type Run = BTreeMap<Method, Trace>;

pub(super) struct Trial<'a> {
    task: &'a Task,
    settings: Settings,
    map: ProbabilityMap,
    train: Patterns<'a, f32>,
    labels: Labels,
    test: Patterns<'a, f32>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        task: &'a Task,
        settings: Settings,
        map: ProbabilityMap,
    ) -> Result<Self, Error> {
        let labels = Labels::new(task.train.classes.clone())?;
        Ok(Self {
            task,
            settings,
            map,
            train: task.train.patterns()?,
            labels,
            test: task.test.patterns()?,
        })
    }

    pub(super) fn facts(&self, name: &str, examples: Option<&ExampleKeys>) -> Result<Facts, Error> {
        Ok(Facts {
            name: name.into(),
            credit: self.task.credit.clone(),
            classes: self.task.class_names.clone(),
            training_patterns: self.task.train.runs.len(),
            truth: self.task.test.classes.clone(),
            runs_of_frames: self.task.test.runs.iter().any(|run| run.len() > 1),
            examples: examples
                .map(|keys| self.examples(name, keys))
                .transpose()?
                .unwrap_or_default(),
        })
    }

    pub(super) fn run(
        &self,
        methods: impl Iterator<Item = Method>,
        seed: Seed,
    ) -> Result<Run, Error> {
        methods.map(|method| Ok((method, self.trace(method, seed.named(method.name()))?))).collect()
    }

    fn vq(&self, multiple: usize) -> Vq {
        Vq::new(usize::from(self.settings.codewords.get()) * multiple).map(self.map)
    }

    fn trace(&self, method: Method, seed: Seed) -> Result<Trace, Error> {
        let members = self.settings.members.get().into();
        let fit = |multiple| self.vq(multiple).fit(&self.train, &self.labels);
        let single = |model: VqClassifier| {
            Ok(Trace {
                predicted: model.predict(&self.test)?,
                accuracy_by_size: Vec::new(),
                losses: Vec::new(),
            })
        };
        let loss = match method {
            Method::Vq => return single(fit(1)?),
            Method::VqLarge => return single(fit(members)?),
            Method::Glvq => {
                let glvq = Glvq::default().epochs(self.settings.glvq_epochs.get().into());
                return single(glvq.refine(&fit(1)?, &self.train, &self.labels, seed)?);
            }
            Method::Bagging => Loss::None,
            Method::Adaboost => Loss::Mistakes,
            Method::ActiveAdaboost => Loss::Difficulty(self.settings.difficulty),
        };
        let ensemble = Boosting::new(loss).members(members).fit(
            &self.vq(1),
            &self.train,
            &self.labels,
            seed,
        )?;
        let mut trace = Trace {
            predicted: Vec::new(),
            accuracy_by_size: Vec::new(),
            losses: ensemble.losses().into(),
        };
        ensemble.staged_probabilities(&self.test, |mean| {
            trace.predicted =
                (0..mean.ncols()).map(|i| most_probable(mean.col_as_slice(i))).collect();
            let correct =
                trace.predicted.iter().zip(&self.task.test.classes).filter(|(a, b)| a == b).count();
            trace.accuracy_by_size.push(100.0 * correct as f64 / mean.ncols() as f64);
        })?;
        Ok(trace)
    }

    fn examples(&self, name: &str, keys: &ExampleKeys) -> Result<Vec<Vec<f64>>, Error> {
        let class = self.task.class_names.iter().position(|class| *class == keys.class);
        let class = class.ok_or_else(|| {
            Error::data(name, format!("`examples` names no class: {:?}", keys.class))
        })?;
        let probabilities =
            self.vq(1).fit(&self.train, &self.labels)?.probabilities(&self.train)?;
        let own =
            self.labels.members()[class].iter().map(|&pattern| probabilities.col_as_slice(pattern));
        let correct = own.filter(|p| most_probable(p) == class);
        let nearest = |wanted: &f64| {
            let gap = |p: &[f64]| (divergence(p, class) - wanted).abs();
            correct.clone().min_by(|a, b| gap(a).total_cmp(&gap(b))).map(<[f64]>::to_vec)
        };
        Ok(keys.divergences.iter().filter_map(nearest).collect())
    }
}
