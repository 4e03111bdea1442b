//! Training and test patterns, with their classes.

use crate::Error;
use faer::MatRef;
use fewlabel_datasets::sha256;
use fewlabel_ensemble::Patterns;
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Split {
    /// The frames, one after another.
    pub(super) values: Vec<f32>,
    pub(super) columns: usize,
    pub(super) runs: Vec<Range<usize>>,
    pub(super) classes: Vec<usize>,
}

impl Split {
    pub(super) fn patterns(&self) -> Result<Patterns<'_, f32>, Error> {
        let frames = MatRef::from_row_major_slice(
            &self.values,
            self.values.len() / self.columns,
            self.columns,
        );
        Ok(Patterns::runs(frames, self.runs.clone())?)
    }
}

pub(super) struct Task {
    pub(super) credit: String,
    pub(super) class_names: Vec<String>,
    pub(super) train: Split,
    pub(super) test: Split,
}

impl Task {
    pub(super) fn sha256(&self) -> String {
        let part = |split: &Split| {
            let values: Vec<u8> =
                split.values.iter().flat_map(|value| value.to_le_bytes()).collect();
            format!("{} {:?} {:?}", sha256(&values), split.runs, split.classes)
        };
        sha256(
            format!("{:?} {} {}", self.class_names, part(&self.train), part(&self.test)).as_bytes(),
        )
    }

    /// Takes each split's values, the number in an image, and its labels.
    pub(super) fn of_images(
        credit: &str,
        splits: [(Vec<f32>, usize, &[u8]); 2],
    ) -> Result<Self, String> {
        let names = Vec::from_iter(BTreeSet::from_iter(splits[0].2.iter().copied()));
        let [train, test] = splits.map(|(values, columns, labels)| {
            if values.len() != columns * labels.len() {
                return Err(format!(
                    "there are {} images but {} labels",
                    values.len() / columns,
                    labels.len()
                ));
            }
            let class = |label| {
                names
                    .binary_search(label)
                    .map_err(|_| format!("class {label} has no training image"))
            };
            let classes = labels.iter().map(class).collect::<Result<_, _>>()?;
            Ok(Split {
                values,
                columns,
                runs: (0..labels.len()).map(|i| i..i + 1).collect(),
                classes,
            })
        });
        let class_names = names.iter().map(u8::to_string).collect();
        Ok(Self { credit: credit.into(), class_names, train: train?, test: test? })
    }
}
