//! Texts as vectors, learnt from the texts alone.
//!
//! This is latent semantic analysis (Deerwester et al., 1990): TF-IDF, cut to its leading singular vectors.

use crate::Error;
use crate::terms::terms;
use fewlabel_linalg::faer::Mat;
use fewlabel_linalg::{Eigenpairs, Interrupt, Sparse};
use fewlabel_seed::Seed;
use rayon::prelude::*;
use std::collections::HashMap;

/// The encoder learns from this many different texts, and fewer if they are long.
const MOST_TEXTS: usize = 5000;
const MOST_BYTES: usize = 600_000;
const MOST_TERMS: usize = 30_000;
const CHUNK_TEXTS: usize = 4096;

/// Turns a text into a vector of length 1, or of 0 if none of its terms is known.
#[derive(Clone, Debug)]
pub struct TextEncoder {
    /// Each term's position and inverse document frequency.
    vocabulary: HashMap<u64, (u32, f32)>,
    /// A column for each term.
    directions: Mat<f64>,
}

impl TextEncoder {
    /// Learns up to `dimensions` coordinates. The order of the `texts` does not matter.
    pub fn fit(texts: &[&str], dimensions: usize) -> Result<Self, Error> {
        let documents = Vec::from_par_iter(sample(texts).into_par_iter().map(terms));
        let mut frequencies = HashMap::<u64, usize>::new();
        documents.iter().flatten().for_each(|term| *frequencies.entry(term.0).or_default() += 1);
        let mut commonest = Vec::from_iter(frequencies);
        commonest.sort_unstable_by_key(|&(term, frequency)| (std::cmp::Reverse(frequency), term));
        commonest.truncate(MOST_TERMS);
        let weight =
            |frequency: usize| 1.0 + ((1 + documents.len()) as f32 / (1 + frequency) as f32).ln();
        let vocabulary = HashMap::from_iter(
            (0..)
                .zip(commonest)
                .map(|(position, (term, frequency))| (term, (position, weight(frequency)))),
        );
        let mut encoder = Self { vocabulary, directions: Mat::new() };
        if encoder.vocabulary.is_empty() {
            return Ok(encoder);
        }
        let by_text = Sparse::new(
            documents.iter().map(|terms| encoder.weights(terms)).collect(),
            encoder.vocabulary.len(),
        );
        let by_term = by_text.transposed();
        let gram = |basis: &Mat<f64>| by_text.combine(&by_term.combine(basis));
        let Eigenpairs { values, vectors, .. } =
            Eigenpairs::leading(documents.len(), dimensions, 2, gram, gram)?;
        let rank = values.partition_point(|&value| value > 1e-9 * values[0]);
        encoder.directions = by_term.combine(&Mat::from_fn(rank, documents.len(), |i, j| {
            vectors[(i, j)] / values[i].sqrt()
        }));
        Ok(encoder)
    }

    /// The number of coordinates: 0 if the texts held no word.
    pub fn dimensions(&self) -> usize {
        self.directions.nrows()
    }

    /// For each coordinate, every text's number.
    pub fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f64>>, Error> {
        let mut coordinates =
            Vec::from_iter((0..self.dimensions()).map(|_| Vec::with_capacity(texts.len())));
        for chunk in texts.chunks(CHUNK_TEXTS) {
            Interrupt::check()?;
            let weights = chunk.par_iter().map(|text| self.weights(&terms(text))).collect();
            let vectors = Sparse::new(weights, self.vocabulary.len()).combine(&self.directions);
            for vector in vectors.col_iter() {
                let length = vector.norm_l2().max(1e-12);
                coordinates
                    .iter_mut()
                    .zip(vector.iter())
                    .for_each(|(all, value)| all.push(value / length));
            }
        }
        Ok(coordinates)
    }

    /// TF-IDF with logarithmic counts, of length 1.
    fn weights(&self, terms: &[(u64, usize)]) -> Vec<(u32, f32)> {
        let weighted = |&(term, count): &(u64, usize)| {
            self.vocabulary
                .get(&term)
                .map(|&(position, rarity)| (position, rarity * (1.0 + (count as f32).ln())))
        };
        let mut weights = Vec::from_iter(terms.iter().filter_map(weighted));
        let length = weights.iter().map(|weight| weight.1 * weight.1).sum::<f32>().sqrt();
        weights.iter_mut().for_each(|weight| weight.1 /= length);
        weights
    }
}

/// Different texts, in the order of their hashes.
fn sample<'a>(texts: &[&'a str]) -> Vec<&'a str> {
    let hash = |text: &str| Seed::new(0).named(text).to_bits();
    let mut keyed = Vec::from_par_iter(texts.par_iter().map(|&text| (hash(text), text)));
    keyed.par_sort_unstable();
    keyed.dedup();
    let mut bytes = 0;
    let fits = |text: &&str| {
        bytes += text.len().min(MOST_BYTES / 500);
        bytes <= MOST_BYTES
    };
    keyed.into_iter().map(|keyed| keyed.1).take(MOST_TEXTS).take_while(fits).collect()
}

#[test]
fn at_full_rank_the_cosines_are_those_of_tf_idf() {
    let texts = [
        "my card is lost",
        "lost my crad",
        "カードをなくしました",
        "カードがありません",
        "refund please",
        "",
    ];
    let encoder = TextEncoder::fit(&texts, 50).unwrap();
    let coordinates = encoder.encode(&texts).unwrap();
    let cosine = |a: usize, b: usize| coordinates.iter().map(|all| all[a] * all[b]).sum::<f64>();
    let weights = texts.map(|text| HashMap::<u32, f32>::from_iter(encoder.weights(&terms(text))));
    for (a, b) in (0..36).map(|pair| (pair / 6, pair % 6)) {
        let expected: f32 =
            weights[a].iter().map(|(term, own)| own * weights[b].get(term).unwrap_or(&0.0)).sum();
        assert!((cosine(a, b) - f64::from(expected)).abs() < 1e-5);
    }
    assert!(cosine(0, 1) > 0.3 && cosine(2, 3) > 0.1 && cosine(0, 2).abs() < 1e-5);
}
