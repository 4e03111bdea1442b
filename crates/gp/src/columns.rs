//! What the pool shows about single columns: which encode one category, and which are skewed.

use faer::{ColRef, MatRef};
use fewlabel_domain::{Domain, Kind};
use std::ops::Range;

/// How often a bend's offset may be halved. A sharper bend would make outliers of the values at the edge.
const MOST_HALVINGS: i32 = 6;

/// The domain of a matrix that comes with none. Adjacent two-valued columns that are never high
/// together are taken for the levels of one category, and all others for numbers.
pub fn guess_domain(x: MatRef<'_, f64>) -> Domain {
    let kind =
        |columns: &Range<usize>| if columns.len() > 1 { Kind::Category } else { Kind::Number };
    Domain::new(inputs(x).iter().map(|columns| (kind(columns), columns.len())))
}

fn inputs(x: MatRef<'_, f64>) -> Vec<Range<usize>> {
    let mut inputs: Vec<Range<usize>> = Vec::new();
    let mut taken: Option<Vec<bool>> = None;
    for (j, column) in x.col_iter().enumerate() {
        let high = high_rows(column);
        match (&mut taken, &high, inputs.last_mut()) {
            (Some(taken), Some(high), Some(last))
                if taken.iter().zip(high).all(|(&a, &b)| !(a && b)) =>
            {
                taken.iter_mut().zip(high).for_each(|(taken, high)| *taken |= high);
                last.end += 1;
            }
            _ => {
                inputs.push(j..j + 1);
                taken = high;
            }
        }
    }
    inputs
}

/// Where a column of at most two values has the higher one.
pub(crate) fn high_rows(column: ColRef<'_, f64>) -> Option<Vec<bool>> {
    let first = *column.iter().next()?;
    let other = column.iter().copied().find(|&value| value != first).unwrap_or(first);
    let low = other.min(first);
    let two_valued = column.iter().all(|&value| value == first || value == other);
    two_valued.then(|| column.iter().map(|&value| value > low).collect())
}

/// A logarithm that pulls in the long tail of a standardised column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bend {
    /// 1 for a tail on the right, −1 for one on the left.
    side: f64,
    edge: f64,
    offset: f64,
}

impl Bend {
    /// The gentlest bend that makes the column about symmetric, or `None` if it is already.
    pub(crate) fn fit(column: ColRef<'_, f64>) -> Option<Self> {
        let values: Vec<f64> = column.iter().copied().collect();
        let skew = skewness(&values);
        if skew.abs() < 0.5 || high_rows(column).is_some() {
            return None;
        }
        let side = skew.signum();
        let edge = values.iter().fold(f64::MAX, |edge, value| edge.min(side * value));
        let bend = |halvings| Self { side, edge, offset: 4.0 * 0.5f64.powi(halvings) };
        let is_enough = |bend: &Self| {
            side * skewness(&Vec::from_iter(values.iter().map(|&value| bend.apply(value)))) < 0.2
        };
        Some((0..MOST_HALVINGS).map(bend).find(is_enough).unwrap_or(bend(MOST_HALVINGS)))
    }

    /// Goes on in a straight line beyond the pool's edge, where the logarithm would end.
    pub(crate) fn apply(self, value: f64) -> f64 {
        let past_edge = (self.side * value - self.edge) / self.offset;
        self.side * if past_edge > 0.0 { past_edge.ln_1p() } else { past_edge }
    }
}

pub(crate) fn skewness(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let moment = |power| values.iter().map(|value| (value - mean).powi(power)).sum::<f64>() / count;
    moment(3) / moment(2).powf(1.5).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use faer::{Col, Mat};

    #[test]
    fn levels_of_one_category_are_one_input() {
        let row = |i: usize| {
            [
                i,
                i.is_multiple_of(3).into(),
                (i % 3 == 1).into(),
                (i % 3 == 2).into(),
                i % 2,
                1 - i % 2,
                i * i,
            ]
        };
        let x = Mat::from_fn(12, 7, |i, j| row(i)[j] as f64);
        assert_eq!(inputs(x.as_ref()), [0..1, 1..4, 4..6, 6..7]);
    }

    #[test]
    fn a_bend_keeps_the_order_and_removes_the_skew() {
        for side in [1.0, -1.0] {
            let column = Col::from_fn(100, |i| side * (i as f64 / 30.0).exp() / 7.0);
            let bend = Bend::fit(column.as_ref()).unwrap();
            let bent: Vec<f64> = column.iter().map(|&value| bend.apply(value)).collect();
            assert!(skewness(&bent).abs() < 0.3);
            assert!((-50..50).map(|value| bend.apply(value.into())).is_sorted());
        }
        assert!(Bend::fit(Col::from_fn(100, |i| i as f64).as_ref()).is_none());
    }
}
