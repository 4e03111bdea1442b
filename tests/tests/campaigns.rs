//! The claims of the studies that play whole campaigns.

use fewlabel_bench_harness::Options;

fn assert_claims_hold(study: &str) {
    let out = tempfile::tempdir().unwrap();
    fewlabel_studies::reproduce(study, out.path(), &Options::new(out.path()).strict(true)).unwrap();
    let claims = std::fs::read_to_string(out.path().join("claims.md")).unwrap();
    assert!(claims.contains("| held |") && !claims.contains("did not hold"), "{claims}");
}

#[test]
#[ignore = "needs a release build"]
fn the_forecast_comes_true() {
    assert_claims_hold("forecast");
}

#[test]
#[ignore = "needs the laboratory tables, and a release build"]
fn laboratory_tables_are_learnt_honestly() {
    assert_claims_hold("labs");
}

#[test]
#[ignore = "needs the laboratory tables, and a release build"]
fn the_best_row_is_found_soon() {
    assert_claims_hold("seeking");
}
