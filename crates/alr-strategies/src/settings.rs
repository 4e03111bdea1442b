//! The numbers that strategies depend on. The defaults are those of Wu's study.

use crate::{Error, Penalty};
use serde::{Deserialize, Serialize};
use std::num::NonZeroU16;

/// A fraction from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Share(f64);

impl Share {
    /// This share of `count`.
    pub fn of(self, count: usize) -> f64 {
        self.0 * count as f64
    }
}

impl TryFrom<f64> for Share {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self, Error> {
        if (0.0..=1.0).contains(&value) { Ok(Self(value)) } else { Err(Error::Share(value)) }
    }
}

/// How many labels are planned: a share of the pool, kept between two counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BudgetKeys")]
pub struct Budget {
    share: Share,
    min: usize,
    max: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BudgetKeys {
    share: Share,
    min: usize,
    max: usize,
}

impl TryFrom<BudgetKeys> for Budget {
    type Error = Error;

    fn try_from(keys: BudgetKeys) -> Result<Self, Error> {
        Self::new(keys.share, keys.min, keys.max)
    }
}

impl Budget {
    /// `share` of the pool, rounded and clamped to `min..=max`.
    pub fn new(share: Share, min: usize, max: usize) -> Result<Self, Error> {
        if (1..=max).contains(&min) {
            Ok(Self { share, min, max })
        } else {
            Err(Error::Budget { min, max })
        }
    }

    /// The number of labels for a pool of `rows`.
    pub fn labels(self, rows: usize) -> usize {
        (self.share.of(rows).round() as usize).clamp(self.min, self.max).min(rows)
    }
}

/// Settings that all strategies on a pool share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The labels planned. The start takes at most half, and outlier removal keeps this many rows.
    pub budget: Budget,
    /// The penalty of every ridge model.
    pub penalty: Penalty,
    /// The number of bootstrap models in a committee.
    pub committee: NonZeroU16,
    /// The k-means starts for each of RD's clusterings.
    pub kmeans_starts: NonZeroU16,
    /// The k-means starts for each round of outlier removal.
    pub outlier_kmeans_starts: NonZeroU16,
    /// Clusters of at most this share of the pool count as outliers.
    pub outlier_share: Share,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            budget: Budget { share: Share(0.1), min: 20, max: 60 },
            penalty: Penalty::default(),
            committee: const { NonZeroU16::new(4).unwrap() },
            kmeans_starts: const { NonZeroU16::new(10).unwrap() },
            outlier_kmeans_starts: NonZeroU16::MIN,
            outlier_share: Share(0.02),
        }
    }
}
