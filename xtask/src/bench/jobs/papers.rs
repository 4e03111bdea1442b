//! The two studies.

use super::{Job, script};
use crate::bench::contender::{Contender, Measurement};
use crate::bench::{data, matrix_file::Matrix};
use anyhow::{Result, bail, ensure};
use fewlabel_bench_harness::regression::{Measure, Setting};
use fewlabel_bench_harness::{Manifest, Options};
use fewlabel_ensemble::{Boosting, Classifier, Labels, Patterns, Seed, Vq};
use std::path::Path;

const TABLES: [&str; 10] = [
    "concrete-cs",
    "yacht",
    "autompg",
    "no2",
    "housing",
    "cps",
    "concrete",
    "airfoil",
    "wine-red",
    "wine-white",
];

pub(super) fn jobs() -> Vec<Job> {
    let first = Job {
        name: "paper1".into(),
        target: Some(10.0),
        prepare: Box::new(|folder, _| {
            TABLES.iter().try_for_each(|name| {
                Ok(std::fs::write(folder.join(format!("{name}.csv")), data::csv(name)?)?)
            })
        }),
        grows: false,
        ours: Contender::Rust(ten_runs),
        peers: vec![("NumPy and scikit-learn", script("paper1.py"))],
        // The two sides draw different pools, and ten runs leave this much to chance.
        agree: |ours, peer| within(0.06, "AUC ratios", ours, peer),
    };
    let second = Job {
        name: "paper2".into(),
        target: Some(3.0),
        prepare: Box::new(|folder, _| {
            let names = ["x", "classes", "test-x", "test-classes"];
            data::mnist()?
                .iter()
                .zip(names)
                .try_for_each(|(matrix, name)| matrix.write(folder, name))
        }),
        grows: false,
        ours: Contender::Rust(active_adaboost),
        peers: vec![("faiss", script("paper2.py"))],
        agree: |ours, peer| within(0.35, "accuracy", ours, peer),
    };
    vec![first, second]
}

fn ten_runs(_: &Path) -> Result<Measurement> {
    let data = TABLES.map(|name| format!("{{ name = {name:?} }}")).join(", ");
    let methods = ["bl", "qbc", "emcm", "eemcm", "gs", "rd", "rd-qbc", "rd-emcm", "rd-gs"];
    let text = format!(
        "format = 1\nkind = 'regression'\nmethods = {methods:?}\ndata = [{data}]\nprotocol.runs = 10"
    );
    let Manifest::Regression(study) = Manifest::parse(&text, "bench.toml")? else {
        bail!("not a regression study")
    };
    let run = || {
        let out = tempfile::tempdir()?;
        Ok(study.run(&Options::new(out.path()).strict(true))?.0)
    };
    Measurement::of(run, |results| {
        let scores = results.scores(Setting::Transductive, Measure::Rmse)?;
        Ok((0..methods.len()).map(|method| scores.mean_ratio(method)).collect())
    })
}

fn active_adaboost(folder: &Path) -> Result<Measurement> {
    let labels = |name| {
        let classes = Matrix::read(folder, name)?.values.into_iter().map(|class| class as usize);
        anyhow::Ok(Labels::new(classes.collect())?)
    };
    let (x, classes) = (Matrix::read(folder, "x")?, labels("classes")?);
    let (test_x, test_classes) = (Matrix::read(folder, "test-x")?, labels("test-classes")?);
    let run = || {
        let ensemble = Boosting::default().fit(
            &Vq::new(64),
            &Patterns::rows(x.view())?,
            &classes,
            Seed::new(0),
        )?;
        Ok(ensemble.predict(&Patterns::rows(test_x.view())?)?)
    };
    Measurement::of(run, |predicted| Ok(vec![100.0 * test_classes.accuracy(&predicted)]))
}

fn within(limit: f64, what: &str, ours: &[f64], peer: &[f64]) -> Result<String> {
    let gap = ours.iter().zip(peer).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    ensure!(ours.len() == peer.len() && gap <= limit, "{what}: {ours:.3?} against {peer:.3?}");
    Ok(format!("{what} within {gap:.2}"))
}
