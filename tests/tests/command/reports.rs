//! `status` and `simulate`.

use crate::lab::{Grid, Lab, factorial};
use crate::made::{Made, mean};

/// 200 rows of two inputs. `y` gets the first and a noise from 0 to 1.
fn table(measured: usize, y: impl Fn(usize, f64, f64) -> f64) -> Lab {
    let row = |i: usize| {
        let [a, b] = [0.618_034, 0.414_214].map(|step| (i as f64 * step).fract());
        let noise = ((i as f64 * 12.9898).sin() * 43_758.545).fract().abs();
        format!(
            "{a:.5},{b:.5},{}\n",
            if i < measured { y(i, a, noise).to_string() } else { String::new() }
        )
    };
    Lab::with("t.csv", format!("a,b,y\n{}", String::from_iter((0..200).map(row))))
}

fn status(lab: &Lab) -> serde_json::Value {
    lab.json("status t.csv -t y")["targets"][0].take()
}

#[test]
fn advice_follows_the_labels() {
    let curve = |_, a: f64, noise: f64| (12.0 * a).sin() + 0.4 * noise;
    for (measured, verdict) in
        [(0, "too-few"), (4, "too-few"), (12, "go-on"), (120, "little-gain"), (200, "complete")]
    {
        let status = status(&table(measured, curve));
        assert_eq!(
            (status["verdict"].as_str(), status["rmse"].is_null()),
            (Some(verdict), measured == 0),
            "{status}"
        );
    }
    assert!(status(&table(20, |_, _, _| 3.0))["rmse"].is_null());
    let noise = status(&table(80, |_, _, noise| noise));
    assert!(noise["advice"].as_str().unwrap().contains("inputs say little"), "{noise}");
    let [low, stated, high] =
        ["rmse_low", "rmse", "rmse_high"].map(|key| noise[key].as_f64().unwrap() * 12f64.sqrt());
    assert!(low < 1.0 && 1.0 < high && (stated - 1.0).abs() < 0.25);
}

#[test]
fn the_input_that_matters_and_a_typing_error_are_found() {
    let line = |a: f64, noise: f64| 20.0 + 30.0 * a + noise;
    let clean = status(&table(30, |_, a, noise| line(a, noise)));
    assert!(clean["inputs"][0]["name"] == "a" && clean["inputs"][0]["share"].as_f64() > Some(0.95));
    assert_eq!(clean["suspects"], serde_json::json!([]));
    assert!(
        (clean["mean_guess_rmse"].as_f64().unwrap() / (30.0 / 12f64.sqrt()) - 1.0).abs() < 0.05
    );
    for factor in [10.0, 0.7] {
        let slip = status(&table(30, |row, a, noise| {
            line(a, noise) * if row == 9 { factor } else { 1.0 }
        }));
        assert!(slip["suspects"][0]["row"] == 11 && slip["suspects"][1].is_null(), "{slip}");
    }
}

#[test]
fn a_label_that_is_left_out_and_an_untried_input_are_named() {
    let lab = Lab::with(
        "t.csv",
        "x,t,y\n10,1,21\n20,1,23\n30,1,26\n40,1,280\n50,1,30\n60,1,33\n70,1,35\n80,2,\n",
    );
    let status = lab.json("status t.csv -t y");
    assert_eq!(status["targets"][0]["suspects"][0]["row"], 5);
    assert!(status["targets"][0]["advice"].as_str().unwrap().contains("assumes that row 5"));
    assert!(status["notes"][0].as_str().unwrap().contains("one value of \"t\","));
    assert!(lab.run("predict t.csv -t y").err.contains("one value of \"t\","));
    lab.write("other.csv", "x,t\n30,120 min\n");
    lab.assert_fails("predict t.csv -t y --on other.csv", 1, &["\"min\" here and no unit"]);
}

#[test]
fn simulate_sets_each_strategy_beside_random_rows() {
    let lab = Lab::with("t.csv", Grid::example("autompg --full").text());
    let result = lab.table("simulate t.csv -t mpg --model ridge --strategy rd-emcm --strategy igs --budget 24 --html page.html");
    let last = Vec::from_iter(result.0.iter().filter(|row| row[3] == "24"));
    assert_eq!(Vec::from_iter(last.iter().map(|row| &row[1])), ["random", "rd-emcm", "igs"]);
    assert!(
        last[0][7] == "0" && last[1][7].parse::<f64>().unwrap() > 2.0 && last[1][6] == last[0][4]
    );
    assert_eq!(lab.read("page.html").matches("<svg").count(), 3);
}

