//! Strategies as combinations of a start, candidates and a scorer.

use crate::Error;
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
}

/// How candidates are scored. Scorers that need a model act as [`Scorer::Gs`] until there are two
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
