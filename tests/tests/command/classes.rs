//! Targets of classes, and texts and embeddings as inputs.

use crate::lab::{Grid, Lab};
use crate::made::{Dice, Made, mean};

/// A rare class sits in one corner.
fn kind([a, b, _]: [f64; 3]) -> &'static str {
    match (a > 0.75 && b > 0.75, a + 0.3 * b > 0.6) {
        (true, _) => "cracked",
        (_, true) => "pass",
        _ => "failed",
    }
}

fn table(made: &Made, is_labelled: impl Fn(usize) -> bool) -> String {
    made.csv(|row, _| if is_labelled(row) { kind(made.x[row]).into() } else { String::new() })
}

fn play(lab: &Lab, made: &Made, options: &str, batches: usize) -> Vec<usize> {
    let mut picks = Vec::new();
    for _ in 0..batches {
        lab.write("t.csv", table(made, |row| picks.contains(&row)));
        picks.extend(
            lab.table(&format!("suggest t.csv -n 10 {options}"))
                .numbers::<usize>("row")
                .iter()
                .map(|row| row - 2),
        );
    }
    lab.write("t.csv", table(made, |row| picks.contains(&row)));
    picks
}

#[test]
fn a_campaign_from_no_labels_finds_the_rare_class_and_knows_its_accuracy() {
    let made = Made::new(500, 1, |_, _| 0.0);
    let lab = Lab::new();
    let picks = play(&lab, &made, "-t y", 6);
    let predicted = lab.table("predict t.csv -t y");
    let open = || (0..500).filter(|row| !picks.contains(row));
    let classes = predicted.column("y_predicted");
    let accuracy = mean(open().map(|row| f64::from(classes[row] == kind(made.x[row]))));
    let status = &lab.json("status t.csv -t y --html p.html")["targets"][0];
    assert!(
        accuracy > 0.95 && (status["accuracy"].as_f64().unwrap() - accuracy).abs() < 0.08,
        "{accuracy} {status}"
    );
    assert_eq!(
        [&status["classes"][0]["name"], &status["classes"][1]["name"]],
        ["cracked", "failed"]
    );
    assert!(
        status["rmse"].is_null()
            && status["failed"] == 0
            && status["accept_share"].as_f64() > Some(0.5)
    );
    assert!(open().all(|row| predicted.column("y_difficulty")[row].is_empty()));
    // What we add never becomes an input.
    lab.write(
        "pasted.csv",
        predicted.0.iter().map(|row| row[..8].join(",") + "\n").collect::<String>(),
    );
    assert!(lab.run("suggest pasted.csv -t y").err.contains("Numeric inputs: a, b, c.\nLeft out"));
    lab.write("test.csv", table(&Made::new(200, 9, |_, _| 0.0), |_| true));
    assert!(
        lab.json("status t.csv -t y --on test.csv")["targets"][0]["validation"]["accuracy"]
            .as_f64()
            > Some(0.9)
    );
}

#[test]
fn a_required_class_is_sought_also_beside_a_numeric_goal() {
    let made = Made::new(500, 2, |_, _| 0.0);
    let lab = Lab::new();
    let picks = play(&lab, &made, "--require y=cracked", 4);
    assert!(picks.iter().filter(|&&row| kind(made.x[row]) == "cracked").count() >= 12);
    assert_eq!(lab.table("best t.csv --require y=cracked -n 1").column("y_estimate")[0], "cracked");
    let both = |row: usize, _| {
        if row < 40 { format!("{},{}", kind(made.x[row]), made.x[row][0]) } else { ",".into() }
    };
    lab.write("t.csv", made.csv(both).replace(",y\n", ",y,z\n"));
    let batch = lab.table("suggest t.csv --require y=failed --maximize z");
    // The highest rows of that class lie between 0.45 and 0.6. Once one is pending, only long shots can gain.
    assert!((0.45..0.65).contains(&batch.numbers::<f64>("a")[0]));
    assert_eq!(batch.column("y_predicted")[0], "failed");
    assert_eq!(
        lab.table("predict t.csv -t y -t z").0[0][6..10],
        ["y_predicted", "y_confidence", "y_difficulty", "z_predicted"]
    );
    lab.run("status t.csv --require y=failed --maximize z --html p.html");
}

#[test]
fn a_wrong_label_is_the_most_difficult() {
    let made = Made::new(150, 3, |_, _| 0.0);
    let wrong = (0..150).find(|&row| made.x[row][0] < 0.1).unwrap();
    let lab = Lab::with(
        "t.csv",
        made.csv(|row, _| if row == wrong { "pass" } else { kind(made.x[row]) }.into()),
    );
    assert_eq!(lab.json("status t.csv -t y")["targets"][0]["doubtful"][0]["row"], wrong + 2);
}

