//! Each study's own figures, claims and published values, on top of the harness.

mod beyond;
mod campaigns;
mod paper1;
mod paper2;

use fewlabel_bench_harness::{Error, Manifest, Options, Outcome};
use std::path::Path;

/// The studies. The first three have a manifest of their name in `experiments/`, and the others
/// play whole campaigns.
pub const STUDIES: &[&str] =
    &["paper1", "paper2", "beyond", "forecast", "labs", "seeking", "classes"];

/// Runs the study `name`. The folder `experiments` holds the manifests.
pub fn reproduce(name: &str, experiments: &Path, options: &Options) -> Result<Outcome, Error> {
    match name {
        "forecast" => return campaigns::forecast(options),
        "labs" => return campaigns::labs(options),
        "seeking" => return campaigns::seeking(options),
        "classes" => return campaigns::labelling(options),
        _ => {}
    }
    match (name, Manifest::read(experiments.join(format!("{name}.toml")))?) {
        ("paper1", Manifest::Regression(study)) => paper1::reproduce(&study, options),
        ("paper2", Manifest::Ensemble(study)) => paper2::reproduce(&study, options),
        ("beyond", Manifest::Regression(study)) => beyond::reproduce(&study, options),
        (_, manifest) => manifest.run(options),
    }
}
