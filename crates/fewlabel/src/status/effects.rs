//! Which inputs the model leans on, and how.

use super::assessment::Assessment;
use super::dependence::Dependence;
use super::summary::{Effect, EffectPoint, Importance, InputValue};
use crate::Error;
use crate::table::Input;
use faer::{Mat, MatRef};
use fewlabel_stats::{mean, quantile, rmse};
use std::ops::Range;

/// Above this, no single input matters, and each would cost a round of predictions.
const MOST_INPUTS: usize = 200;
const SHUFFLED_ROWS: usize = 120;
/// An effect is a mean over this many rows.
const AVERAGED_ROWS: usize = 24;
const MOST_EFFECTS: usize = 8;
const CURVE_POINTS: usize = 9;
const MOST_LEVELS: usize = 12;
/// Inputs with a smaller share are not worth a mention.
pub(super) const NOTABLE_SHARE: f64 = 0.03;

impl Assessment<'_> {
    /// Every input's importance, and the effects of those that matter.
    pub(super) fn influences(
        &self,
        dependence: &Dependence<'_>,
    ) -> Result<(Vec<Importance>, Vec<Effect>), Error> {
        let domain = self.campaign.inputs.domain();
        let groups = self.campaign.inputs.groups();
        if groups.len() > MOST_INPUTS {
            return Ok(Default::default());
        }
        let x = self.sample.inputs();
        let x = x.subrows(0, x.nrows().min(SHUFFLED_ROWS));
        let plain = self.predictor.values(x)?;
        let mut changes = Vec::new();
        for (group, columns) in
            groups.into_iter().zip(domain.inputs().iter().map(|input| input.columns()))
        {
            // The rows are in random order, so a rotation is a shuffle.
            let shuffled = changed(x, &columns, dependence, |row, column| {
                x[((row + x.nrows() / 2) % x.nrows(), column)]
            });
            let change = if dependence.is_computed(columns.start) {
                0.0
            } else {
                rmse(&plain, &self.predictor.values(shuffled.as_ref())?)?
            };
            changes.push((group, columns, change));
        }
        changes.sort_by(|a, b| b.2.total_cmp(&a.2));
        let total = changes.iter().fold(f64::MIN_POSITIVE, |total, change| total.hypot(change.2));

        let mut importances = Vec::new();
        let mut effects = Vec::new();
        for (group, columns, change) in changes {
            let share = (change / total).powi(2);
            let moves_with = dependence.moves_with(columns.start);
            let name = match group {
                [first, ..] if first.is_embedded() => first.column_name().into(),
                [first, .., last] => format!("{}..{}", first.name(), last.name()),
                _ => group[0].name().into(),
            };
            if let [input] = group
                && !input.is_embedded()
                && share >= NOTABLE_SHARE
                && effects.len() < MOST_EFFECTS
            {
                effects.push(Effect {
                    name: name.clone(),
                    points: self.curve(input, &columns, dependence)?,
                    moves_with: moves_with.clone(),
                });
            }
            importances.push(Importance { name, share, moves_with });
        }
        Ok((importances, effects))
    }

    /// Friedman's partial dependence, over the values that were measured.
    fn curve(
        &self,
        input: &Input,
        columns: &Range<usize>,
        dependence: &Dependence<'_>,
    ) -> Result<Vec<EffectPoint>, Error> {
        let all = self.sample.inputs();
        let x = all.subrows(0, all.nrows().min(AVERAGED_ROWS));
        let measured = |column: usize| {
            Vec::from_iter(self.predictor.rows.iter().map(|&row| all[(row, column)]))
        };
        let point = |value, set: &dyn Fn(usize) -> f64| {
            let rows = changed(x, columns, dependence, |_, column| set(column));
            Ok(EffectPoint { value, predicted: mean(&self.predictor.values(rows.as_ref())?)? })
        };
        if input.is_categorical() {
            let mut levels = Vec::from_iter(
                columns
                    .clone()
                    .map(|column| (column, measured(column).iter().sum::<f64>()))
                    .filter(|level| level.1 > 0.0),
            );
            levels.sort_by(|a, b| b.1.total_cmp(&a.1));
            levels.truncate(MOST_LEVELS);
            levels.sort_by_key(|level| level.0);
            let of_level = |&(level, _): &(usize, f64)| {
                point(InputValue::Level(input.levels()[level - columns.start].clone()), &|column| {
                    f64::from(column == level)
                })
            };
            return levels.iter().map(of_level).collect();
        }
        let mut values = measured(columns.start);
        values.retain(|&value| {
            self.sample
                .fences
                .iter()
                .all(|fence| fence.column() != columns.start || fence.holds(value))
        });
        values.sort_by(f64::total_cmp);
        values.dedup();
        if values.len() > CURVE_POINTS {
            values = (0..CURVE_POINTS)
                .map(|step| quantile(&values, step as f64 / (CURVE_POINTS - 1) as f64))
                .collect::<Result<_, _>>()?;
        }
        values
            .into_iter()
            .map(|value| point(InputValue::Number(input.decode(value)), &|_| value))
            .collect()
    }
}

/// `x` with other values in the `columns` of one input, and all that follows from them.
fn changed(
    x: MatRef<'_, f64>,
    columns: &Range<usize>,
    dependence: &Dependence<'_>,
    value: impl Fn(usize, usize) -> f64,
) -> Mat<f64> {
    let mut changed = Mat::from_fn(x.nrows(), x.ncols(), |i, j| {
        if columns.contains(&j) { value(i, j) } else { x[(i, j)] }
    });
    dependence.restore(&mut changed, x, columns.start);
    changed
}
