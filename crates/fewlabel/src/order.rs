//! The order in which rows are worked on.
//!
//! **Invariant:** it depends on the rows' content and the seed, never on the file's format or
//! sorting. Ties, samples and bootstraps all follow it, so results do not either. Guarded by
//! `suggestions_depend_on_content_and_seed_alone`.

use crate::table::{Column, Input, Inputs, Sheet, Value};
use fewlabel_alr_strategies::Seed;
use fewlabel_linalg::kernel::vectorised;
use rayon::prelude::*;
use std::cmp::Ordering;

/// Rows whose keys stay in cache while they take in one column after another.
const HASHED_ROWS: usize = 4096;

/// The rows of a sheet, shuffled by a hash of their inputs.
#[derive(Clone, Debug)]
pub(crate) struct Order(Vec<(u64, usize)>);

impl Order {
    /// `inputs` must be sorted by name.
    pub(crate) fn new(sheet: &Sheet, inputs: &Inputs, id: Option<&str>, seed: Seed) -> Self {
        let columns: Vec<_> = inputs
            .all()
            .par_iter()
            .map(Input::values)
            .map(|values| (values, Range::of(values)))
            .collect();
        let mut keys = vec![seed.named("order"); sheet.rows()];
        keys.par_chunks_mut(HASHED_ROWS).enumerate().for_each(|(chunk, keys)| {
            vectorised(
                #[inline(always)]
                || {
                    for &(values, range) in &columns {
                        for (key, &value) in keys.iter_mut().zip(&values[chunk * HASHED_ROWS..]) {
                            *key = key.numbered(range.place(value).to_bits().into());
                        }
                    }
                },
            );
        });
        let mut others = Vec::from_iter(
            sheet
                .columns()
                .iter()
                .filter(|column| inputs.all().iter().all(|input| input.name() != column.name())),
        );
        let id = id.and_then(|id| sheet.position(id)).map(|id| sheet.columns()[id].name());
        others
            .sort_by_cached_key(|column| (Some(column.name()) != id, column.name().to_lowercase()));

        let mut rows: Vec<(u64, usize)> = keys.into_iter().map(Seed::to_bits).zip(0..).collect();
        rows.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| break_tie(inputs, &others, a.1, b.1))
        });
        Self(rows)
    }

    /// Positions in the sheet.
    pub(crate) fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.iter().map(|&(_, row)| row)
    }

    /// The same, each with whether its inputs repeat those of the row before.
    pub(crate) fn with_repeats(&self) -> impl Iterator<Item = (usize, bool)> + Clone {
        self.0
            .iter()
            .enumerate()
            .map(|(place, &(hash, row))| (row, place > 0 && self.0[place - 1].0 == hash))
    }
}

/// The span of a column, in halves so that it cannot overflow.
#[derive(Clone, Copy)]
struct Range {
    low: f64,
    scale: f64,
}

impl Range {
    fn of(values: &[f64]) -> Self {
        let (mut low, mut high) = (f64::MAX, f64::MIN);
        for &value in values {
            low = if value < low { value } else { low };
            high = if value > high { value } else { high };
        }
        Self { low: low / 2.0, scale: (high / 2.0 - low / 2.0).max(f64::MIN_POSITIVE).recip() }
    }

    /// This is the same for 40% as for 0.4, and in single precision it does not show how a
    /// program rounded the last digit.
    #[inline(always)]
    fn place(self, value: f64) -> f32 {
        ((value / 2.0 - self.low) * self.scale + 1.0) as f32
    }
}

fn break_tie(inputs: &Inputs, others: &[&Column], a: usize, b: usize) -> Ordering {
    let by_inputs = inputs
        .all()
        .iter()
        .map(|input| input.values()[a].partial_cmp(&input.values()[b]).unwrap_or(Ordering::Equal));
    let by_others = others.iter().map(|column| compare(column.get(a), column.get(b)));
    by_inputs.chain(by_others).find(|order| order.is_ne()).unwrap_or(a.cmp(&b))
}

/// Numbers come first, by value, whether they are stored as numbers or as text.
fn compare(a: Value<'_>, b: Value<'_>) -> Ordering {
    let (a, b) = (a.trimmed(), b.trimmed());
    let number = |text: &str| text.replace(',', ".").parse().unwrap_or(f64::NAN);
    number(&a).total_cmp(&number(&b)).then_with(|| a.cmp(&b))
}
