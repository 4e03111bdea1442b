//! Generalised learning vector quantisation (Sato and Yamada): moves codewords to widen margins.

use crate::vq::Codewords;
use crate::{Error, Labels, Patterns, Seed, VqClassifier};
use faer::MatRef;
use fewlabel_linalg::{Nearest, Real};
use rand::seq::SliceRandom;

const BATCH: usize = 256;
/// The slope of the sigmoid over the relative margin: only frames near a boundary move codewords.
const STEEPNESS: f64 = 20.0;

/// The settings of GLVQ. The default is 10 epochs from a rate of 0.3.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Glvq {
    epochs: usize,
    rate: f64,
}

impl Default for Glvq {
    fn default() -> Self {
        Self { epochs: 10, rate: 0.3 }
    }
}

impl Glvq {
    /// Sets the number of passes over the frames.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Sets the first learning rate, which falls linearly to 0. Rates near 1 diverge.
    pub fn rate(self, rate: f64) -> Self {
        Self { rate, ..self }
    }

    /// Refines the codewords of `start` on the frames of the patterns, taken one by one.
    pub fn refine<T: Real>(
        self,
        start: &VqClassifier,
        patterns: &Patterns<'_, T>,
        labels: &Labels,
        seed: Seed,
    ) -> Result<VqClassifier, Error> {
        Error::check(
            "rate",
            "above 0 and below 1, such as 0.3",
            self.rate,
            self.rate > 0.0 && self.rate < 1.0,
        )?;
        labels.check_count(patterns.runs.len())?;
        let mut codewords = Codewords::from(start.clone());
        fewlabel_linalg::Error::check_count(
            "classes",
            codewords.sizes.len(),
            labels.members().len(),
        )?;
        let runs = patterns.runs.iter().zip(labels.classes());
        let mut frames: Vec<_> =
            runs.flat_map(|(run, &class)| run.clone().map(move |frame| (frame, class))).collect();
        let (batches, mut rng) = (frames.len().div_ceil(BATCH), seed.rng());
        for epoch in 0..self.epochs {
            frames.shuffle(&mut rng);
            for (number, batch) in frames.chunks(BATCH).enumerate() {
                let done = (epoch * batches + number) as f64 / (self.epochs * batches) as f64;
                step(&mut codewords, patterns, batch, self.rate * (1.0 - done))?;
            }
        }
        codewords.try_into()
    }
}

/// Pulls each frame's nearest codeword of its own class towards it, and pushes the nearest of
/// another class away. The moves of a batch are summed.
fn step<T: Real>(
    codewords: &mut Codewords,
    patterns: &Patterns<'_, T>,
    batch: &[(usize, usize)],
    rate: f64,
) -> Result<(), Error> {
    let (columns, classes) = (patterns.frames.ncols(), codewords.sizes.len());
    let frames = patterns.gather(batch.iter().map(|&(frame, _)| frame));
    let nearest = codewords.codebook()?.nearest(MatRef::from_row_major_slice(
        &frames,
        batch.len(),
        columns,
    ))?;
    let before = codewords.values.clone();
    for ((frame, nearest), &(_, own)) in
        frames.chunks(columns).zip(nearest.chunks(classes)).zip(batch)
    {
        let distance = |class: &usize| Nearest::squared_distance(nearest[*class]);
        let others = (0..classes).filter(|&class| class != own);
        let Some(rival) = others.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
            continue;
        };
        let (a, b) = (distance(&own), distance(&rival));
        if !(a + b).is_normal() {
            continue;
        }
        let sigmoid = 1.0 / (1.0 + (-STEEPNESS * (a - b) / (a + b)).exp());
        let gain = rate * 4.0 * sigmoid * (1.0 - sigmoid) / (a + b);
        for (class, pull) in [(own, gain * b), (rival, -gain * a)] {
            let first =
                (codewords.sizes[..class].iter().sum::<usize>() + nearest[class].index()) * columns;
            for ((value, old), &x) in
                codewords.values[first..].iter_mut().zip(&before[first..]).zip(frame)
            {
                *value += pull * (x.into() - old);
            }
        }
    }
    Ok(())
}
