//! Labels so far from all others that they may be slips of the keyboard.

use faer::MatRef;

/// The log of the prior chance that a label is a slip, and lands within a given power of e of
/// its distance from the median.
const LOG_CHANCE: f64 = -8.0;

/// Up to three labels that lie farther outside the range of the others than that range is wide,
/// unless a repeat of the row confirms them.
pub(crate) fn suspects(x: MatRef<'_, f64>, labels: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..labels.len());
    let distances = distances_from_median(labels);
    order.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
    let stand_apart = |&count: &usize| {
        let others = || order[count..].iter().map(|&i| labels[i] / 4.0);
        let (low, high) = (others().fold(f64::MAX, f64::min), others().fold(f64::MIN, f64::max));
        let ordinary = low - (high - low)..=high + (high - low);
        low < high && order[..count].iter().all(|&i| !ordinary.contains(&(labels[i] / 4.0)))
    };
    let count = (1..=(labels.len() / 6).min(3)).rev().find(stand_apart);
    let apart = &order[..count.unwrap_or(0)];
    let confirms = |a: usize, b: usize| {
        a != b
            && x.row(a) == x.row(b)
            && (labels[a] / 2.0 - labels[b] / 2.0).abs() < distances[a] / 2.0
    };
    apart
        .iter()
        .copied()
        .filter(|&a| !apart.iter().any(|&b| confirms(a, b) || confirms(b, a)))
        .collect()
}

/// The log density of the `suspects`, if they are slips.
pub(crate) fn log_density(labels: &[f64], suspects: &[usize]) -> f64 {
    let distances = distances_from_median(labels);
    suspects.iter().map(|&i| LOG_CHANCE - distances[i].ln() - std::f64::consts::LN_2).sum()
}

/// Halved, so that they cannot overflow.
fn distances_from_median(labels: &[f64]) -> Vec<f64> {
    let halves: Vec<f64> = labels.iter().map(|label| label / 2.0).collect();
    let median = fewlabel_stats::quantile(&halves, 0.5).unwrap_or(0.0);
    halves.iter().map(|half| (half - median).abs()).collect()
}
