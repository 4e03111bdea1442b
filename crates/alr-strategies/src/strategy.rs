//! Strategies as combinations of a start, candidates and a scorer.

use crate::{Error, Model};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// How the first [`Pool::start_rows`](crate::Pool::start_rows) rows are picked, without labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Start {
    /// At random, and the same rows for every strategy on the pool.
    Random,
    /// The most central row of each k-means cluster.
    Clusters,
    /// The same, after small clusters have been dropped as outliers.
    InlierClusters,
    /// One of the two rows that are farthest apart; the scorer picks all others.
    FarthestPair,
    /// The scorer picks from the first row on.
    None,
}

/// Which open rows are scored. When the rule leaves none, all are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Candidates {
    /// All of them.
    All,
    /// Those that outlier removal kept.
    Inliers,
    /// With one cluster more than there are chosen rows, the largest cluster that holds none.
    FreeCluster,
    /// With each row given to its nearest chosen row, the cell of the largest squared distances.
    LargestCell,
}

/// How candidates are scored. Scorers that fit ridge act as [`Scorer::Gs`] until there are two
/// different labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scorer {
    /// At random.
    Random,
    /// By nearness to the candidates' mean.
    Central,
    /// Query by committee (RayChaudhuri and Hamey): the variance of bootstrap models' predictions.
    Qbc,
    /// Expected model change maximisation (Cai et al.): the mean gap between the bootstrap models
    /// and the full model, times the row's norm.
    Emcm,
    /// Greedy sampling (Yu and Kim): the distance to the nearest chosen row.
    Gs,
    /// Improved greedy sampling (Wu, Lin and Huang): the least product of the distance to a label
    /// and the gap between that label and the prediction.
    Igs,
    /// The Gaussian process's variance.
    Uncertainty,
    /// How much of the Gaussian process's variance a label would remove from the pool (Cohn).
    VarianceReduction,
}

/// A way to pick rows. Parse one from its name, or compose your own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Strategy {
    name: String,
    pub(crate) start: Start,
    pub(crate) candidates: Candidates,
    pub(crate) scorer: Scorer,
}

const NAMED: &[(&str, Start, Candidates, Scorer)] = &[
    ("variance-reduction", Start::None, Candidates::All, Scorer::VarianceReduction),
    ("uncertainty", Start::None, Candidates::All, Scorer::Uncertainty),
    ("igs", Start::None, Candidates::All, Scorer::Igs),
    // Holzmüller et al., "A Framework and Benchmark for Deep Batch Active Learning for Regression".
    ("lcmd", Start::None, Candidates::LargestCell, Scorer::Gs),
    ("kennard-stone", Start::FarthestPair, Candidates::All, Scorer::Gs),
    // Wu, "Pool-Based Sequential Active Learning for Regression": nine strategies, three ablations.
    ("bl", Start::Random, Candidates::All, Scorer::Random),
    ("qbc", Start::Random, Candidates::All, Scorer::Qbc),
    ("emcm", Start::Random, Candidates::All, Scorer::Emcm),
    ("eemcm", Start::InlierClusters, Candidates::Inliers, Scorer::Emcm),
    ("gs", Start::Random, Candidates::All, Scorer::Gs),
    ("rd", Start::Clusters, Candidates::FreeCluster, Scorer::Central),
    ("rd-qbc", Start::Clusters, Candidates::FreeCluster, Scorer::Qbc),
    ("rd-emcm", Start::Clusters, Candidates::FreeCluster, Scorer::Emcm),
    ("rd-gs", Start::Clusters, Candidates::FreeCluster, Scorer::Gs),
    ("e1", Start::Clusters, Candidates::All, Scorer::Random),
    ("e2", Start::Random, Candidates::FreeCluster, Scorer::Central),
    ("e3", Start::Random, Candidates::All, Scorer::Emcm),
];

impl Strategy {
    /// A new combination. The name keys its random stream.
    pub fn new(
        name: impl Into<String>,
        start: Start,
        candidates: Candidates,
        scorer: Scorer,
    ) -> Self {
        Self { name: name.into(), start, candidates, scorer }
    }

    /// The names that parse. `random` is accepted too, for `bl`.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMED.iter().map(|named| named.0)
    }

    /// This strategy's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The model that the strategy was made for.
    pub fn model(&self) -> Model {
        match self.scorer {
            Scorer::Uncertainty | Scorer::VarianceReduction => Model::Gp,
            _ => Model::Ridge,
        }
    }
}

impl Default for Strategy {
    /// `variance-reduction`.
    fn default() -> Self {
        let (name, start, candidates, scorer) = NAMED[0];
        Self::new(name, start, candidates, scorer)
    }
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let wanted = if text.eq_ignore_ascii_case("random") { "bl" } else { text };
        let found = NAMED.iter().find(|named| named.0.eq_ignore_ascii_case(wanted));
        let &(name, start, candidates, scorer) =
            found.ok_or_else(|| Error::UnknownStrategy(text.into()))?;
        Ok(Self::new(name, start, candidates, scorer))
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
