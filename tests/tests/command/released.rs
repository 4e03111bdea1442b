//! Files that users stored with a release.

use crate::lab::{Grid, Lab, root};
use std::path::Path;

const RAW: &str = "results/raw/cars-36ba08f92ed7864d";

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn stored() -> Lab {
    let lab = Lab::new();
    copy(&root().join("tests/released/7bd59b3"), &lab.path(""));
    lab
}

#[test]
fn a_labels_file_is_read_whole_and_can_be_added_to() {
    let (lab, table) = (stored(), "cars.csv -t mpg --id id --labels labels.csv");
    let ran = lab.run(&format!("predict {table}"));
    assert!(ran.err.contains("22 measured, 1 pending, 1 skipped, 368 open"), "{}", ran.err);
    let predicted = Grid::parse(&ran.out).numbers::<f64>("mpg_predicted");
    assert_eq!([predicted[324], predicted[55]], [31.5, 18.0]);
    let before = lab.read("labels.csv");
    lab.feed(&format!("label {table}"), "20\n");
    assert!(lab.read("labels.csv").strip_prefix(&before).unwrap().ends_with(",20\n"));
}

#[test]
fn a_study_takes_up_its_raw_results() {
    let lab = stored();
    let (areas, run) = (lab.read("results/auc.csv"), lab.read(&format!("{RAW}/run-0002.json")));
    lab.run("run study.toml --out results");
    assert_eq!(lab.read("results/auc.csv"), areas);
    assert_eq!(lab.path("results/raw").read_dir().unwrap().count(), 1);

    // A run that is computed afresh continues the stored ones.
    std::fs::remove_file(lab.path(&format!("{RAW}/run-0002.json"))).unwrap();
    lab.run("run study.toml --out results");
    let picks = |run: &str| {
        let run: serde_json::Value = serde_json::from_str(run).unwrap();
        ["bl", "rd-emcm", "cluster-igs"].map(|method| run["methods"][method]["picks"].clone())
    };
    let fresh = lab.read(&format!("{RAW}/run-0002.json"));
    assert_eq!(picks(&fresh), picks(&run));

    // It has a checksum, so an edit is undone.
    lab.write(
        &format!("{RAW}/run-0002.json"),
        fresh.replacen("\"pool_rmse\":[", "\"pool_rmse\":[1", 1),
    );
    lab.run("run study.toml --out results");
    assert_eq!(lab.read(&format!("{RAW}/run-0002.json")), fresh);
}
