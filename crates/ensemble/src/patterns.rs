//! What is classified, and the classes that it belongs to.

use crate::Error;
use faer::MatRef;
use fewlabel_linalg::{Real, check_matrix};
use std::ops::Range;

/// Things to classify. Each is a run of frames: one for an image, many for a stretch of speech.
#[derive(Clone, Debug)]
pub struct Patterns<'a, T> {
    pub(crate) frames: MatRef<'a, T>,
    pub(crate) runs: Vec<Range<usize>>,
}

impl<'a, T: Real> Patterns<'a, T> {
    /// Each row of `x` is a pattern.
    pub fn rows(x: MatRef<'a, T>) -> Result<Self, Error> {
        Self::runs(x, (0..x.nrows()).map(|row| row..row + 1).collect())
    }

    /// Each range of rows of `frames` is a pattern. The ranges may overlap.
    pub fn runs(frames: MatRef<'a, T>, runs: Vec<Range<usize>>) -> Result<Self, Error> {
        check_matrix(frames)?;
        match runs.iter().find(|run| run.is_empty() || run.end > frames.nrows()) {
            Some(run) => Err(Error::Run { start: run.start, end: run.end, frames: frames.nrows() }),
            None => Ok(Self { frames, runs }),
        }
    }

    /// The given frames, one after another.
    pub(crate) fn gather(&self, frames: impl Iterator<Item = usize>) -> Vec<T> {
        let mut values = Vec::new();
        for row in frames.map(|frame| self.frames.row(frame)) {
            match row.try_as_row_major() {
                Some(row) => values.extend_from_slice(row.as_slice()),
                None => values.extend(row.iter()),
            }
        }
        values
    }
}

/// Each pattern's class. There are at least two classes, numbered from 0, and none is empty.
#[derive(Clone, Debug)]
pub struct Labels {
    classes: Vec<usize>,
    members: Vec<Vec<usize>>,
}

impl Labels {
    /// Takes one class for each pattern.
    pub fn new(classes: Vec<usize>) -> Result<Self, Error> {
        let last = classes.iter().copied().max().unwrap_or(0);
        if classes.iter().all(|&class| class == last) {
            return Err(Error::OneClass);
        }
        // A class past the number of patterns leaves a gap below it, which is all we need to find.
        let mut members = vec![Vec::new(); last.min(classes.len()) + 1];
        for (pattern, &class) in classes.iter().enumerate() {
            members.get_mut(class).into_iter().for_each(|members| members.push(pattern));
        }
        match members.iter().position(Vec::is_empty) {
            Some(class) => Err(Error::EmptyClass(class)),
            None => Ok(Self { classes, members }),
        }
    }

    /// Each pattern's class.
    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// Each class's patterns.
    pub fn members(&self) -> &[Vec<usize>] {
        &self.members
    }

    /// The share of the patterns whose class is the predicted one.
    pub fn accuracy(&self, predicted: &[usize]) -> f64 {
        let correct = self.classes.iter().zip(predicted).filter(|(a, b)| a == b).count();
        correct as f64 / self.classes.len() as f64
    }

    pub(crate) fn check_count(&self, patterns: usize) -> Result<(), Error> {
        let labels = self.classes.len();
        Ok(fewlabel_linalg::Error::check_count("labels, one for each pattern", patterns, labels)?)
    }
}
