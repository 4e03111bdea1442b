//! Coordinates along the graph that joins each row to its nearest neighbours.
//!
//! With S the graph's normalised weights, their dot product is the kernel (1.005·I − S)⁻², cut to its
//! leading eigenvectors and scaled to a unit diagonal. See Smola and Kondor, "Kernels and
//! Regularization on Graphs" (2003). The graph has a fixed number of rows, and any other row takes
//! the coordinates of its neighbours among them, so the work is linear in the pool.

use crate::Error;
use crate::kernel::squared_row_norms;
use faer::{Mat, MatRef, RowRef, Scale};
use fewlabel_linalg::{Eigenpairs, Sparse, product};
use fewlabel_seed::Seed;
use rayon::prelude::*;
use std::collections::HashMap;

const NEIGHBOURS: usize = 7;
const FEWEST_NODES: usize = 50;
const SHIFT: f64 = 1.005;
const MOST_EIGENVECTORS: usize = 160;
/// The filter damps the eigenvalues of S from −1 to here.
const DAMPED_UP_TO: f64 = 0.5;
const FILTER_DEGREE: usize = 10;
const BLOCK_ROWS: usize = 128;

#[derive(Debug)]
pub(super) struct Graph {
    nodes: Mat<f64>,
    positions: HashMap<Seed, u32>,
    /// A column for each node.
    coordinates: Mat<f64>,
}

impl Graph {
    /// `None` if `x` has too few different rows to show a shape.
    pub(super) fn new(x: MatRef<'_, f64>) -> Result<Option<Self>, Error> {
        let mut positions = HashMap::new();
        let mut distinct = Vec::new();
        for row in 0..x.nrows() {
            positions.entry(fingerprint(x.row(row))).or_insert_with(|| {
                distinct.push(row);
                distinct.len() as u32 - 1
            });
        }
        if distinct.len() < FEWEST_NODES {
            return Ok(None);
        }
        let nodes = fewlabel_linalg::select_rows(x, &distinct);
        let weights = normalised(neighbours(&nodes, nodes.as_ref()));
        let Eigenpairs { values, vectors, .. } = Eigenpairs::leading(
            distinct.len(),
            MOST_EIGENVECTORS.min(distinct.len() / 4),
            2,
            |basis| chebyshev(&weights, basis),
            |basis| weights.combine(basis),
        )?;
        let coordinates = Mat::from_fn(vectors.nrows(), vectors.ncols(), |i, j| {
            vectors[(i, j)] / (SHIFT - values[i])
        });
        Ok(Some(Self { nodes, positions, coordinates: unit_columns(coordinates) }))
    }

    pub(super) fn rank(&self) -> usize {
        self.coordinates.nrows()
    }

    /// A row of coordinates for each row of `x`.
    pub(super) fn coordinates(&self, x: MatRef<'_, f64>) -> Mat<f64> {
        let nodes = Vec::from_iter(x.row_iter().map(|row| self.positions.get(&fingerprint(row))));
        let others = Vec::from_iter((0..x.nrows()).filter(|&row| nodes[row].is_none()));
        let mut found =
            neighbours(&self.nodes, fewlabel_linalg::select_rows(x, &others).as_ref()).into_iter();
        let links = nodes.iter().map(|node| {
            node.map_or_else(|| found.next().unwrap_or_default(), |&node| vec![(node, 1.0)])
        });
        let links = Sparse::new(links.collect(), self.nodes.nrows());
        unit_columns(links.combine(&self.coordinates)).transpose().to_owned()
    }
}

fn fingerprint(row: RowRef<'_, f64>) -> Seed {
    row.iter().fold(Seed::new(0), |key, value| key.numbered((value + 0.0).to_bits()))
}

fn unit_columns(mut x: Mat<f64>) -> Mat<f64> {
    for mut column in x.col_iter_mut() {
        column *= Scale(column.norm_l2().max(1e-150).recip());
    }
    x
}

