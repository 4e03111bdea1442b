//! Seeking the best row of a list.

use crate::lab::{Grid, Lab};
use crate::made::{Made, mean};

/// A peak of 10 at a = 0.7, b = 0.3.
fn peak([a, b, _]: [f64; 3]) -> f64 {
    10.0 - 20.0 * ((a - 0.7).powi(2) + (b - 0.3).powi(2))
}

/// The rows that five batches of four pick. `z` is 100·a, and `price` is 1 + b.
fn play(lab: &Lab, made: &Made, goals: &str) -> Vec<usize> {
    let mut picks = Vec::new();
    for batch in 0..=5 {
        let results = |row: usize, y: f64| {
            if picks.contains(&row) {
                format!("{y},{}", 100.0 * made.x[row][0])
            } else {
                ",".into()
            }
        };
        lab.write(
            "t.csv",
            made.csv(|row, y| format!("{},{:.4}", results(row, y), 1.0 + made.x[row][1]))
                .replace(",y\n", ",y,z,price\n"),
        );
        if batch < 5 {
            picks.extend(
                lab.table(&format!("suggest t.csv -n 4 --inputs a..c {goals}"))
                    .numbers::<usize>("row")
                    .iter()
                    .map(|row| row - 2),
            );
        }
    }
    picks
}

#[test]
fn each_kind_of_goal_finds_its_row() {
    let made = Made::new(400, 1, |x, noise| peak(x) + 0.03 * noise);
    type Merit = fn([f64; 3]) -> f64;
    let cases: [(&str, Merit); 5] = [
        ("--maximize y", peak),
        ("--minimise y", |x| -peak(x)),
        ("--aim y=4", |x| -(peak(x) - 4.0).abs()),
        ("--maximize y --require z=20..50", |x| {
            if (0.2..=0.5).contains(&x[0]) { peak(x) } else { -99.0 }
        }),
        ("--maximize y --require price=1.6..", |x| if x[1] >= 0.6 { peak(x) } else { -99.0 }),
    ];
    for (goals, merit) in cases {
        let lab = Lab::new();
        play(&lab, &made, goals);
        let best = lab.table(&format!("best t.csv --inputs a..c {goals} -n 2"));
        let own = merit(made.x[best.numbers::<usize>("row")[0] - 2]);
        assert!(made.x.iter().filter(|&&x| merit(x) > own).count() < 6, "{goals}");
        assert_eq!(best.column("measured"), ["1", "1", "0", "0"], "{goals}");
        assert_eq!(lab.json(&format!("status t.csv --inputs a..c {goals} --html p.html"))["goal"]["best_row"].to_string(), best.column("row")[0]);
    }
}

#[test]
fn a_trade_off_gives_a_front_and_a_specification_gives_rows_that_meet_it() {
    let made = Made::new(400, 2, |x, noise| peak(x) + 0.03 * noise);
    let lab = Lab::new();
    play(&lab, &made, "--maximize y --minimize z");
    let front = lab.table("best t.csv --inputs a..c --maximize y --minimize z -n 4");
    let [y, z] = ["y_estimate", "z_estimate"].map(|name| front.numbers::<f64>(name)[..4].to_vec());
    assert!(
        y.is_sorted_by(|a, b| a > b) && z.is_sorted_by(|a, b| a > b) && y[0] > 9.3 && z[3] < 10.0,
        "{y:?} {z:?}"
    );
    let picks = play(&lab, &made, "--require y=8..9 --require z=..60");
    assert!(
        picks[8..]
            .iter()
            .filter(|&&row| (8.0..=9.0).contains(&made.y[row]) && made.x[row][0] <= 0.6)
            .count()
            >= 8
    );
}

#[test]
fn a_lucky_reading_is_not_the_best_and_a_close_call_asks_for_a_repeat() {
    let mut made = Made::new(80, 3, |x, noise| peak(x) + 0.7 * noise);
    let lucky = (0..80).find(|&row| (7.0..8.0).contains(&peak(made.x[row]))).unwrap();
    made.y[lucky] = made.y.iter().copied().fold(0.0, f64::max) + 0.1;
    let ran = Lab::with("t.csv", made.measured(80)).run("best t.csv --maximize y");
    assert!(
        peak(made.x[Grid::parse(&ran.out).numbers::<usize>("row")[0] - 2]) > 9.3
            && ran.err.contains("Repeat row"),
        "{}",
        ran.err
    );
}

