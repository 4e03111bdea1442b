//! Levels, and pairs of levels, that were never measured.

use super::doubt::{Cause, Doubt};
use faer::MatRef;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// With more categories, nearly every row has some pair that is new.
const MOST_PAIRED: usize = 8;
/// A pair that chance would have brought this often was avoided, perhaps for a reason.
const CONSPICUOUS: f64 = 3.0;

/// A level is named by its column.
pub(super) struct Levels {
    categories: Vec<Range<usize>>,
    counts: HashMap<usize, f64>,
    pairs: HashSet<[usize; 2]>,
    rows: f64,
}

impl Levels {
    pub(super) fn new(categories: Vec<Range<usize>>, measured: MatRef<'_, f64>) -> Self {
        let mut known = Self {
            categories,
            counts: HashMap::new(),
            pairs: HashSet::new(),
            rows: measured.nrows() as f64,
        };
        for row in 0..measured.nrows() {
            let levels = Vec::from_iter(
                known.categories.iter().filter_map(|columns| level(measured, row, columns)),
            );
            levels.iter().for_each(|&level| *known.counts.entry(level).or_default() += 1.0);
            known.pairs.extend(pairs(&levels));
        }
        known
    }

    pub(super) fn judge(&self, x: MatRef<'_, f64>, doubts: &mut [Doubt]) {
        let mut levels = Vec::new();
        for (row, doubt) in doubts.iter_mut().enumerate() {
            levels.clear();
            for columns in &self.categories {
                match level(x, row, columns) {
                    None => doubt.raise(1.0, || Cause::UnknownLevel { column: columns.start }),
                    Some(column) if !self.counts.contains_key(&column) => {
                        doubt.raise(1.0, || Cause::UnmeasuredLevel { column })
                    }
                    Some(column) => levels.push(column),
                }
            }
            for columns in pairs(&levels).filter(|pair| !self.pairs.contains(pair)) {
                let expected = self.counts[&columns[0]] * self.counts[&columns[1]] / self.rows;
                doubt.raise(expected / CONSPICUOUS, || Cause::Combination { columns });
            }
        }
    }
}

fn level(x: MatRef<'_, f64>, row: usize, columns: &Range<usize>) -> Option<usize> {
    columns.clone().find(|&column| x[(row, column)] > 0.5)
}

fn pairs(levels: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    let paired = if levels.len() <= MOST_PAIRED { levels } else { &[] };
    paired
        .iter()
        .enumerate()
        .flat_map(move |(i, &first)| paired[i + 1..].iter().map(move |&second| [first, second]))
}
