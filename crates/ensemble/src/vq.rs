//! One codebook for each class; the nearest codeword wins.

use crate::{Classifier, Error, Labels, Patterns, ProbabilityMap, Trainer};
use faer::{Mat, MatRef};
use fewlabel_clustering::lbg;
use fewlabel_linalg::{Codebook, Real};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Squared distances below this are rounding noise, for features that spread by 1 or more.
const LEAST_DISTANCE: f64 = 1e-6;
const CACHED_DISTANCES: usize = 32_000;

/// The settings of a vector-quantiser classifier.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Vq {
    codewords: usize,
    map: ProbabilityMap,
}

impl Vq {
    /// Gives each class an LBG codebook of this size, or its distinct frames if they are fewer.
    pub fn new(codewords: usize) -> Self {
        Self { codewords, map: ProbabilityMap::default() }
    }

    /// Sets how distances become probabilities.
    pub fn map(self, map: ProbabilityMap) -> Self {
        Self { map, ..self }
    }

    /// Trains on all patterns alike.
    pub fn fit<T: Real>(
        self,
        patterns: &Patterns<'_, T>,
        labels: &Labels,
    ) -> Result<VqClassifier, Error> {
        self.train(patterns, labels, &vec![1.0; patterns.runs.len()])
    }
}

impl<T: Real> Trainer<Patterns<'_, T>> for Vq {
    type Model = VqClassifier;

    fn train(
        &self,
        patterns: &Patterns<'_, T>,
        labels: &Labels,
        weights: &[f64],
    ) -> Result<VqClassifier, Error> {
        labels.check_count(patterns.runs.len())?;
        fewlabel_linalg::Error::check_count("weights", patterns.runs.len(), weights.len())?;
        let columns = patterns.frames.ncols();
        let codebook = |members: &Vec<usize>| {
            let drawn = members.iter().filter(|&&pattern| weights[pattern] != 0.0);
            let (frames, weights): (Vec<usize>, Vec<f64>) = drawn
                .flat_map(|&pattern| {
                    patterns.runs[pattern].clone().map(move |frame| (frame, weights[pattern]))
                })
                .unzip();
            let values = patterns.gather(frames.into_iter());
            lbg(
                MatRef::from_row_major_slice(&values, weights.len(), columns),
                &weights,
                self.codewords,
            )
        };
        let codebooks = labels.members().par_iter().map(codebook).collect::<Result<Vec<_>, _>>()?;
        let rows = codebooks.iter().flat_map(|codebook| codebook.row_iter());
        VqClassifier::try_from(Codewords {
            values: rows.flat_map(|row| row.iter().copied()).collect(),
            columns,
            sizes: codebooks.iter().map(Mat::nrows).collect(),
            map: self.map,
        })
    }
}

/// All that a classifier is made from, and all of it that is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Codewords {
    /// One codeword after another, class by class.
    pub(crate) values: Vec<f64>,
    pub(crate) columns: usize,
    pub(crate) sizes: Vec<usize>,
    map: ProbabilityMap,
}

impl Codewords {
    fn matrix(&self) -> MatRef<'_, f64> {
        let rows = self.values.len() / self.columns.max(1);
        MatRef::from_row_major_slice(&self.values[..rows * self.columns], rows, self.columns)
    }

    pub(crate) fn codebook(&self) -> Result<Codebook, Error> {
        Ok(Codebook::grouped(self.matrix(), &self.sizes)?)
    }
}

/// A trained vector-quantiser classifier.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Codewords", into = "Codewords")]
pub struct VqClassifier {
    codewords: Codewords,
    codebook: Codebook,
    least_distance: f64,
}

impl TryFrom<Codewords> for VqClassifier {
    type Error = Error;

    fn try_from(codewords: Codewords) -> Result<Self, Error> {
        let (codebook, x) = (codewords.codebook()?, codewords.matrix());
        // The floor shrinks with small features, or it would make all their classes equally near.
        let spread = x.row_iter().map(|row| (row - x.row(0)).squared_norm_l2()).fold(0.0, f64::max);
        Ok(Self { least_distance: LEAST_DISTANCE * spread.min(1.0), codebook, codewords })
    }
}

impl From<VqClassifier> for Codewords {
    fn from(classifier: VqClassifier) -> Self {
        classifier.codewords
    }
}

impl VqClassifier {
    /// Each class's codewords, one in each row.
    pub fn codebooks(&self) -> impl Iterator<Item = MatRef<'_, f64>> {
        self.codewords.sizes.iter().scan(0, |next, &size| {
            *next += size;
            Some(self.codewords.matrix().subrows(*next - size, size))
        })
    }

    /// One column for each pattern: for each class, the mean over the frames of the squared
    /// distance to the nearest codeword.
    pub fn distances<T: Real>(&self, patterns: &Patterns<'_, T>) -> Result<Mat<f64>, Error> {
        self.scored(patterns, |_| ())
    }

    /// The distances, with `finish` applied to each pattern's. They are found a few patterns at a time,
    /// so that those to a thousand classes stay in cache.
    fn scored<T: Real>(
        &self,
        patterns: &Patterns<'_, T>,
        finish: impl Fn(&mut [f64]) + Sync,
    ) -> Result<Mat<f64>, Error> {
        let classes = self.codewords.sizes.len();
        let is_in_order = patterns.runs.is_sorted_by_key(|run| run.start);
        let size = if is_in_order {
            (CACHED_DISTANCES / classes).next_multiple_of(32)
        } else {
            patterns.runs.len()
        }
        .max(1);
        let mut values = Mat::zeros(classes, patterns.runs.len());
        let mut columns: Vec<&mut [f64]> = Vec::from_iter(
            values
                .col_iter_mut()
                .filter_map(|column| Some(column.try_as_col_major_mut()?.as_slice_mut())),
        );
        columns.par_chunks_mut(size).zip(patterns.runs.par_chunks(size)).try_for_each(
            |(columns, runs)| {
                let first = runs.iter().map(|run| run.start).min().unwrap_or(0);
                let end = runs.iter().map(|run| run.end).max().unwrap_or(0);
                let nearest = self.codebook.nearest(patterns.frames.subrows(first, end - first))?;
                for (column, run) in columns.iter_mut().zip(runs) {
                    for frame in nearest[(run.start - first) * classes..(run.end - first) * classes]
                        .chunks_exact(classes)
                    {
                        column
                            .iter_mut()
                            .zip(frame)
                            .for_each(|(total, nearest)| *total += nearest.squared_distance());
                    }
                    let (share, least) = ((run.len() as f64).recip(), self.least_distance);
                    column
                        .iter_mut()
                        .for_each(|total| *total = (*total * share).clamp(least, f64::MAX));
                    finish(column);
                }
                Ok::<_, Error>(())
            },
        )?;
        Ok(values)
    }
}

impl<T: Real> Classifier<Patterns<'_, T>> for VqClassifier {
    fn probabilities(&self, patterns: &Patterns<'_, T>) -> Result<Mat<f64>, Error> {
        self.scored(patterns, |distances| self.codewords.map.apply(distances))
    }
}