#[test]
fn simulate_warns_of_a_leak_and_refuses_a_constant() {
    assert!(
        table(200, |_, a, noise| (5.0 * a).exp() + 0.01 * noise)
            .run("simulate t.csv -t y --runs 1")
            .err
            .contains("\"a\" is used as an input, and nearly determines")
    );
    assert!(
        !table(200, |_, a, noise| a + noise)
            .run("simulate t.csv -t y --runs 1")
            .err
            .contains("Warning")
    );
    table(200, |_, _, _| 1.0).assert_fails("simulate t.csv -t y", 1, &["constant"]);
    table(3, |_, a, _| a).assert_fails("simulate t.csv -t y", 1, &["3 results"]);
}

#[test]
fn pages_keep_the_users_text_as_text() {
    let lab = Lab::with(
        "t.csv",
        factorial(|id| if id % 2 == id / 16 { id.to_string() } else { String::new() })
            .replace("cure,y", "<b>cure,<script>y")
            .replace("wet", "<img>"),
    );
    for command in ["status", "simulate --runs 1"] {
        lab.run(&format!("{command} t.csv -t <script>y --html page.html"));
        let page = lab.read("page.html");
        assert!(
            page.contains("script")
                && ["<script", "<b>", "<img", "src=", "<link"]
                    .iter()
                    .all(|tag| !page.contains(tag))
        );
    }
}

#[test]
fn a_computed_price_is_no_cause_and_effects_are_the_true_ones() {
    let made = Made::new(200, 1, |[a, b, _], noise| 50.0 + 20.0 * a - 10.0 * b + 0.2 * noise);
    let line = |(row, [a, b, c]): (usize, &[f64; 3])| {
        format!(
            "{a},{b},{c},{:.3},{}\n",
            4.0 * a - b + c,
            if row < 30 { made.y[row].to_string() } else { String::new() }
        )
    };
    let status = Lab::with(
        "t.csv",
        format!("a,b,c,price,y\n{}", String::from_iter(made.x.iter().enumerate().map(line))),
    )
    .json("status t.csv -t y");
    assert!(
        status["notes"][0]
            .as_str()
            .unwrap()
            .starts_with("\"price\" moves together with \"a\", \"b\", \"c\""),
        "{status}"
    );
    let slope = |effect: &serde_json::Value| {
        let rise = |key: &str| {
            effect["points"][8][key].as_f64().unwrap() - effect["points"][0][key].as_f64().unwrap()
        };
        format!("{} {:.0}", effect["name"], rise("predicted") / rise("value"))
    };
    assert_eq!(
        Vec::from_iter(status["targets"][0]["effects"].as_array().unwrap().iter().map(slope)),
        ["\"a\" 20", "\"b\" -10"]
    );
}

#[test]
fn a_validation_is_the_error_of_the_predictions() {
    let truth = |[a, b, _]: [f64; 3], noise| 5.0 + a * a + b + 0.1 * noise;
    let test = Made::new(50, 2, |x, noise| truth(x, noise) + 0.5);
    let lab = Lab::with("t.csv", Made::new(60, 3, truth).measured(30));
    lab.write("test.csv", test.measured(50));
    let found =
        lab.json("status t.csv -t y --on test.csv --html page.html")["targets"][0]["validation"]
            .take();
    let predicted = lab.table("predict t.csv -t y --on test.csv").numbers::<f64>("y_predicted");
    let figure = |key: &str| found[key].as_f64().unwrap();
    assert!(
        (figure("rmse") - test.error(&predicted, 0)).abs() < 1e-9
            && (figure("bias") - mean(predicted) + mean(test.y.clone())).abs() < 1e-9
    );
    assert!(
        found["rows"] == 50
            && (figure("slope") - 1.0).abs() < 0.15
            && figure("coverage") < 0.1
            && figure("r2") < 0.0,
        "{found}"
    );
    let page = lab.read("page.html");
    let checksum = fewlabel_datasets::sha256(lab.read("test.csv").as_bytes());
    assert!(
        [&checksum, env!("CARGO_PKG_VERSION"), "Date: 20", "<td>51</td>"]
            .iter()
            .all(|part| page.contains(part))
    );
    lab.write("test.csv", test.measured(0));
    lab.assert_fails("status t.csv -t y --on test.csv", 1, &["nothing to compare"]);
}
