//! The order in which rows are worked on.
//!
//! **Invariant:** it depends on the rows' content and the seed, never on the file's format, its
//! sorting or its columns' names. Ties, samples and bootstraps all follow it, so results do not either. Guarded by
//! `suggestions_depend_on_content_and_seed_alone`.

use crate::table::{Column, Input, Inputs, Sheet, Value};
use fewlabel_alr_strategies::Seed;
use fewlabel_linalg::kernel::vectorised;
use rayon::prelude::*;
use std::cmp::Ordering;
use std::collections::HashSet;

/// Rows whose keys stay in cache while they take in one column after another.
const HASHED_ROWS: usize = 1024;

/// The rows of a sheet, shuffled by a hash of their inputs.
#[derive(Clone, Debug)]
pub(crate) struct Order(Vec<(u64, usize)>);

impl Order {
    /// Also puts `inputs` in an order that depends on their content.
    pub(crate) fn by_content(
        sheet: &Sheet,
        inputs: &mut Inputs,
        id: Option<&str>,
        seed: Seed,
    ) -> Self {
        inputs.sort_by_key(|input| content_key(input.values()));
        let inputs = &*inputs;
        let columns: Vec<_> = inputs
            .all()
            .par_iter()
            .map(Input::values)
            .map(|values| (values, Range::of(values)))
            .collect();
        let mut keys = vec![seed.named("order"); inputs.rows()];
        keys.par_chunks_mut(HASHED_ROWS).enumerate().for_each(|(chunk, keys)| {
            vectorised(
                #[inline(always)]
                || {
                    for &(values, range) in &columns {
                        for (key, &value) in keys.iter_mut().zip(&values[chunk * HASHED_ROWS..]) {
                            *key = key.numbered(range.share(value).to_bits().into());
                        }
                    }
                },
            );
        });
        let used = HashSet::<&str>::from_iter(inputs.all().iter().map(Input::column_name));
        let mut others =
            Vec::from_iter(sheet.columns().iter().filter(|column| !used.contains(column.name())));
        let id = id.and_then(|id| sheet.position(id)).map(|id| sheet.columns()[id].name());
        others
            .sort_by_cached_key(|column| (Some(column.name()) != id, column.name().to_lowercase()));

        let mut rows: Vec<(u64, usize)> = keys.into_iter().map(Seed::to_bits).zip(0..).collect();
        rows.par_sort_unstable_by_key(|&(hash, _)| hash);
        for equals in rows.chunk_by_mut(|a, b| a.0 == b.0).filter(|equals| equals.len() > 1) {
            equals.par_sort_unstable_by(|a, b| break_tie(inputs, &others, a.1, b.1));
        }
        Self(rows)
    }

    /// Positions in the sheet.
    pub(crate) fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.iter().map(|&(_, row)| row)
    }

    /// The rows whose inputs no other row has.
    pub(crate) fn unrepeated(&self) -> impl Iterator<Item = usize> {
        self.0.chunk_by(|a, b| a.0 == b.0).filter(|equals| equals.len() == 1).map(|only| only[0].1)
    }

    /// The same, each with whether its inputs repeat those of the row before.
    pub(crate) fn with_repeats(&self) -> impl Iterator<Item = (usize, bool)> + Clone {
        self.0
            .iter()
            .enumerate()
            .map(|(position, &(hash, row))| (row, position > 0 && self.0[position - 1].0 == hash))
    }
}

/// A hash of a column's values, whatever their order and unit.
fn content_key(values: &[f64]) -> u32 {
    let range = Range::of(values);
    let mixed = |value| {
        let bits = range.share(value).to_bits().wrapping_mul(0x9e37_79b9);
        bits ^ bits >> 15
    };
    vectorised(
        #[inline(always)]
        || values.iter().fold(0, |sum, &value| mixed(value).wrapping_add(sum)),
    )
}

/// The span of a column, in halves so that it cannot overflow.
#[derive(Clone, Copy)]
struct Range {
    low: f64,
    scale: f64,
}

impl Range {
    fn of(values: &[f64]) -> Self {
        // Eight running ends, since one would make each comparison wait for the last.
        let (mut lows, mut highs) = ([f64::MAX; 8], [f64::MIN; 8]);
        let mut take = |chunk: &[f64]| {
            for ((&value, low), high) in chunk.iter().zip(&mut lows).zip(&mut highs) {
                *low = if value < *low { value } else { *low };
                *high = if value > *high { value } else { *high };
            }
        };
        let (chunks, rest) = values.as_chunks::<8>();
        chunks.iter().for_each(|chunk| take(chunk));
        take(rest);
        let low = lows.into_iter().fold(f64::MAX, f64::min);
        let high = highs.into_iter().fold(f64::MIN, f64::max);
        Self { low: low / 2.0, scale: (high / 2.0 - low / 2.0).max(f64::MIN_POSITIVE).recip() }
    }

    /// This is the same for 40% as for 0.4, and in single precision it does not show how a
    /// program rounded the last digit.
    #[inline(always)]
    fn share(self, value: f64) -> f32 {
        ((value / 2.0 - self.low) * self.scale + 1.0) as f32
    }
}

fn break_tie(inputs: &Inputs, others: &[&Column], a: usize, b: usize) -> Ordering {
    let by_inputs = inputs
        .all()
        .iter()
        .map(|input| input.values()[a].partial_cmp(&input.values()[b]).unwrap_or(Ordering::Equal));
    // Rows that stand for a space of ranges have no other cells.
    let by_others = others
        .iter()
        .filter(|column| a.max(b) < column.values().len())
        .map(|column| compare(column.get(a), column.get(b)));
    by_inputs.chain(by_others).find(|order| order.is_ne()).unwrap_or(a.cmp(&b))
}

/// Numbers come first, by value, whether they are stored as numbers or as text.
fn compare(a: Value<'_>, b: Value<'_>) -> Ordering {
    let (a, b) = (a.trimmed(), b.trimmed());
    let number = |text: &str| text.replace(',', ".").parse().unwrap_or(f64::NAN);
    number(&a).total_cmp(&number(&b)).then_with(|| a.cmp(&b))
}
