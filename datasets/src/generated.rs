//! Made-up tables, each hard for a learner in one way. They are the same on every call.

use fewlabel_seed::Seed;
use rand::{Rng, RngExt};

const ROWS: usize = 500;

/// Close enough to a standard normal variable, and the same on every platform.
fn normal(rng: &mut impl Rng) -> f64 {
    (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0
}

fn normals(rng: &mut impl Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| normal(rng)).collect()
}

fn numbers(x: &[f64]) -> Vec<String> {
    x.iter().map(|value| format!("{value:.5}")).collect()
}

/// Takes each row's inputs and target.
fn csv(rows: impl Iterator<Item = (Vec<String>, f64)>) -> String {
    let rows: Vec<_> = rows.collect();
    let header: String = (1..=rows[0].0.len()).map(|j| format!("x{j},")).collect();
    let lines = rows.iter().map(|(inputs, target)| format!("{},{target:.5}\n", inputs.join(",")));
    format!("{header}y\n{}", lines.collect::<String>())
}

/// Normal inputs, and a target that is given them and a normal noise.
fn of_normals(name: &str, columns: usize, target: impl Fn(&[f64], f64) -> f64) -> String {
    let mut rng = Seed::new(0).named(name).rng();
    csv((0..ROWS).map(|_| {
        let x = normals(&mut rng, columns);
        (numbers(&x), target(&x, normal(&mut rng)))
    }))
}

/// Three of forty inputs matter.
pub(crate) fn irrelevant() -> String {
    of_normals("irrelevant", 40, |x, noise| 2.0 * x[4] + x[17] * x[17] - x[4] * x[30] + 0.3 * noise)
}

/// A log-normal target.
pub(crate) fn skewed() -> String {
    of_normals("skewed", 6, |x, noise| {
        (0.8 * x[0] - 0.5 * x[1] + 0.3 * x[2] * x[3] + 0.25 * noise).exp()
    })
}

/// Nothing to learn.
pub(crate) fn noise() -> String {
    of_normals("noise", 8, |_, noise| noise)
}

/// Ridge's home ground: twelve inputs that all matter, in a straight line, with little noise.
pub(crate) fn linear() -> String {
    let slope = |j: usize| (j % 5) as f64 - 1.7;
    of_normals("linear", 12, |x, noise| {
        x.iter().enumerate().map(|(j, x)| slope(j) * x).sum::<f64>() + 0.1 * noise
    })
}

/// Five categories of two to eight levels, two of which interact, and one number.
pub(crate) fn categorical() -> String {
    let mut rng = Seed::new(0).named("categorical").rng();
    let effects = [(8, 1.0), (5, 1.0), (4, 0.5), (3, 0.2), (2, 0.0)]
        .map(|(levels, size)| (normals(&mut rng, levels), size));
    csv((0..ROWS).map(|_| {
        let levels = effects.each_ref().map(|(effects, _)| rng.random_range(0..effects.len()));
        let effect = |j: usize| effects[j].0[levels[j]] * effects[j].1;
        let (dose, noise) = (normal(&mut rng), normal(&mut rng));
        let target =
            (0..5).map(effect).sum::<f64>() + 0.5 * (effect(1) * effect(2) + dose) + 0.3 * noise;
        (
            levels
                .map(|level| format!("level-{level}"))
                .into_iter()
                .chain(numbers(&[dose]))
                .collect(),
            target,
        )
    }))
}

/// 150 channels of overlapping bands from eight substances on a sloping baseline. The target is
/// the amount of the substance that absorbs least.
pub(crate) fn spectra() -> String {
    let mut rng = Seed::new(0).named("spectra").rng();
    let bands: [[(f64, f64); 3]; 8] =
        std::array::from_fn(|_| [(); 3].map(|()| (rng.random(), rng.random_range(0.04..0.2))));
    csv((0..ROWS).map(|_| {
        let amounts: [f64; 8] = std::array::from_fn(|_| rng.random());
        let (offset, tilt) = (normal(&mut rng), normal(&mut rng));
        let channel = |channel: usize| {
            let place = channel as f64 / 150.0;
            let band = |&(centre, width): &(f64, f64)| (-((place - centre) / width).powi(2)).exp();
            let absorbed = (0..8).map(|k| {
                0.7f64.powi(k as i32) * amounts[k] * bands[k].iter().map(band).sum::<f64>()
            });
            absorbed.sum::<f64>() + 0.5 * offset + 0.2 * tilt * place + 0.0005 * normal(&mut rng)
        };
        (numbers(&Vec::from_iter((0..150).map(channel))), amounts[7])
    }))
}
