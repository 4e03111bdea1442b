//! Greedy k-means++ (Arthur and Vassilvitskii, 2007).

use fewlabel_linalg::kernel::{Centres, Points, Spread};
use fewlabel_linalg::{Error, Interrupt};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// Chooses `count` rows as centres. Each is the best of 2 + ln(count) draws, as in scikit-learn.
/// Once every distinct row is a centre, the first is repeated.
pub(crate) fn plus_plus(
    points: &Points,
    count: usize,
    rng: &mut ChaCha8Rng,
) -> Result<Centres, Error> {
    let draws = 2 + (count as f64).ln() as usize;
    let first = rng.random_range(0..points.count());
    let mut centres = points.row(first).to_vec();
    let mut current = Spread::new(points, first);
    let (mut trial, mut best) = (current.clone(), current.clone());
    for _ in 1..count {
        Interrupt::check()?;
        let mut chosen = None;
        for row in (0..draws).filter_map(|_| current.sample(rng.random())) {
            trial.set_to_extend(&current, points, row);
            if chosen.is_none() || trial.total() < best.total() {
                std::mem::swap(&mut trial, &mut best);
                chosen = Some(row);
            }
        }
        if chosen.is_some() {
            std::mem::swap(&mut current, &mut best);
        }
        centres.extend(points.row(chosen.unwrap_or(first)));
    }
    Ok(Centres::new(centres, points.columns()))
}
