//! What more labels would do to the error.

use crate::sample::Sample;
use crate::{Error, Outcome};
use fewlabel_engine::{Planner, Results, Rules, Seed, VarianceReduction};

pub(super) const HORIZONS: [usize; 3] = [5, 10, 20];

/// Plays the pending rows and then the next picks on the Gaussian process, whose variance needs no
/// label to fall. For each target, the share of its error that is left at each horizon, as far as
/// rows are left. The `results` are numbered as the sample's rows.
pub(super) fn error_left(
    sample: &Sample,
    results: &[Results],
    seed: Seed,
) -> Result<Vec<Vec<f64>>, Error> {
    let mut objective = VarianceReduction::new(sample.models(results)?, sample.pool.points(), seed);
    let mut planner = Planner::new(sample.pool.points(), results.to_vec(), Rules::PRACTICAL)?;
    let pending = Results::rows_where(results, |outcome| *outcome == Outcome::Pending);
    let mark = |planner: &mut Planner<'_>, row: usize, outcome: Outcome| {
        let targets =
            (0..results.len()).filter(|&target| *results[target].get(row) == Outcome::Pending);
        targets.for_each(|target| planner.set(row, target, outcome.clone()));
    };
    pending.iter().for_each(|&row| mark(&mut planner, row, Outcome::Open));
    let mut shares = vec![Vec::new(); results.len()];
    for labels in 1..=HORIZONS[2] {
        if let Some(&row) = pending.get(labels - 1) {
            mark(&mut planner, row, Outcome::Pending);
        } else if planner.pick(&mut objective)?.is_none() {
            break;
        }
        if HORIZONS.contains(&labels) {
            for (shares, left) in shares.iter_mut().zip(objective.error_left(planner.results())?) {
                shares.extend(left.map(|squared| squared.min(1.0).sqrt()));
            }
        }
    }
    Ok(shares)
}