/// For each row of `x` its nearest `nodes`, with weights that fall on the scale of the farthest of them.
fn neighbours(nodes: &Mat<f64>, x: MatRef<'_, f64>) -> Vec<Vec<(u32, f32)>> {
    let norms = squared_row_norms(nodes);
    let of_block = |first: usize| {
        let block = x.subrows(first, BLOCK_ROWS.min(x.nrows() - first));
        let dots = product(nodes.as_ref(), block.transpose());
        let of_row = |row: usize| {
            let own_norm = block.row(row).squared_norm_l2();
            // One more than is wanted, since a node is its own nearest.
            let mut nearest = vec![(f64::INFINITY, 0); NEIGHBOURS + 1];
            for (node, (dot, norm)) in (0..).zip(dots.col_as_slice(row).iter().zip(&norms)) {
                let distance = (own_norm + norm - 2.0 * dot).max(0.0);
                if distance < nearest[NEIGHBOURS].0 {
                    nearest.pop();
                    nearest.insert(
                        nearest.partition_point(|found| found.0 <= distance),
                        (distance, node),
                    );
                }
            }
            let scale = nearest[NEIGHBOURS].0.max(1e-300);
            Vec::from_iter(
                nearest
                    .iter()
                    .map(|&(distance, node)| (node, (-2.0 * distance / scale).exp() as f32)),
            )
        };
        Vec::from_iter((0..block.nrows()).map(of_row))
    };
    (0..x.nrows()).into_par_iter().step_by(BLOCK_ROWS).flat_map_iter(of_block).collect()
}

/// D^−½·(W + Wᵀ)·D^−½, without the links from a node to itself.
fn normalised(links: Vec<Vec<(u32, f32)>>) -> Sparse {
    let mut rows = vec![Vec::new(); links.len()];
    for (node, links) in (0..).zip(&links) {
        for &(other, weight) in links.iter().filter(|link| link.0 != node) {
            rows[node as usize].push((other, weight));
            rows[other as usize].push((node, weight));
        }
    }
    let roots =
        Vec::from_iter(rows.iter().map(|row| row.iter().map(|link| link.1).sum::<f32>().sqrt()));
    for (row, root) in rows.iter_mut().zip(&roots) {
        row.iter_mut().for_each(|(other, weight)| *weight /= root * roots[*other as usize]);
    }
    Sparse::new(rows, links.len())
}

/// A Chebyshev polynomial of the weights, which is small on the unwanted eigenvalues and steep above them.
fn chebyshev(weights: &Sparse, basis: &Mat<f64>) -> Mat<f64> {
    let centre = (DAMPED_UP_TO - 1.0) / 2.0;
    let radius = (DAMPED_UP_TO + 1.0) / 2.0;
    let step = |current: &Mat<f64>, before: &Mat<f64>| {
        let mut next = weights.combine(current);
        for j in 0..next.ncols() {
            let earlier = current.col_as_slice(j).iter().zip(before.col_as_slice(j));
            for (next, (current, before)) in next.col_as_slice_mut(j).iter_mut().zip(earlier) {
                *next = (*next - centre * current) * (2.0 / radius) - before;
            }
        }
        next
    };
    let start = (basis.clone(), Mat::zeros(basis.nrows(), basis.ncols()));
    (0..FILTER_DEGREE).fold(start, |(current, before), _| (step(&current, &before), current)).0
}

#[test]
fn two_rings_are_far_apart_along_the_graph_and_a_new_row_joins_its_own() {
    let ring = |i: usize, j: usize, turn: f64| {
        (1 + i % 2) as f64 * (i as f64 / 32.0 + turn + std::f64::consts::FRAC_PI_2 * j as f64).sin()
    };
    let x = Mat::from_fn(200, 2, |i, j| ring(i, j, 0.0));
    let graph = Graph::new(x.as_ref()).unwrap().unwrap();
    let nodes = graph.coordinates(x.as_ref());
    let new = graph.coordinates(Mat::from_fn(200, 2, |i, j| ring(i, j, 0.01)).as_ref());
    for row in 0..190 {
        let kernel = |other: usize| new.row(row) * nodes.row(other).transpose();
        assert!(kernel(row + 2) > 0.9 && kernel(row + 1).abs() < 0.05, "{row}");
    }
}
