//! What goes in and out, and what is refused.

use crate::lab::{Grid, Lab, factorial, root, some_results};

#[test]
fn the_users_cells_come_back_as_typed() {
    let text = "Trial\nid;rank;dose;note;y\n007;2;0,50;=1+1;\n008;2;1,5;\u{1b}[2J;3\n";
    let lab = Lab::with("t.csv", text);
    let ran = lab.run("suggest t.csv -t y");
    assert_eq!(ran.out, "rank,row,id,rank_input,dose,note,y\n1,3,007,2,\"0,50\",'=1+1,\n");
    assert!(ran.err.contains("rank_input") && ran.err.contains("Numeric inputs: dose."));
    assert_eq!(lab.feed("suggest - -t y", text).out, ran.out);
    let first = &lab.json("suggest t.csv -t y")[0];
    assert_eq!(
        (first["id"].as_str(), first["dose"].as_f64(), first["note"].as_str()),
        (Some("007"), Some(0.5), Some("=1+1"))
    );
    assert!(!lab.run("predict t.csv -t y --format table").out.contains('\u{1b}'));
}

#[test]
fn another_table_is_matched_by_name() {
    let lab = Lab::with("t.csv", factorial(some_results));
    lab.write("other.csv", "New mixes\nCure;extra;TIME;heat\nWET;a;0;2\nsteam;b;10;1\n");
    let (own, ran) =
        (lab.table("predict t.csv -t y"), lab.run("predict t.csv -t y --on other.csv"));
    let other = Grid::parse(&ran.out);
    assert!(
        (other.numbers::<f64>("y_predicted")[0] - own.numbers::<f64>("y_predicted")[2]).abs()
            < 1e-9
    );
    assert!(other.column("row") == ["3", "4"] && ran.err.contains("no level \"steam\""));
    assert!(
        lab.table("predict t.csv -t y --level 0.5").numbers::<f64>("y_low")[2]
            > own.numbers("y_low")[2]
    );
    lab.write("other.csv", "cure,heat\nwet,1\n");
    lab.assert_fails("predict t.csv -t y --on other.csv", 1, &["other.csv", "\"time\""]);
}

#[test]
fn a_labels_file_counts_as_the_table_does() {
    let lab = Lab::with("whole.csv", factorial(some_results));
    lab.write("t.csv", factorial(|id| if id < 7 { some_results(id) } else { String::new() }));
    lab.write(
        "l.csv",
        format!(
            "id,y\n{}",
            String::from_iter((3..32).rev().map(|id| format!("{id},{}\n", some_results(id))))
        ),
    );
    let line = "suggest t.csv -t y --id id --labels l.csv";
    assert_eq!(lab.run(line).out, lab.run("suggest whole.csv -t y").out);
    let cases: [(&str, &[&str]); 4] = [
        ("id,y\n1,9\n", &["l.csv, row 2", "\"9\"", "\"1.5\" in t.csv, row 3"]),
        ("id,y\n99,9\n", &["l.csv, row 2", "\"99\" is not an ID"]),
        ("id,y,entered_as\n2,9,again\n", &["l.csv, row 2", "repeat, correction"]),
        ("id,yy\n2,9\n", &["l.csv", "did you mean \"yy\""]),
    ];
    for (labels, parts) in cases {
        lab.write("l.csv", labels);
        lab.assert_fails(line, 1, parts);
    }
    lab.write("l.csv", "id,taste\n");
    assert_eq!(lab.table("suggest t.csv -t taste --ignore y --id id --labels l.csv").0.len(), 6);
}

#[test]
fn bad_usage_is_2_and_bad_data_is_1() {
    let lab = Lab::with("t.csv", factorial(some_results));
    lab.assert_fails("suggest t.csv -t hate", 1, &["did you mean \"heat\"", "--new-target"]);
    lab.run("suggest t.csv -t hate --new-target --ignore y");
    lab.assert_fails("suggest missing.csv -t y", 1, &["missing.csv"]);
    lab.assert_fails("suggest t.csv -t y -t Y", 1, &["twice"]);
    lab.assert_fails("suggest t.csv -t y -o nowhere/x.csv", 1, &["nowhere/x.csv"]);
    for usage in [
        "-n 0",
        "--strategy best",
        "--labels l.csv",
        "-o x.txt",
        "-o ./t.csv",
        "--threads 0",
        "--strategy gs,rd",
    ] {
        lab.assert_fails(&format!("suggest t.csv -t y {usage}"), 2, &["error"]);
    }
    lab.assert_fails("status t.csv -t y --html t.csv", 2, &["overwritten"]);
    lab.assert_fails("label t.csv -t y --id id --labels t.csv", 2, &["overwritten"]);
    assert_eq!(lab.read("t.csv"), factorial(some_results));
}

#[test]
fn a_closed_pipe_is_success() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        Lab::new().command("example concrete").stdout(writer).output().unwrap().status.success()
    );
}

#[test]
fn completions_know_the_options() {
    assert!(Lab::new().run("completions bash").out.contains("--new-target"));
}

#[test]
fn run_takes_a_manifest_and_a_users_own_table() {
    let lab = Lab::with(
        "cars.csv",
        format!("My cars\n{}", Grid::example("autompg --full").text().replace(',', ";")),
    );
    let manual = std::fs::read_to_string(root().join("docs/manifests.md")).unwrap();
    lab.write("cars.toml", manual.split("```toml").nth(1).unwrap().split("```").next().unwrap());
    assert!(lab.run("run cars.toml --runs 2").err.contains("\"id\" (an ID)"));
    assert!(Grid::parse(&lab.read("results/cars/auc.csv")).column("strategy").contains(&"rd-emcm"));
}
