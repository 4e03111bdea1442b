//! From a task's `data` key to training and test patterns.

use super::speech::{self, SpeechKeys};
use super::task::Task;
use crate::source::Source;
use fewlabel_datasets::{AN4_CREDIT, MNIST_CREDIT, Recording, Store, Table};
use fewlabel_features::Idx;
use serde::Deserialize;
use std::path::PathBuf;

/// The bundled digits are split by position, which keeps most writers on one side.
const TRAINING_DIGITS: usize = 1200;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum DataKeys {
    Mnist,
    /// MNIST's training images alone, of which the last sixth are scored.
    MnistValidation,
    Digits,
    An4,
    Idx {
        train_images: PathBuf,
        train_labels: PathBuf,
        test_images: PathBuf,
        test_labels: PathBuf,
    },
    /// A folder with a folder of WAV files for each speaker.
    Speakers(PathBuf),
}

impl DataKeys {
    pub(super) fn is_speech(&self) -> bool {
        matches!(self, Self::An4 | Self::Speakers(_))
    }
}

pub(super) enum Failure {
    /// The data cannot be had, and the study may go on without it.
    Missing(String),
    Invalid(String),
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self::Invalid(reason)
    }
}

pub(super) fn load(
    data: &DataKeys,
    speech: Option<&SpeechKeys>,
    source: &Source,
    store: &Store,
) -> Result<Task, Failure> {
    let missing = |error: fewlabel_datasets::Error| Failure::Missing(error.to_string());
    let locate = |path: &PathBuf| match source.resolve(path) {
        path if path.exists() => Ok(path),
        path => Err(Failure::Missing(format!("supply it as {}", path.display()))),
    };
    let speech = || speech.ok_or_else(|| "speech needs a `speech` table".to_owned());
    Ok(match data {
        DataKeys::Digits => digits(store)?,
        DataKeys::Mnist | DataKeys::MnistValidation => {
            let files = fewlabel_datasets::mnist(store).map_err(missing)?;
            let read = |bytes: Vec<u8>| Idx::read(&bytes[..]).map_err(|error| error.to_string());
            let files = files.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
            if matches!(data, DataKeys::Mnist) {
                images(MNIST_CREDIT, &files)?
            } else {
                validation(&files[0], &files[1])?
            }
        }
        DataKeys::Idx { train_images, train_labels, test_images, test_labels } => {
            let open = |path| {
                let path = locate(path)?;
                Ok(Idx::open(&path).map_err(|error| format!("{}: {error}", path.display()))?)
            };
            let files =
                [train_images, train_labels, test_images, test_labels].into_iter().map(open);
            images("", &files.collect::<Result<Vec<_>, Failure>>()?)?
        }
        DataKeys::An4 => {
            speech::task(AN4_CREDIT, &fewlabel_datasets::an4(store).map_err(missing)?, speech()?)?
        }
        DataKeys::Speakers(folder) => {
            let recordings =
                Recording::read_folder(&locate(folder)?).map_err(|error| error.to_string())?;
            speech::task("", &recordings, speech()?)?
        }
    })
}

fn images(credit: &str, files: &[Idx]) -> Result<Task, String> {
    let split = |first: usize| {
        let (values, columns) = files[first].low_band()?;
        Ok((values, columns, files[first + 1].labels()?))
    };
    let [train, test] = [0, 2]
        .map(|first| split(first).map_err(|error: fewlabel_features::Error| error.to_string()));
    Task::of_images(credit, [train?, test?])
}

fn validation(images: &Idx, labels: &Idx) -> Result<Task, String> {
    let (mut values, columns) = images.low_band().map_err(|error| error.to_string())?;
    let labels = labels.labels().map_err(|error| error.to_string())?;
    let (trained, scored) = labels.split_at(labels.len() * 5 / 6);
    let rest = values.split_off(trained.len() * columns);
    Task::of_images(MNIST_CREDIT, [(values, columns, trained), (rest, columns, scored)])
}

fn digits(store: &Store) -> Result<Task, String> {
    let table = Table::named("digits").expect("the digits are in the registry");
    let csv = table.csv(store).map_err(|error| error.to_string())?;
    let cells = csv.lines().skip(1).flat_map(|line| line.split(','));
    let cells: Vec<u8> = cells.map(|cell| cell.parse().expect("the digits are bytes")).collect();
    let rows = cells.as_chunks::<65>().0;
    let labels: Vec<u8> = rows.iter().map(|row| row[64]).collect();
    Task::of_images(
        table.credit(),
        [0..TRAINING_DIGITS, TRAINING_DIGITS..rows.len()].map(|part| {
            let pixels = rows[part.clone()].iter().flat_map(|row| &row[..64]);
            (pixels.map(|&pixel| f32::from(pixel) / 16.0).collect(), 64, &labels[part])
        }),
    )
}
