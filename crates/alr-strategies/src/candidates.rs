//! Narrows the open rows to those that are scored.

use crate::{Candidates, Error, Pool};
use std::cmp::Reverse;

impl Candidates {
    pub(crate) fn among(
        self,
        pool: &Pool,
        open: &[usize],
        chosen: &[usize],
    ) -> Result<Vec<usize>, Error> {
        Ok(match self {
            Self::All => open.to_vec(),
            Self::Inliers => {
                let partition = pool.inlier_clusters()?;
                open.iter().copied().filter(|&row| partition[row].is_some()).collect()
            }
            Self::FreeCluster => {
                largest_free_cluster(&pool.clusters(chosen.len() + 1)?, open, chosen)
            }
        })
    }
}

/// The open rows of the largest cluster that holds no chosen row. Of equal clusters, the one
/// with the first open row wins, since the clusters' own numbers are arbitrary.
pub(crate) fn largest_free_cluster(
    partition: &[Option<u32>],
    open: &[usize],
    chosen: &[usize],
) -> Vec<usize> {
    let count = partition.iter().flatten().max().map_or(0, |&last| last as usize + 1);
    let mut free_sizes = vec![0usize; count];
    partition.iter().flatten().for_each(|&cluster| free_sizes[cluster as usize] += 1);
    chosen
        .iter()
        .filter_map(|&row| partition[row])
        .for_each(|cluster| free_sizes[cluster as usize] = 0);
    let free = open
        .iter()
        .filter_map(|&row| partition[row])
        .filter(|&cluster| free_sizes[cluster as usize] > 0);
    match free.min_by_key(|&cluster| Reverse(free_sizes[cluster as usize])) {
        Some(largest) => {
            open.iter().copied().filter(|&row| partition[row] == Some(largest)).collect()
        }
        None => Vec::new(),
    }
}
