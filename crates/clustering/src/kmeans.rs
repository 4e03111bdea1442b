//! k-means: starts, the stopping rule and the result.

use crate::lloyd::Lloyd;
use crate::plus_plus::plus_plus;
use crate::{Error, Seed};
use faer::{Mat, MatRef};
use fewlabel_linalg::kernel::{Centres, Points};
use fewlabel_linalg::{Interrupt, Real};
use rayon::prelude::*;

/// The settings of k-means. Stopping follows scikit-learn's rules and defaults.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct KMeans {
    clusters: usize,
    starts: usize,
    max_iterations: usize,
    tolerance: f64,
}

/// What k-means found. With fewer distinct rows than clusters, the spare clusters are empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    centres: Mat<f64>,
    labels: Vec<u32>,
    inertia: f64,
    iterations: usize,
}

impl KMeans {
    /// Looks for `clusters` clusters, from one start, in at most 300 iterations.
    pub fn new(clusters: usize) -> Self {
        Self { clusters, starts: 1, max_iterations: 300, tolerance: 1e-4 }
    }

    /// Keeps the best of this many starts.
    pub fn starts(self, starts: usize) -> Self {
        Self { starts, ..self }
    }

    /// Stops a start after this many iterations.
    pub fn max_iterations(self, max_iterations: usize) -> Self {
        Self { max_iterations, ..self }
    }

    /// Stops when the centres' squared moves sum to at most this share of the mean column
    /// variance. The default is 0.0001; at 0, only an iteration that moves no row stops it.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Clusters the rows of `x` from k-means++ starts, which run in parallel.
    pub fn fit<T: Real>(self, x: MatRef<'_, T>, seed: Seed) -> Result<Clustering, Error> {
        let (points, least_shift) = self.prepare(x)?;
        let runs = (0..self.starts).into_par_iter().map(|start| {
            let centres =
                plus_plus(&points, self.clusters, &mut seed.numbered(start as u64).rng())?;
            self.converge(&points, centres, least_shift)
        });
        // The reduction keeps the starts' order, so of equal results the first wins.
        let best = runs.try_reduce_with(|a, b| Ok(if b.inertia < a.inertia { b } else { a }));
        Ok(best.ok_or(Error::Zero("starts"))??.in_data_units(&points))
    }

    /// Clusters the rows of `x` from the given centres, one in each row.
    pub fn fit_from<T: Real>(
        self,
        x: MatRef<'_, T>,
        centres: MatRef<'_, f64>,
    ) -> Result<Clustering, Error> {
        fewlabel_linalg::Error::check_count("centres", self.clusters, centres.nrows())?;
        let (points, least_shift) = self.prepare(x)?;
        let centres = Centres::new(points.frame().enter(centres)?, x.ncols());
        Ok(self.converge(&points, centres, least_shift)?.in_data_units(&points))
    }

    /// Checks the settings, packs the rows, and scales the tolerance to them.
    fn prepare<T: Real>(self, x: MatRef<'_, T>) -> Result<(Points, f64), Error> {
        if self.clusters == 0 {
            return Err(Error::Zero("clusters"));
        }
        if self.max_iterations == 0 {
            return Err(Error::Zero("iterations"));
        }
        if !(self.tolerance.is_finite() && self.tolerance >= 0.0) {
            return Err(Error::Tolerance(self.tolerance));
        }
        let points = Points::new(x)?.expecting(self.clusters);
        if points.count() < self.clusters {
            return Err(Error::TooFewRows { clusters: self.clusters, rows: points.count() });
        }
        if self.tolerance == 0.0 {
            return Ok((points, 0.0));
        }
        let squares: f64 = (0..points.count()).map(|row| points.squared_norm(row)).sum();
        Ok((points, self.tolerance * squares / (x.nrows() * x.ncols()) as f64))
    }

    /// The inertia of the result is still in the points' frame, where it cannot overflow.
    fn converge(
        self,
        points: &Points,
        centres: Centres,
        least_shift: f64,
    ) -> Result<Clustering, Error> {
        let mut lloyd = Lloyd::new(points, None, centres);
        let mut iterations = 0;
        loop {
            Interrupt::check()?;
            iterations += 1;
            if !(lloyd.assign() | lloyd.fill_empty_cells()) {
                break;
            }
            if lloyd.update() <= least_shift || iterations == self.max_iterations {
                lloyd.assign();
                break;
            }
        }
        let (centres, inertia) = (lloyd.centres_in_data_units(), lloyd.distortions().iter().sum());
        Ok(Clustering { centres, inertia, iterations, labels: lloyd.into_labels() })
    }
}

impl Clustering {
    /// The centres, one in each row.
    pub fn centres(&self) -> MatRef<'_, f64> {
        self.centres.as_ref()
    }

    /// The index of each row's nearest centre.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// The sum of the rows' squared distances to their centres.
    pub fn inertia(&self) -> f64 {
        self.inertia
    }

    /// How many iterations the best start took.
    pub fn iterations(&self) -> usize {
        self.iterations
    }

    fn in_data_units(self, points: &Points) -> Self {
        Self { inertia: points.frame().leave_squared(self.inertia), ..self }
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig::with_cases(24))]
    #[test]
    fn pruned_kmeans_is_plain_lloyd(
        factors in proptest::collection::vec([-1.0..1.0f64, -1.0..1.0, -1.0..1.0], 400..600),
        (columns, clusters) in (64..150usize, 48..100usize),
    ) {
        let x = Mat::from_fn(factors.len(), columns, |i, j| (factors[i][j % 3] * (1 + j / 20) as f64).sin().round());
        let (kmeans, start) = (KMeans::new(clusters).tolerance(0.0), x.subrows(0, clusters));
        let plain = Points::new(x.as_ref())?;
        let centres = Centres::new(plain.frame().enter(start)?, columns);
        let expected = kmeans.converge(&plain, centres, 0.0)?.in_data_units(&plain);
        assert_eq!(kmeans.fit_from(x.as_ref(), start)?, expected);
    }
}
