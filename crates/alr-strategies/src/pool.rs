//! The rows to choose from, and the clusterings that need no labels.

use crate::fingerprints::fingerprints;
use crate::{Error, Seed, Settings};
use faer::{Mat, MatRef};
use fewlabel_clustering::KMeans;
use fewlabel_gp::Space;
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
    inputs: Inputs<'a>,
    /// A copy of borrowed inputs that lie row by row, made when distances are first needed.
    by_column: OnceLock<Mat<f64>>,
    pub(crate) fingerprints: Vec<u16>,
    settings: Settings,
    seed: Seed,
    partitions: Mutex<HashMap<Key, Partition>>,
    space: OnceLock<Result<Space, fewlabel_gp::Error>>,
}

#[derive(Debug)]
enum Inputs<'a> {
    Owned(Mat<f64>),
    Borrowed(MatRef<'a, f64>),
}

impl Inputs<'_> {
    fn view(&self) -> MatRef<'_, f64> {
        match self {
            Self::Owned(inputs) => inputs.as_ref(),
            Self::Borrowed(inputs) => *inputs,
        }
    }
}

impl<'a> Pool<'a> {
    /// Takes one row for each candidate. Ties between rows go to the earlier one.
    pub fn new(inputs: Mat<f64>, settings: Settings, seed: Seed) -> Result<Self, Error> {
        Self::checked(Inputs::Owned(inputs), settings, seed)
    }

    /// The same for a matrix, in any layout, that stays with the caller.
    pub fn borrowing(
        inputs: MatRef<'a, f64>,
        settings: Settings,
        seed: Seed,
    ) -> Result<Self, Error> {
        Self::checked(Inputs::Borrowed(inputs), settings, seed)
    }

    fn checked(inputs: Inputs<'a>, settings: Settings, seed: Seed) -> Result<Self, Error> {
        let (by_column, partitions, space) = Default::default();
        let fingerprints = fingerprints(inputs.view())?;
        Ok(Self { inputs, by_column, fingerprints, settings, seed, partitions, space })
    }

    /// The inputs.
    pub fn inputs(&self) -> MatRef<'_, f64> {
        self.inputs.view()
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

    /// The inputs in the layout that distances are fastest in.
    pub(crate) fn by_column(&self) -> MatRef<'_, f64> {
        match self.inputs() {
            x if x.row_stride() == 1 => x,
            x => self.by_column.get_or_init(|| column_major(x)).as_ref(),
        }
    }

    pub(crate) fn check_row(&self, row: usize) -> Result<(), Error> {
        if row < self.rows() { Ok(()) } else { Err(Error::NoSuchRow { row, rows: self.rows() }) }
    }

    pub(crate) fn space(&self) -> Result<&Space, Error> {
        self.space
            .get_or_init(|| Space::new(self.inputs()))
            .as_ref()
            .map_err(|error| error.clone().into())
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
                let (inputs, starts) =
                    (select_rows(self.inputs(), &kept), self.settings.outlier_kmeans_starts);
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

/// Going by strips reads each row from memory once, and not once for each column.
fn column_major(x: MatRef<'_, f64>) -> Mat<f64> {
    const STRIP_ROWS: usize = 128;
    let mut copy = Mat::with_capacity(x.nrows(), x.ncols());
    for rows in (STRIP_ROWS..x.nrows()).step_by(STRIP_ROWS).chain([x.nrows()]) {
        copy.resize_with(rows, x.ncols(), |i, j| x[(i, j)]);
    }
    copy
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
