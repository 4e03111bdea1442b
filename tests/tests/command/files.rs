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
    for usage in
        ["-n 0", "--strategy best", "-o x.txt", "-o ./t.csv", "--threads 0", "--strategy gs,rd"]
    {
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

#[test]
fn one_run_reports_all_bad_cells() {
    let lab = Lab::with(
        "t.csv",
        factorial(|id| if id < 22 { "n.d.".into() } else { "1".into() })
            .replace("\n3,3,", "\n3,hot,"),
    );
    lab.assert_fails(
        "suggest t.csv -t y",
        1,
        &[
            "row 2, column \"y\"",
            "row 5, column \"heat\"",
            "row 20,",
            "23 cells cannot be read; these are the first 20.",
        ],
    );
}

#[test]
fn a_sheet_of_pending_rows_and_a_second_result_get_advice() {
    let lab = Lab::with("t.csv", factorial(|_| "PENDING".into()));
    assert!(
        lab.run("suggest t.csv -t y")
            .err
            .contains("Empty the cells of the rows that you have not started")
    );
    lab.assert_fails("predict t.csv -t y", 1, &["all are marked pending"]);
    lab.write(
        "t.csv",
        factorial(|id| format!("{},{}.5", id % 4 + id / 7, id * id % 13)).replace(",y", ",y,slump"),
    );
    assert!(
        lab.run("simulate t.csv -t y --runs 1")
            .err
            .lines()
            .last()
            .unwrap()
            .starts_with("Warning: \"slump\" is used as an input")
    );
}

#[test]
fn csv_for_excel_reads_back_as_the_plain_one() {
    let lab = Lab::with("t.csv", factorial(some_results));
    lab.run("predict t.csv -t y --excel comma -o de.csv");
    assert!(
        lab.read("de.csv").starts_with("\u{feff}row;id;")
            && lab.read("de.csv").contains(";wet;1,5;1,5;1,5;1,5;inside;\r\n")
    );
    assert_eq!(
        lab.table("suggest de.csv -t y").column("id"),
        lab.table("suggest t.csv -t y").column("id")
    );
}

#[test]
fn a_wide_table_fits_a_terminal() {
    let line = |row: usize| {
        format!(
            "s{row},{}\n",
            String::from_iter((0..700).map(|j| format!("{}.5,", (row + 1) * j % 17)))
        )
    };
    let lab = Lab::with(
        "t.csv",
        format!(
            "id,{}y\n{}",
            String::from_iter((0..700).map(|j| format!("c{j},"))),
            String::from_iter((0..6).map(line))
        ),
    );
    let shown = lab.run("suggest t.csv -t y --format table").out;
    assert!(
        shown.starts_with("rank  row  id")
            && shown.contains("more columns")
            && shown.lines().all(|line| line.chars().count() < 400),
        "{shown}"
    );
}

#[cfg(unix)]
#[test]
fn the_output_is_checked_first_and_a_link_is_followed() {
    let lab = Lab::with("t.csv", factorial(some_results));
    lab.write("kept.csv", "mine");
    std::fs::set_permissions(
        lab.path("kept.csv"),
        std::os::unix::fs::PermissionsExt::from_mode(0o444),
    )
    .unwrap();
    lab.assert_fails("suggest missing.csv -t y -o kept.csv", 1, &["read-only"]);
    lab.assert_fails("status missing.csv -t y --html no/page.html", 1, &["no such folder"]);
    std::os::unix::fs::symlink("real.csv", lab.path("link.csv")).unwrap();
    lab.run("suggest t.csv -t y -o link.csv");
    assert!(lab.path("link.csv").is_symlink() && lab.read("real.csv").starts_with("rank"));
}
