#![doc = include_str!("../README.md")]

mod columns;
mod design;
mod evidence;
mod kernel;
mod matern;
mod member;
mod mode;
mod model;
mod posterior;
mod space;
#[cfg(test)]
mod tests;
mod warp;
mod wild;

pub use design::Design;
pub use faer;
pub use fewlabel_linalg::Error;
pub use fewlabel_stats::{Level, Prediction};
pub use model::Gp;
pub use space::Space;

pub(crate) fn knob(name: &str, default: f64) -> f64 {
    static K: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::var("K")
            .unwrap_or_default()
            .split(',')
            .filter_map(|p| p.split_once('='))
            .map(|(a, b)| (a.into(), b.parse().unwrap()))
            .collect()
    });
    K.iter().find(|k| k.0 == name).map_or(default, |k| k.1)
}
