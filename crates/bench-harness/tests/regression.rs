//! A researcher's own manifest, on their own CSV.

use fewlabel_bench_harness::{Manifest, Options};
use fewlabel_datasets::Store;
use std::fs;
use std::path::{Path, PathBuf};

const MANIFEST: &str = r#"format = 1
kind = "regression"
methods = ["bl", "mine"]

[protocol]
runs = 3

[settings]
penalty = 0.01

[strategies.mine]
start = "clusters"
candidates = "inliers"
scorer = "qbc"

[[data]]
name = "own"
path = "own.csv"
target = "y"
"#;

/// y is linear in the inputs, so ridge is all but exact once it has seen each of them vary.
fn write_table(folder: &Path, slope: i32) {
    let row = |i: i32| {
        format!(
            "{},{},{}\n",
            slope * (i % 7) + i * i % 11 + 5 * (i % 2),
            i % 7,
            i * i % 11 + 5 * (i % 2)
        )
    };
    fs::write(folder.join("own.csv"), format!("y,a,b\n{}", (0..60).map(row).collect::<String>()))
        .unwrap();
}

fn options(folder: &Path) -> Options {
    Options::new(folder.join("out")).store(Store::new(folder.join("cache")).offline())
}

fn run(folder: &Path, manifest: &str) -> String {
    Manifest::parse(manifest, folder.join("m.toml")).unwrap().run(&options(folder)).unwrap();
    fs::read_to_string(folder.join("out/auc.csv")).unwrap()
}

fn raw_folders(folder: &Path) -> Vec<PathBuf> {
    folder.join("out/raw").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_linear_target_is_learnt() {
    let folder = tempfile::tempdir().unwrap();
    write_table(folder.path(), 3);
    assert_eq!(run(folder.path(), MANIFEST).lines().count(), 1 + 2 * 2 * 2);
    let raw = fs::read(raw_folders(folder.path())[0].join("run-0000.json")).unwrap();
    let raw: fewlabel_bench_harness::regression::Run = serde_json::from_slice(&raw).unwrap();
    assert_eq!(raw.labels, Vec::from_iter(2..=20));
    let trace = &raw.methods["mine"];
    assert_eq!(trace.picks.len(), 20);
    assert!(
        trace.held_out_rmse[0] > 0.1
            && trace.held_out_rmse[18] < 0.01
            && trace.pool_cc[18] > 0.9999
    );
}

#[test]
fn a_study_resumes_and_never_mixes_results() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_table(folder, 3);
    let first = run(folder, MANIFEST);
    let raw = raw_folders(folder).remove(0);
    let written = || fs::metadata(raw.join("run-0000.json")).unwrap().modified().unwrap();
    let before = written();
    fs::remove_file(raw.join("run-0001.json")).unwrap();
    fs::write(raw.join("run-0002.json"), "{\"labels\": [2,").unwrap();
    assert_eq!(run(folder, MANIFEST), first);
    assert_eq!(written(), before);

    for (old, new) in [("0.01", "0.5"), ("\"qbc\"", "\"gs\""), ("methods", "seed = 1\nmethods")] {
        assert_ne!(run(folder, &MANIFEST.replace(old, new)), first, "{new}");
    }
    write_table(folder, 4);
    assert_ne!(run(folder, MANIFEST), first);
    assert_eq!(raw_folders(folder).len(), 5);
}

#[test]
fn adding_a_method_changes_no_other() {
    let folder = tempfile::tempdir().unwrap();
    write_table(folder.path(), 3);
    let more = run(folder.path(), &MANIFEST.replace("\"mine\"]", "\"rd-qbc\", \"mine\"]"));
    assert!(run(folder.path(), MANIFEST).lines().all(|line| more.contains(line)));
}

#[test]
fn mistakes_in_a_manifest_show_their_line() {
    for (old, new, line, remedy) in [
        ("format = 1", "format = 2", 1, "format 1"),
        ("\"mine\"]", "\"mien\"]", 3, "rd-emcm"),
        ("\"mine\"]", "\"bl\"]", 3, "twice"),
        ("[\"bl\", \"mine\"]", "[]", 3, "at least one"),
        ("runs = 3", "runs = 0", 6, "nonzero"),
        ("runs = 3", "rnus = 3", 6, "`runs`"),
        ("runs = 3", "pool_share = 1.0\nruns = 3", 6, "0.8"),
        ("0.01", "nan", 9, "above 0"),
        ("penalty = 0.01", "budget = { share = 0.1, min = 9, max = 2 }", 9, "min <= max"),
        ("strategies.mine", "strategies.gs", 11, "built-in"),
        ("\"qbc\"", "\"best\"", 14, "`emcm`"),
        ("\"own\"", "\"../own\"", 17, "letters"),
        ("path = \"own.csv\"", "", 17, "wine-red"),
    ] {
        let message =
            Manifest::parse(&MANIFEST.replace(old, new), "m.toml").unwrap_err().to_string();
        assert!(
            message.contains(&format!("line {line}")) && message.contains(remedy),
            "{new}: {message}"
        );
    }
}

#[test]
fn missing_data_is_left_out_unless_the_run_is_strict() {
    let folder = tempfile::tempdir().unwrap();
    write_table(folder.path(), 3);
    let manifest = Manifest::parse(
        &format!("{MANIFEST}[[data]]\nname = \"yacht\""),
        folder.path().join("m.toml"),
    )
    .unwrap();
    let outcome = manifest.run(&options(folder.path())).unwrap();
    assert!(outcome.left_out[0].contains("yacht_hydrodynamics.data"));
    assert!(
        fs::read_to_string(folder.path().join("out/table2.csv"))
            .unwrap()
            .contains("average (partial)")
    );
    assert!(manifest.run(&options(folder.path()).strict(true)).is_err());
}
