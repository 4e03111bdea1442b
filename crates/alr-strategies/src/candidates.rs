//! Narrows the open rows to those that are scored.

use crate::{Candidates, Error, Pool};
use faer::Row;
use fewlabel_linalg::{select_rows, squared_distances};
use std::cmp::Reverse;

/// The farthest pair is looked for among this many rows, the farthest from the mean.
const OUTERMOST: usize = 2000;

impl Candidates {
    /// All of `open`, if the rule leaves none.
    pub(crate) fn among(
        self,
        pool: &Pool<'_>,
        open: Vec<usize>,
        chosen: &[usize],
    ) -> Result<Vec<usize>, Error> {
        let rows = match self {
            Self::All => return Ok(open),
            Self::Inliers => {
                let partition = pool.inlier_clusters()?;
                open.iter().copied().filter(|&row| partition[row].is_some()).collect()
            }
            Self::LargestCell => largest_cell(pool, &open, chosen),
            Self::FreeCluster => {
                largest_free_cluster(&pool.clusters(chosen.len() + 1)?, &open, chosen)
            }
        };
        Ok(if rows.is_empty() { open } else { rows })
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

/// With every row given to its nearest chosen row: the open rows of the cell that has the largest
/// sum of squared distances.
fn largest_cell(pool: &Pool<'_>, open: &[usize], chosen: &[usize]) -> Vec<usize> {
    let mut cells = vec![(0, f64::INFINITY); pool.rows()];
    pool.points().visit_distances(chosen, &mut cells, |cell, anchor, distance| {
        *cell = if distance < cell.1 { (anchor, distance) } else { *cell };
    });
    let mut sizes = vec![0.0; chosen.len().max(1)];
    cells.iter().for_each(|&(cell, distance)| sizes[cell] += distance);
    let largest =
        open.iter().map(|&row| cells[row].0).min_by(|&a, &b| sizes[b].total_cmp(&sizes[a]));
    open.iter().copied().filter(|&row| Some(cells[row].0) == largest).collect()
}

/// The earlier of the two open rows that are farthest apart.
pub(crate) fn end_of_farthest_pair(pool: &Pool<'_>, open: &[usize]) -> Vec<usize> {
    let x = pool.inputs();
    let mut distances = vec![0.0; x.nrows()];
    squared_distances(
        x,
        Row::from_fn(x.ncols(), |j| x.col(j).sum() / x.nrows() as f64).as_ref(),
        &mut distances,
    );
    let mut rows = open.to_vec();
    rows.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
    rows.truncate(OUTERMOST);
    rows.sort_unstable();
    let (outermost, mut best) = (select_rows(x, &rows), (0, 0.0));
    for (position, row) in outermost.row_iter().enumerate() {
        let later = &mut distances[position..rows.len()];
        squared_distances(outermost.subrows(position, later.len()), row, later);
        let farthest = later.iter().copied().fold(0.0, f64::max);
        best = if farthest > best.1 { (position, farthest) } else { best };
    }
    vec![rows[best.0]]
}
