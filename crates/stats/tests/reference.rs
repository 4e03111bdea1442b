//! Compares with values from SciPy, scikit-posthocs and statsmodels, and with closed forms.

use fewlabel_stats::*;
use serde_json::Value;

fn cases(test: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(include_str!("reference.json")).unwrap();
    let cases = all[test].as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_f64().map_or_else(|| serde_json::from_value(value.clone()).unwrap(), |one| vec![one])
}

fn groups(value: &Value) -> Vec<Vec<f64>> {
    serde_json::from_value(value.clone()).unwrap()
}

#[track_caller]
fn check(found: &[f64], case: &Value, key: &str) {
    let expected = numbers(&case[key]);
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= 1e-8 * expected.abs() + 1e-14,
            "{key}: {found} in {case}"
        );
    }
}

const SIDES: [(Alternative, &str); 4] = [
    (Alternative::TwoSided, "p_two_sided"),
    (Alternative::Less, "p_less"),
    (Alternative::Greater, "p_greater"),
    (Alternative::Observed, "p_one_sided"),
];

#[test]
fn dunn_matches() {
    for case in cases("dunn") {
        for (alternative, key) in SIDES {
            let pairs = dunn(&groups(&case["groups"]), alternative).unwrap();
            let (z, p): (Vec<f64>, Vec<f64>) = pairs.iter().map(|pair| (pair.z, pair.p)).unzip();
            check(&z, &case, "z");
            check(&p, &case, key);
            check(&benjamini_hochberg(&p).unwrap(), &case, &format!("{key}_bh"));
        }
    }
}

#[test]
fn omnibus_tests_and_adjustment_match() {
    for case in cases("kruskal_wallis") {
        let test = kruskal_wallis(&groups(&case["groups"])).unwrap();
        check(&[test.statistic], &case, "h");
        check(&[test.p], &case, "p");
    }
    for case in cases("friedman") {
        let test = friedman(&groups(&case["blocks"])).unwrap();
        check(&[test.statistic], &case, "statistic");
        check(&[test.p], &case, "p");
        check(&test.mean_ranks, &case, "mean_ranks");
    }
    for case in cases("benjamini_hochberg") {
        check(&benjamini_hochberg(&numbers(&case["p"])).unwrap(), &case, "adjusted");
    }
}

#[test]
fn wilcoxon_matches() {
    for case in cases("wilcoxon") {
        for result in case["results"].as_array().unwrap() {
            let mut test = Wilcoxon::default();
            if result["zero_method"] == "pratt" {
                test = test.zeros(Zeros::Pratt);
            }
            if result["method"] == "asymptotic" {
                test = test.asymptotic();
            }
            if result["correction"] == true {
                test = test.continuity_correction();
            }
            for (alternative, key) in &SIDES[..3] {
                let found = test
                    .alternative(*alternative)
                    .test(&numbers(&case["x"]), &numbers(&case["y"]))
                    .unwrap();
                check(&[found.p], result, key);
                check(&[found.w_plus], result, "w_plus");
                check(&[found.w_plus.min(found.w_minus)], result, "statistic");
            }
        }
    }
}

#[test]
fn ties_and_empty_samples_never_give_nan() {
    let tied = [[2.0; 3]; 3];
    assert_eq!(kruskal_wallis(&tied).unwrap().p, 1.0);
    assert_eq!(friedman(&tied).unwrap().p, 1.0);
    assert!(dunn(&tied, Alternative::TwoSided).unwrap().iter().all(|pair| pair.p == 1.0));
    assert_eq!(Wilcoxon::default().test(&tied[0], &tied[1]).unwrap().p, 1.0);
    assert_eq!(correlation(&[0.1; 3], &[1.0, 2.0, 4.0]), Ok(0.0));
    let gap = [vec![1.0], vec![]];
    assert_eq!(kruskal_wallis(&gap), Err(Error::Empty));
    assert_eq!(dunn(&gap, Alternative::TwoSided), Err(Error::Empty));
    assert_eq!(friedman(&gap), Err(Error::Unpaired(1, 0)));
    assert_eq!(friedman(&[[1.0]]), Err(Error::TooFewGroups(1)));
    assert_eq!(rmse(&[], &[]), Err(Error::Empty));
    assert!(midranks(&[f64::NAN]).is_err() && benjamini_hochberg(&[f64::NAN]).is_err());
}

#[test]
fn measures_have_their_closed_forms() {
    let close = |found: Result<f64, Error>, expected: f64| {
        assert!((found.unwrap() / expected - 1.0).abs() < 1e-9)
    };
    close(rmse(&[1.0, 2.0], &[4.0, 6.0]), 12.5f64.sqrt());
    close(rmse(&[1e300], &[-1e300]), 2e300);
    close(correlation(&[1.0, 2.0, 3.0], &[1.0, 3.0, 2.0]), 0.5);
    close(standard_deviation(&[1.0, 2.0, 3.0]), 1.0);
    close(quantile(&[4.0, 1.0, 2.0, 3.0], 0.5), 2.5);
    close(auc(&[3.0, 2.0, 1.0]), 6.0);
    close(trapezoid(&[0.0, 1.0, 3.0], &[2.0, 4.0, 0.0]), 7.0);
    close(normal_quantile(0.95), 1.644_853_626_951_472);
    close(student_quantile(0.75, 1.0), 1.0);
    assert_eq!(midranks(&[5.0, 1.0, 5.0, 7.0]).unwrap(), [2.5, 1.0, 2.5, 4.0]);
    assert_eq!(competition_ranks(&[5.0, 1.0, 5.0, 7.0]).unwrap(), [2, 1, 2, 4]);
}
