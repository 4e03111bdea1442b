//! Values so far from the rest of their column that they would flatten it, such as 99999 for "unknown".

use faer::{ColRef, Mat, MatRef};
use rayon::prelude::*;

/// A gap this many times as wide as the rest of the column sets values apart.
const GAP: f64 = 12.0;
/// The same, for a value such as −999, which is seldom a measurement.
const GAP_BEFORE_NINES: f64 = 3.0;
/// At most one in this many values can be far.
const RARITY: usize = 8;
/// A column of fewer different values is a set of levels, which may be spaced in any way.
const FEWEST_VALUES: usize = 4;
const SCOUTED_ROWS: usize = 200;

/// The range that a column's ordinary values keep to, with a margin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fence {
    column: usize,
    low: f64,
    high: f64,
}

impl Fence {
    /// A fence for each column of `x` that has far values.
    pub fn find_all(x: MatRef<'_, f64>) -> Vec<Self> {
        (0..x.ncols())
            .into_par_iter()
            .filter(|&column| may_have_far_values(x.col(column)))
            .filter_map(|column| Self::find(column, x.col(column)))
            .collect()
    }

    fn find(column: usize, values: ColRef<'_, f64>) -> Option<Self> {
        let mut sorted = Vec::from_iter(values.iter().copied());
        sorted.sort_unstable_by(f64::total_cmp);
        let most = sorted.len() / RARITY;
        let core_width = |first: usize, last: usize| sorted[last] - sorted[first];
        let is_apart = |far: f64, edge: f64, width: f64| {
            width > 0.0
                && (far - edge).abs() > width * if is_nines(far) { GAP_BEFORE_NINES } else { GAP }
        };
        let end = sorted.len() - 1;
        // Each side is measured against a core that lacks the other side's candidates.
        let last = (end - most..end)
            .find(|&i| is_apart(sorted[i + 1], sorted[i], core_width(most, i)))
            .unwrap_or(end);
        let first = (1..=most)
            .rev()
            .find(|&i| is_apart(sorted[i - 1], sorted[i], core_width(i, last)))
            .unwrap_or(0);
        let width = core_width(first, last);
        let last =
            if last < end && is_apart(sorted[last + 1], sorted[last], width) { last } else { end };
        let different = sorted[first..=last].chunk_by(|a, b| a == b).count();
        let fence =
            Self { column, low: sorted[first] - width / 4.0, high: sorted[last] + width / 4.0 };
        ((first, last) != (0, end) && different >= FEWEST_VALUES).then_some(fence)
    }

    /// The column.
    pub fn column(self) -> usize {
        self.column
    }

    /// Whether `value` is an ordinary one.
    pub fn holds(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Whether every row of `x` is within all `fences`.
    pub fn all_hold(fences: &[Self], x: MatRef<'_, f64>) -> bool {
        fences.iter().all(|fence| x.col(fence.column).iter().all(|&value| fence.holds(value)))
    }

    /// A copy of `x` with the far values drawn in to the `fences`.
    pub fn draw_in(fences: &[Self], x: MatRef<'_, f64>) -> Mat<f64> {
        let mut x = x.to_owned();
        for fence in fences {
            x.col_mut(fence.column)
                .iter_mut()
                .for_each(|value| *value = value.clamp(fence.low, fence.high));
        }
        x
    }
}

/// A quick look that spares nearly every column the sorting.
fn may_have_far_values(values: ColRef<'_, f64>) -> bool {
    let mut scouts = Vec::from_iter(
        values.iter().copied().step_by(values.nrows().div_ceil(SCOUTED_ROWS).max(1)),
    );
    scouts.sort_unstable_by(f64::total_cmp);
    let Some(&low) = scouts.get(scouts.len() / 5) else { return false };
    let high = scouts[scouts.len() - 1 - scouts.len() / 5];
    let margin = GAP_BEFORE_NINES * (high - low);
    values.iter().any(|value| !(low - margin..=high + margin).contains(value))
}

fn is_nines(value: f64) -> bool {
    value.abs() >= 99.0 && value.abs().to_string().chars().all(|digit| matches!(digit, '9' | '.'))
}

#[test]
fn only_values_past_a_wide_gap_are_far() {
    let far = |extra: &[f64], ordinary: fn(f64) -> f64| {
        let values =
            Vec::from_iter((0..60).map(|i| ordinary(i.into())).chain(extra.iter().copied()));
        let fences = Fence::find_all(ColRef::from_slice(&values).as_mat());
        Vec::from_iter(
            values.into_iter().filter(|&value| fences.iter().any(|fence| !fence.holds(value))),
        )
    };
    for extra in [&[99999.0][..], &[-999.0; 5], &[1980.0, 1e30, -9999.0]] {
        assert_eq!(far(extra, |i| 20.0 + i), extra);
    }
    assert!(far(&[300.0], |i| i).is_empty() && far(&[], |i| (i / 2.0).exp()).is_empty());
    assert!(far(&[5.0], |_| 0.0).is_empty() && far(&[1e4], |i| 10f64.powf(i % 4.0)).is_empty());
}
