//! The distance to the nearest row that is measured or pending, for when no model can tell.

use super::objective::{Objective, Ratings};
use crate::{Error, NearestAnchor, Outcome, Results, Rows};

#[derive(Debug)]
pub(crate) struct Spread<'a> {
    rows: &'a Rows<'a>,
    nearest: NearestAnchor,
}

impl<'a> Spread<'a> {
    pub(crate) fn new(rows: &'a Rows<'a>) -> Self {
        Self { rows, nearest: NearestAnchor::default() }
    }
}

impl Objective for Spread<'_> {
    type Error = Error;

    fn rate(&mut self, results: &[Results], open: Vec<usize>) -> Result<Ratings, Error> {
        let chosen = Results::rows_where(results, |outcome| *outcome != Outcome::Skipped);
        let distances = self.nearest.to(self.rows, &chosen);
        let scores = open.iter().map(|&row| distances[row].sqrt()).collect();
        Ok(Ratings::new(open, scores))
    }
}
