//! Paper 2: snapshots on the bundled digits, and the real data against a NumPy prototype.

use fewlabel_bench_harness::Options;
use fewlabel_datasets::Store;
use std::fs::read_to_string;
use std::path::Path;

fn run(folder: &str, options: impl FnOnce(Options) -> Options) -> tempfile::TempDir {
    let (out, folder) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    fewlabel_studies::reproduce("paper2", &folder, &options(Options::new(out.path()))).unwrap();
    out
}

#[test]
fn the_tables_are_stable_at_any_thread_count() {
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let out = pool.install(|| run("manifests", |options| options));
        let tables = ["table2", "table3", "claims"]
            .map(|name| read_to_string(out.path().join(format!("{name}.md"))).unwrap());
        insta::allow_duplicates!(insta::assert_snapshot!("digits", tables.join("\n")));
        assert!(
            ["fig1", "fig2", "fig4", "fig-size"]
                .iter()
                .all(|name| out.path().join(format!("{name}.svg")).exists())
        );
    }
}

#[test]
fn without_its_data_the_study_says_how_to_get_it() {
    let cache = tempfile::tempdir().unwrap();
    let out = run("../experiments", |options| options.store(Store::new(cache.path()).offline()));
    assert!(
        read_to_string(out.path().join("index.html"))
            .unwrap()
            .contains("train-images-idx3-ubyte.gz")
    );
}

/// The independent check behind the snapshots.
#[test]
#[ignore = "needs MNIST and AN4, and a release build"]
fn the_study_agrees_with_the_prototype() {
    let out = run("../experiments", |options| options.strict(true).runs(2.try_into().ok()));
    let table = read_to_string(out.path().join("accuracy.csv")).unwrap();
    let accuracy = |row: &str| -> f64 {
        table.lines().find_map(|line| line.strip_prefix(row)).unwrap().parse().unwrap()
    };
    let mnist =
        ["vq", "adaboost", "active-adaboost"].map(|method| accuracy(&format!("mnist,{method},")));
    assert!(
        mnist.is_sorted()
            && mnist.iter().zip([95.17, 97.08, 97.34]).all(|(a, b)| (a - b).abs() < 0.35),
        "{table}"
    );
    let speech = ["nb1", "nb2", "wb1", "wb2"].map(|task| accuracy(&format!("{task},vq,")));
    assert!(
        speech.iter().zip([35.51, 45.83, 69.30, 78.07]).all(|(a, b)| (a - b).abs() < 2.0),
        "{table}"
    );
}