#[test]
fn words_become_classes_only_when_nothing_else_can_be_meant() {
    let lab = Lab::new();
    let run = |cells: &[&str], options: &str| {
        lab.write(
            "t.csv",
            format!(
                "x,y\n{}9.5,\n",
                String::from_iter(
                    cells.iter().zip(0..).map(|(cell, row)| format!("{row}.5,{cell}\n"))
                )
            ),
        );
        lab.feed(&format!("predict t.csv -t y {options}"), "")
    };
    let cases: [(&[&str], &str, i32, &str); 10] = [
        (&["Pass", "failed", "pass ", "pass", "skip"], "", 0, "Classes of y: failed, pass."),
        (&["pass", "pass", "pass", "pas", "fail"], "", 0, "It may be a slip for \"pass\""),
        (&["1", "2", "1.0"], "--classes y=1,2", 0, "Classes of y: 1, 2."),
        (&["1", "2", "3", "broke", "lost"], "", 1, "row 5"),
        (&["<5", "broke"], "", 1, "row 3"),
        (&["~5", "5-6"], "", 1, "row 2"),
        (&["good", "bad", "good", "7"], "", 1, "row 5, column \"y\": \"7\" is no word"),
        (
            &["good", "bda"],
            "--classes y=good,bad",
            1,
            "row 3, column \"y\": \"bda\" is none of the classes",
        ),
        (&["good", "bad"], "--strategy igs", 2, "igs needs numbers"),
        (&["good", "bad"], "--maximize y", 1, "row 2"),
    ];
    for (cells, options, code, part) in cases {
        let ran = run(cells, options);
        assert!(ran.code == Some(code) && ran.err.contains(part), "{cells:?}: {}", ran.err);
    }
    assert!(!run(&["failed", "gelled"], "--failed gelled").err.contains("Classes"));
}

#[test]
fn the_prompt_takes_keys_that_keep_their_meaning() {
    let lab = Lab::with("t.csv", "id,x,y\na,1.5,oak\nb,2.5,pine\nc,3.5,\nd,4.5,\ne,5.5,\n");
    let ran = lab.feed("label t.csv -t y --id id --labels l.csv", "ash\nash\n1\nundo\n2\n3\n");
    assert!(
        ran.out.contains("[1] oak  [2] pine  [3] ash") && ran.err.contains("type it again"),
        "{}{}",
        ran.out,
        ran.err
    );
    assert_eq!(Grid::parse(&lab.read("l.csv")).column("y"), ["ash", "pine", "ash"]);
}

#[test]
fn texts_are_learnt_in_any_script() {
    let topics = [
        ["my card is lost", "lost the card", "card stolen"],
        ["返金してください", "返金がまだです", "返金を希望します"],
    ];
    let line = |row: usize| {
        format!(
            "{} {},{}\n",
            topics[row % 2][row % 3],
            row * 37,
            if row < 4 { ["card", "refund"][row % 2] } else { "" }
        )
    };
    let lab = Lab::with("t.csv", format!("message,y\n{}", String::from_iter((0..60).map(line))));
    assert_eq!(
        lab.table("predict t.csv -t y --text message").column("y_predicted"),
        ["card", "refund"].repeat(30)
    );
    lab.write("new.csv", "message\nWhere is my CARD?\n至急返金\n");
    assert_eq!(
        lab.table("predict t.csv -t y --text message --on new.csv").column("y_predicted"),
        ["card", "refund"]
    );
    lab.assert_fails("suggest t.csv -t y --ignore message", 1, &["no column can be an input"]);
}

fn npy(shape: &str, is_by_column: &str, values: impl Iterator<Item = f32>) -> Vec<u8> {
    let header = format!(
        "{:<117}\n",
        format!("{{'descr': '<f4', 'fortran_order': {is_by_column}, 'shape': {shape}, }}")
    );
    [
        b"\x93NUMPY\x01\x00\x76\x00",
        header.as_bytes(),
        &Vec::from_iter(values.flat_map(f32::to_le_bytes)),
    ]
    .concat()
}

#[test]
fn embeddings_serve_numbers_too_and_bad_ones_are_named() {
    let mut dice = Dice::new(4);
    let vectors = Vec::from_iter((0..100 * 20).map(|_| dice.normal() as f32));
    let y = |row: usize| f64::from(vectors[20 * row] - vectors[20 * row + 7]);
    let lines = (0..100).map(|row| {
        format!("s{row},{}\n", if row < 50 { y(row).to_string() } else { String::new() })
    });
    let lab = Lab::with("t.csv", format!("id,y\n{}", String::from_iter(lines)));
    let line = "predict t.csv -t y --embeddings v.npy";
    lab.write("v.npy", npy("(100, 20)", "False", vectors.iter().copied()));
    let predicted = lab.table(line);
    assert!(
        predicted
            .numbers::<f64>("y_predicted")
            .iter()
            .enumerate()
            .all(|(row, value)| (value - y(row)).abs() < 0.3)
    );
    lab.write(
        "v.npy",
        npy("(100, 20)", "True", (0..2000).map(|i| vectors[20 * (i % 100) + i / 100])),
    );
    assert_eq!(lab.table(line), predicted);
    let with_nan =
        vectors.iter().enumerate().map(|(i, &value)| if i == 65 { f32::NAN } else { value });
    let cases = [
        (npy("(100, 20)", "False", with_nan), "row 5"),
        (npy("(99, 20)", "False", vectors.iter().copied()), "99 vectors"),
        (npy("(2000,)", "False", vectors.iter().copied()), "its shape is [2000]"),
        (npy("(100, 99999999999)", "False", vectors.iter().copied()), "the header claims"),
        (b"1,2,3".to_vec(), "numpy.save"),
    ];
    for (bytes, part) in cases {
        lab.write("v.npy", bytes);
        lab.assert_fails(line, 1, &["v.npy", part]);
    }
}

#[test]
fn a_simulation_of_classes_beats_random_rows() {
    let lab = Lab::with("t.csv", table(&Made::new(300, 5, |_, _| 0.0), |_| true));
    let result = lab.table("simulate t.csv -t y --runs 3 --budget 40 --batch 10 --html p.html");
    let [own, random] =
        ["error", "random_error"].map(|name| *result.numbers::<f64>(name).last().unwrap());
    assert!(own < 0.7 * random && random < 0.3, "{own} {random}");
}
