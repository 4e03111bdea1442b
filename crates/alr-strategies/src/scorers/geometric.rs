//! Scorers that look at the inputs alone.

use super::query::{Query, Score};
use crate::Error;
use faer::Row;
use fewlabel_engine::NearestAnchor;
use fewlabel_linalg::{select_rows, squared_distances};

/// 1 / (1 + the distance to the candidates' mean).
pub(super) struct Central;

impl Score for Central {
    fn score(&mut self, query: &Query<'_>, candidates: &[usize]) -> Result<Vec<f64>, Error> {
        let x = select_rows(query.pool.inputs(), candidates);
        let mean = Row::from_fn(x.ncols(), |j| x.col(j).iter().sum::<f64>() / x.nrows() as f64);
        let mut distances = vec![0.0; x.nrows()];
        squared_distances(x.as_ref(), mean.as_ref(), &mut distances);
        Ok(distances.iter().map(|distance| 1.0 / (1.0 + distance.sqrt())).collect())
    }
}

/// The distance to the nearest chosen row. The first row of all is the most central.
#[derive(Default)]
pub(super) struct Farthest(NearestAnchor);

impl Score for Farthest {
    fn score(&mut self, query: &Query<'_>, candidates: &[usize]) -> Result<Vec<f64>, Error> {
        if query.chosen.is_empty() {
            return Central.score(query, candidates);
        }
        let distances = self.0.to(query.pool.points(), &query.chosen);
        Ok(candidates.iter().map(|&row| distances[row].sqrt()).collect())
    }
}