#[test]
fn costs_shared_settings_and_formulas_shape_a_batch() {
    let made = Made::new(300, 4, |x, noise| peak(x) + 0.03 * noise);
    let lab = Lab::with(
        "t.csv",
        made.csv(|row, y| {
            format!(
                "{},{}",
                100 + 20 * (row % 4),
                if row < 6 { y.to_string() } else { String::new() }
            )
        })
        .replace(",y\n", ",oven,y\n"),
    );
    for goal in ["-t y", "--maximize y"] {
        let batch = |options: &str| lab.table(&format!("suggest t.csv -n 8 {goal} {options}"));
        let cheap = batch("--formula fee=0.05+c --cost fee");
        assert!(mean(cheap.numbers("c")) < 0.5 * mean(batch("").numbers("c")));
        assert!(
            cheap.numbers::<f64>("fee").iter().zip(cheap.numbers::<f64>("c")).all(|(fee, c)| (fee
                - c
                - 0.05)
                .abs()
                < 1e-9)
        );
        let ovens = batch("--same-in-batch oven").numbers::<usize>("oven");
        assert_eq!(ovens, [ovens[0]; 8]);
    }
}

#[test]
fn the_first_batches_try_different_ovens() {
    let tried = String::from_iter(
        (0..8).map(|row| format!("{row},{},{}\n", [140, 160][row % 2], 9 - row.abs_diff(3))),
    );
    let open =
        String::from_iter((0..48).map(|row| format!("{}.5,{},\n", row / 4, 120 + 20 * (row % 4))));
    let lab = Lab::with("tried.csv", format!("x,oven,y\n{tried}"));
    lab.write("t.csv", format!("x,oven,y\n{tried}{open}"));
    lab.write("r.csv", "name,min,max,step\nx,0,12,0.5\noven,120,180,20\n");
    for source in ["t.csv", "tried.csv --ranges r.csv"] {
        let batch = lab.table(&format!("suggest {source} --maximize y --same-in-batch oven -n 4"));
        let ovens = batch.numbers::<usize>("oven");
        assert!(ovens == [120; 4] || ovens == [180; 4], "{ovens:?}");
    }
}

#[test]
fn a_simulation_with_a_goal_beats_random_rows() {
    let lab = Lab::with("t.csv", Made::new(200, 5, |x, _| peak(x)).measured(200));
    let result =
        lab.table("simulate t.csv --maximize y --runs 4 --budget 16 --batch 4 --html p.html");
    let [own, random, best] = ["shortfall", "random_shortfall", "best"]
        .map(|name| *result.numbers::<f64>(name).last().unwrap());
    assert!(own < 0.3 * random && best > 9.8, "{own} {random} {best}");
}

#[test]
fn goals_that_cannot_be_served_are_refused() {
    let lab = Lab::with("t.csv", Made::new(30, 6, |x, _| peak(x)).measured(9));
    let cases: [(&str, i32, &[&str]); 7] = [
        ("--maximize yy", 1, &["no column \"yy\""]),
        ("--maximize y --minimize y", 1, &["--minimize", "two goals"]),
        ("--require y=20..30 --bounds y=0..10", 1, &["--require", "y=0..10"]),
        ("--require y=9..3", 2, &["--require", "reversed"]),
        ("--maximize y --strategy igs", 2, &["igs", "no goals"]),
        ("--maximize y --formula p=2*aa", 1, &["--formula", "\"aa\" is not an input"]),
        ("--maximize y --formula p=a-1 --cost p", 1, &["row 2", "above 0"]),
    ];
    cases.into_iter().for_each(|(goals, code, parts)| {
        lab.assert_fails(&format!("suggest t.csv {goals}"), code, parts)
    });
}

#[test]
fn labels_may_name_their_rows_by_their_inputs() {
    let lab = Lab::with("t.csv", "heat,cure,y\n1.5,wet,\n2.5,wet,\n1.5,dry,\n4,dry,\n");
    lab.write("l.csv", "cure;heat;y\nDry;1,50;7\nwet;2,5;3\nwet;2,5;4\n");
    assert_eq!(
        lab.table("predict t.csv -t y --labels l.csv").numbers::<f64>("y_predicted")[1..3],
        [3.5, 7.0]
    );
    lab.feed("label t.csv -t y --labels new.csv", "5\n6\n");
    assert!(lab.run("status t.csv -t y --labels new.csv").err.contains("2 measured"));
    lab.write("l.csv", "heat,cure,y\n4.1,dry,1\n");
    lab.assert_fails(
        "status t.csv -t y --labels l.csv",
        1,
        &["l.csv, row 2", "nearest is row 5", "\"heat\" is 4"],
    );
}
