//! The claims of the studies that play whole campaigns.

use fewlabel_bench_harness::Options;

/// `misses` begin the claims that the docs report as not met.
fn assert_claims_hold(study: &str, misses: &[&str]) {
    let out = tempfile::tempdir().unwrap();
    fewlabel_studies::reproduce(study, out.path(), &Options::new(out.path()).strict(true)).unwrap();
    let claims = std::fs::read_to_string(out.path().join("claims.md")).unwrap();
    let is_reported = |line: &str| misses.iter().any(|miss| line.starts_with(&format!("| {miss}")));
    let holds = |line: &str| line.ends_with("| held |") || is_reported(line);
    assert!(claims.lines().count() > 4 && claims.lines().skip(2).all(holds), "{claims}");
}

#[test]
#[ignore = "needs a release build"]
fn the_forecast_comes_true() {
    assert_claims_hold("forecast", &[]);
}

#[test]
#[ignore = "needs the laboratory tables, and a release build"]
fn laboratory_tables_are_learnt_honestly() {
    assert_claims_hold(
        "labs",
        &["The share of stated errors", "The share of little-gain", "The share of cuts"],
    );
}

#[test]
#[ignore = "needs the laboratory tables, and a release build"]
fn the_best_row_is_found_soon() {
    assert_claims_hold(
        "seeking",
        &["In its lowest third, goal_chance", "In its highest third, improve_chance"],
    );
}

#[test]
#[ignore = "needs the laboratory tables, and a release build"]
fn classes_are_learnt_from_few_labels() {
    assert_claims_hold("classes", &["On crystal-growth"]);
}
