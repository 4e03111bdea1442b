//! The rows to choose from, and the clusterings that need no labels.

use crate::{Error, Seed, Settings};
use faer::{Mat, MatRef};
use fewlabel_clustering::KMeans;
use fewlabel_engine::{Domain, Models, Rows};
use fewlabel_linalg::{Codebook, select_rows};
use std::collections::HashMap;
use std::num::NonZeroU16;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// In a larger pool, centres are fitted to a sample of this size and the other rows join them.
const CLUSTERED_ROWS: usize = 20_000;

/// Each row's cluster, or `None` for an outlier.
pub(crate) type Partition = Arc<[Option<u32>]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Clusters(usize),
    Inliers,
}

/// The inputs of all rows. It holds no labels, so a strategy cannot see one that it did not ask for.
///
/// Strategies on one pool share its clusterings. Distances are Euclidean: standardise first.
#[derive(Debug)]
pub struct Pool<'a> {
    points: Rows<'a>,
    domain: Option<Domain>,
    settings: Settings,
    seed: Seed,
    partitions: Mutex<HashMap<Key, Partition>>,
    /// Not fitted to anything.
    models: OnceLock<Models>,
}

impl<'a> Pool<'a> {
    /// Takes one row for each candidate. Ties between rows go to the earlier one.
    pub fn new(inputs: Mat<f64>, settings: Settings, seed: Seed) -> Result<Self, Error> {
        Ok(Self::of(Rows::new(inputs)?, settings, seed))
    }

    /// The same for a matrix, in any layout, that stays with the caller.
    pub fn borrowing(
        inputs: MatRef<'a, f64>,
        settings: Settings,
        seed: Seed,
    ) -> Result<Self, Error> {
        Ok(Self::of(Rows::borrowing(inputs)?, settings, seed))
    }

    fn of(points: Rows<'a>, settings: Settings, seed: Seed) -> Self {
        Self {
            points,
            domain: None,
            settings,
            seed,
            partitions: Mutex::default(),
            models: OnceLock::new(),
        }
    }

    /// Says what the columns are. Otherwise adjacent one-hot columns count as one category.
    #[must_use]
    pub fn in_domain(self, domain: Domain) -> Self {
        Self { domain: Some(domain), models: OnceLock::new(), ..self }
    }

    /// The inputs.
    pub fn inputs(&self) -> MatRef<'_, f64> {
        self.points.matrix()
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of labels planned.
    pub fn budget(&self) -> usize {
        self.settings.budget.labels(self.rows())
    }

    /// How many rows a start picks: one for each column, but at most half the budget.
    pub fn start_rows(&self) -> usize {
        self.inputs().ncols().min(self.budget() / 2).max(1)
    }

    pub(crate) fn rows(&self) -> usize {
        self.inputs().nrows()
    }

    /// The inputs as the planner takes them.
    pub fn points(&self) -> &Rows<'a> {
        &self.points
    }

    pub(crate) fn check_row(&self, row: usize) -> Result<(), Error> {
        if row < self.rows() { Ok(()) } else { Err(Error::NoSuchRow { row, rows: self.rows() }) }
    }

    pub(crate) fn models(&self) -> Result<&Models, Error> {
        if let Some(models) = self.models.get() {
            return Ok(models);
        }
        let domain =
            self.domain.clone().unwrap_or_else(|| fewlabel_gp::guess_domain(self.inputs()));
        let models = Models::new(&domain, self.inputs().to_owned().into())?;
        Ok(self.models.get_or_init(|| models))
    }

    pub(crate) fn seed(&self) -> Seed {
        self.seed
    }

    /// The whole pool in `count` clusters.
    pub(crate) fn clusters(&self, count: usize) -> Result<Partition, Error> {
        self.remember(Key::Clusters(count), || {
            let seed = self.seed.named("clusters").numbered(count as u64);
            let labels = cluster(self.inputs(), count, self.settings.kmeans_starts, seed)?;
            Ok(labels.into_iter().map(Some).collect())
        })
    }

    /// EBMALR's clustering: small clusters are dropped and the rest is clustered again, until none
    /// is small or too few rows would be left.
    pub(crate) fn inlier_clusters(&self) -> Result<Partition, Error> {
        self.remember(Key::Inliers, || {
            let small = self.settings.outlier_share.of(self.rows()).max(1.0);
            let mut kept: Vec<usize> = (0..self.rows()).collect();
            loop {
                let seed = self.seed.named("inliers").numbered(kept.len() as u64);
                let inputs = select_rows(self.inputs(), &kept);
                let starts = self.settings.outlier_kmeans_starts;
                let labels = cluster(inputs.as_ref(), self.start_rows(), starts, seed)?;
                let mut sizes = vec![0.0; self.start_rows()];
                labels.iter().for_each(|&label| sizes[label as usize] += 1.0);
                let members = kept.iter().copied().zip(labels);
                let large = members.clone().filter(|&(_, label)| sizes[label as usize] > small);
                let remaining: Vec<usize> = large.map(|(row, _)| row).collect();
                if remaining.len() == kept.len() || remaining.len() < self.budget() {
                    let mut partition = vec![None; self.rows()];
                    members.for_each(|(row, label)| partition[row] = Some(label));
                    return Ok(partition.into());
                }
                kept = remaining;
            }
        })
    }

    fn remember(
        &self,
        key: Key,
        compute: impl FnOnce() -> Result<Partition, Error>,
    ) -> Result<Partition, Error> {
        let known = || self.partitions.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(partition) = known().get(&key) {
            return Ok(partition.clone());
        }
        // Unlocked: k-means hands work to rayon, which may run another strategy on this thread.
        let partition = compute()?;
        known().insert(key, partition.clone());
        Ok(partition)
    }
}

fn cluster(
    x: MatRef<'_, f64>,
    count: usize,
    starts: NonZeroU16,
    seed: Seed,
) -> Result<Vec<u32>, Error> {
    let kmeans = KMeans::new(count.min(x.nrows())).starts(starts.get().into());
    let sample_size = CLUSTERED_ROWS.max(count);
    if x.nrows() <= sample_size {
        return Ok(kmeans.fit(x, seed)?.labels().to_vec());
    }
    let sample = rand::seq::index::sample(&mut seed.rng(), x.nrows(), sample_size).into_vec();
    let fitted = kmeans.fit(select_rows(x, &sample).as_ref(), seed)?;
    let nearest = Codebook::new(fitted.centres())?.nearest(x)?;
    Ok(nearest.iter().map(|nearest| nearest.index() as u32).collect())
}
