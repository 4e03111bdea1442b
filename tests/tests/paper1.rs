//! The quick run of paper 1: its tables, and that threads do not change them.

use fewlabel_bench_harness::Options;
use fewlabel_datasets::Store;
use std::fs::read_to_string;
use std::path::Path;

const EXPERIMENTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../experiments");

fn quick_run(threads: usize, runs: Option<u16>) -> tempfile::TempDir {
    let out = tempfile::tempdir().unwrap();
    let options =
        Options::new(out.path()).store(Store::new(out.path()).offline()).quick(true).strict(true);
    let options = options.runs(runs.map(|runs| runs.try_into().unwrap()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| fewlabel_studies::reproduce("paper1", Path::new(EXPERIMENTS), &options))
        .unwrap();
    out
}

#[test]
fn the_tables_are_stable() {
    let out = quick_run(2, None);
    for table in ["table1", "table2", "table3", "table3-paired", "ratios", "claims"] {
        insta::assert_snapshot!(
            table,
            read_to_string(out.path().join(format!("{table}.md"))).unwrap()
        );
    }
    let page = read_to_string(out.path().join("index.html")).unwrap();
    for figure in 1..=7 {
        assert!(
            page.contains(&read_to_string(out.path().join(format!("fig{figure}.svg"))).unwrap())
        );
    }
    assert!(!page.contains("src=") && !page.contains("href=") && !page.contains("NaN"));
}

#[test]
fn threads_change_no_digit() {
    let auc = |threads| read_to_string(quick_run(threads, Some(1)).path().join("auc.csv")).unwrap();
    assert_eq!(auc(1), auc(3));
}

/// The independent check behind the snapshots: a NumPy prototype of the same protocol.
#[test]
#[ignore = "needs the tables that are not bundled, and a release build"]
fn the_full_study_agrees_with_the_prototype() {
    let out = tempfile::tempdir().unwrap();
    fewlabel_studies::reproduce(
        "paper1",
        Path::new(EXPERIMENTS),
        &Options::new(out.path()).strict(true),
    )
    .unwrap();
    let means = |csv: &str| -> Vec<f64> {
        csv.lines().last().unwrap().split(',').skip(1).map(|cell| cell.parse().unwrap()).collect()
    };
    let ours = means(&read_to_string(out.path().join("ratios.csv")).unwrap());
    let prototype = means(include_str!("../reference/paper1-prototype-auc.csv"));
    assert_eq!(ours.len(), 1 + prototype.len());
    assert!(ours[1..].iter().zip(&prototype).all(|(a, b)| (a - b).abs() < 0.03), "{ours:?}");
}
