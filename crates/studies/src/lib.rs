//! Each study's own figures, claims and published values, on top of the harness.

mod beyond;
mod paper1;
mod paper2;

use fewlabel_bench_harness::{Error, Manifest, Options, Outcome};
use std::path::Path;

/// The studies, each with a manifest of its name in `experiments/`.
pub const STUDIES: &[&str] = &["paper1", "paper2", "beyond"];

/// Runs the study `name` from its manifest in the folder `experiments`.
pub fn reproduce(name: &str, experiments: &Path, options: &Options) -> Result<Outcome, Error> {
    match (name, Manifest::read(experiments.join(format!("{name}.toml")))?) {
        ("paper1", Manifest::Regression(study)) => paper1::reproduce(&study, options),
        ("paper2", Manifest::Ensemble(study)) => paper2::reproduce(&study, options),
        ("beyond", Manifest::Regression(study)) => beyond::reproduce(&study, options),
        (_, manifest) => manifest.run(options),
    }
}
