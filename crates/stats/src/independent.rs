//! Rank tests for independent groups.

use crate::ranks::scatter;
use crate::significance::normal_cdf;
use crate::{Alternative, Error, Omnibus, check, midranks};

/// The groups' sizes and mean ranks, when all values are ranked together.
struct Pooled {
    sizes: Vec<f64>,
    mean_ranks: Vec<f64>,
    variance: f64,
}

fn pool(groups: &[impl AsRef<[f64]>]) -> Result<Pooled, Error> {
    if groups.len() < 2 {
        return Err(Error::TooFewGroups(groups.len()));
    }
    let groups: Vec<&[f64]> = groups.iter().map(AsRef::as_ref).collect();
    groups.iter().try_for_each(|group| check(group))?;
    let ranks = midranks(&groups.concat())?;
    let mut unread = ranks.iter();
    let mean_rank =
        |group: &&[f64]| unread.by_ref().take(group.len()).sum::<f64>() / group.len() as f64;
    Ok(Pooled {
        sizes: groups.iter().map(|group| group.len() as f64).collect(),
        mean_ranks: groups.iter().map(mean_rank).collect(),
        variance: scatter(&ranks) / (ranks.len() - 1) as f64,
    })
}

/// The Kruskal-Wallis H test.
pub fn kruskal_wallis(groups: &[impl AsRef<[f64]>]) -> Result<Omnibus, Error> {
    let Pooled { sizes, mean_ranks, variance } = pool(groups)?;
    let middle = (sizes.iter().sum::<f64>() + 1.0) / 2.0;
    let between = sizes.iter().zip(&mean_ranks).map(|(n, rank)| n * (rank - middle).powi(2)).sum();
    Omnibus::new(between, variance, mean_ranks)
}

/// One comparison of Dunn's test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DunnPair {
    /// The two groups' positions, the lower first.
    pub groups: (usize, usize),
    /// Negative when the first group ranks lower.
    pub z: f64,
    /// Not adjusted; see [`benjamini_hochberg`](crate::benjamini_hochberg).
    pub p: f64,
}

/// Dunn's tie-corrected test of every pair, in the order (0, 1), (0, 2), …, (1, 2), ….
pub fn dunn(
    groups: &[impl AsRef<[f64]>],
    alternative: Alternative,
) -> Result<Vec<DunnPair>, Error> {
    let Pooled { sizes, mean_ranks, variance } = pool(groups)?;
    let compare = |(a, b): (usize, usize)| {
        if variance == 0.0 {
            return DunnPair { groups: (a, b), z: 0.0, p: 1.0 };
        }
        let z =
            (mean_ranks[a] - mean_ranks[b]) / (variance * (1.0 / sizes[a] + 1.0 / sizes[b])).sqrt();
        DunnPair { groups: (a, b), z, p: alternative.p(normal_cdf(z), normal_cdf(-z)) }
    };
    let count = groups.len();
    Ok((0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))).map(compare).collect())
}
