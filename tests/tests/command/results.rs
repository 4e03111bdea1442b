//! Results as laboratories get them: trends, zeros, limits, repeats, bounds and failures.

use crate::lab::{Grid, Lab};
use crate::made::{Dice, Made, mean};

fn predictions(csv: &str, options: &str) -> [Vec<f64>; 3] {
    let grid = Lab::with("t.csv", csv).table(&format!("predict t.csv -t y {options}"));
    ["y_predicted", "y_low", "y_high"].map(|name| grid.numbers(name))
}

fn status(csv: &str) -> serde_json::Value {
    Lab::with("t.csv", csv).json("status t.csv -t y")["targets"][0].take()
}

#[test]
fn a_rising_trend_goes_on() {
    for truth in [|x: f64| x * x, |x: f64| 10.0 * (0.3 * x).exp(), |x: f64| x.powi(3) + 5.0] {
        let line = |x: f64| {
            format!("{x},{}\n", if x < 10.0 { truth(x).to_string() } else { String::new() })
        };
        let [value, low, high] = predictions(
            &format!("x,y\n{}", String::from_iter((1..16).map(|x| line(f64::from(x) + 0.5)))),
            "",
        );
        for row in 8..15 {
            let y = truth(row as f64 + 1.5);
            assert!(
                (value[row] / y - 1.0).abs() < 0.1 || (low[row]..=high[row]).contains(&y),
                "{value:?} {high:?} for {y}"
            );
            assert!(high[row] > high[row - 1]);
        }
    }
}

#[test]
fn tiny_yields_do_not_blow_the_others_up() {
    for seed in 0..6 {
        let made = Made::new(300, seed, |[a, b, c], noise| {
            1.0 - (-(12.0 * (a - 0.5) + 3.0 * (9.0 * b).sin() + c + noise).exp()).exp()
        });
        let [value, ..] = predictions(&made.measured(30), "");
        assert!(
            made.error(&value, 30) < made.error(&[mean(made.y.clone()); 300], 30)
                && value.iter().all(|&value| value < 1.6),
            "{seed}"
        );
    }
}

#[test]
fn large_results_among_zeros_are_kept() {
    for truth in [
        |[a, b, _]: [f64; 3], noise: f64| (9.0 * a + 2.0 * b - 6.0 + 0.1 * noise).exp().floor(),
        |[a, b, _]: [f64; 3], noise: f64| (a + b - 1.45 + 0.01 * noise).max(0.0),
    ] {
        let made = Made::new(300, 1, truth);
        let status = status(&made.measured(40));
        assert!(
            status["suspects"]
                .as_array()
                .unwrap()
                .iter()
                .all(|suspect| suspect["set_aside"] == false),
            "{status}"
        );
        let error = made.error(&predictions(&made.measured(40), "")[0], 40);
        assert!(
            (0.33..3.0).contains(&(status["rmse"].as_f64().unwrap() / error)),
            "{} for {error}",
            status["rmse"]
        );
    }
}

#[test]
fn a_far_result_has_the_same_hearing_at_any_count() {
    for rows in [40, 450] {
        let made = Made::new(rows, 2, |[a, ..], noise| 2.0 * a + 0.01 * noise).measured(rows);
        let is_set_aside =
            |line: &str| status(&format!("{made}{line}"))["suspects"][0]["set_aside"] == true;
        assert_eq!(
            ["4,0.5,0.5,8\n", "50,0.5,0.5,100\n", "0.5,0.5,0.5,8\n"].map(is_set_aside),
            [false, false, true],
            "{rows}"
        );
    }
}

#[test]
fn a_sentinel_harms_no_other_row_and_is_named() {
    let mut made = Made::new(200, 3, |[a, b, _], noise| 3.0 * a + (5.0 * b).sin() + 0.1 * noise);
    let clean = made.error(&predictions(&made.measured(40), "")[0], 60);
    for (row, far) in [(50, 99999.0), (50, -999.0), (5, 9999.0)] {
        let ordinary = std::mem::replace(&mut made.x[row][0], far);
        let ran = Lab::with("t.csv", made.measured(40)).run("predict t.csv -t y");
        assert!(
            ran.err.contains(&format!("In row {}, \"{far}\" under \"a\"", row + 2)),
            "{}",
            ran.err
        );
        assert!(
            made.error(&Grid::parse(&ran.out).numbers("y_predicted"), 60) < 1.5 * clean,
            "{far}"
        );
        made.x[row][0] = ordinary;
    }
}

#[test]
fn bounds_hold_and_are_named() {
    let made = Made::new(200, 4, |[a, b, _], noise| {
        (150.0 * a - 40.0 * b + 4.0 * noise).clamp(0.0, 100.0)
    });
    let csv = made.csv(|row, y| if row < 30 { format!("{y:.1}%") } else { String::new() });
    let lab = Lab::with("t.csv", &csv);
    let notes = lab.run("predict t.csv -t y").err;
    assert!(notes.contains("--bounds y=0..100") && notes.contains("--bounds y=.."), "{notes}");
    for model in ["gp", "ridge"] {
        let all = |bounds: &str| predictions(&csv, &format!("--model {model} {bounds}")).concat();
        assert!(
            all("").iter().all(|&figure| figure >= 0.0)
                && all("--bounds y=..").iter().any(|&figure| figure < 0.0)
        );
        assert!(all("--bounds y=0..100").iter().all(|figure| (0.0..=100.0).contains(figure)));
    }
    assert!(lab.run("predict t.csv -t y --bounds y=0..98").err.contains("just past its bounds"));
    lab.write("far.csv", format!("{csv}0.5,0.5,0.5,520%\n"));
    lab.assert_fails("predict far.csv -t y --bounds y=0..100", 1, &["row 202", "520", "100"]);
    lab.assert_fails("predict t.csv -t y --bounds y=9..1", 2, &["reversed"]);
    lab.assert_fails("predict t.csv -t y --bounds z=0..1", 1, &["\"z\" is not a target"]);
}

#[test]
fn limits_teach_more_than_leaving_them_out_or_taking_them_as_values() {
    let made = Made::new(300, 5, |[a, b, c], noise| 20.0 + 10.0 * a - 6.0 * b + 3.0 * c + noise);
    let with = |beyond: &str| {
        made.csv(|row, y| {
            if row >= 24 {
                String::new()
            } else if y > 22.5 {
                beyond.into()
            } else {
                y.to_string()
            }
        })
    };
    let [limit, skipped, value] =
        [">22.5", "skip", "22.5"].map(|beyond| made.error(&predictions(&with(beyond), "")[0], 24));
    assert!(limit < skipped && limit < 0.6 * value, "{limit} {skipped} {value}");
    let figures = predictions(&with(">22.5"), "");
    assert!((0..24).all(|row| made.y[row] <= 22.5 || figures[1][row] >= 22.5));
    for spelling in [">= 22.5", "≥22.5 MPa"] {
        assert_eq!(predictions(&with(spelling), ""), figures);
    }
    Lab::with("t.csv", with("> high")).assert_fails(
        "predict t.csv -t y",
        1,
        &["column \"y\"", "\"> high\""],
    );
}

#[test]
fn repeats_are_the_same_however_they_are_entered() {
    let table = |first: &str, more: &str| {
        format!("id,x,y\np,1.5,{first}\nq,2.5,120\nr,4,151\ns,5,170\nt,3,\n{more}")
    };
    let lab = Lab::with("cell.csv", table("101; 104;99", ""));
    lab.write("rows.csv", table("104", "u,1.5,99\nv,1.5,101\n"));
    lab.write("open.csv", table("", ""));
    lab.write("one.csv", table("101", ""));
    lab.write("ids.csv", "id,y\np,99\np,101\np,104\n");
    lab.write("log.csv", "id,y,entered_as\np,7,Correction\np,104,correction\np,99; 101,repeat\n");
    for table in ["cell.csv", "rows.csv", "open.csv --labels ids.csv", "one.csv --labels log.csv"] {
        let status = lab.json(&format!("status {table} -t y --id id"));
        assert!(
            (status["targets"][0]["repeatability"].as_f64().unwrap() - (19f64 / 3.0).sqrt()).abs()
                < 1e-9,
            "{table}"
        );
    }
    let own = |options: &str| {
        ["y_predicted", "y_low"].map(|name| {
            lab.table(&format!("predict cell.csv -t y {options}")).numbers::<f64>(name)[0]
        })
    };
    assert!(own("").iter().all(|figure| (figure - 304.0 / 3.0).abs() < 1e-9));
    assert!(own("--fitted")[1] < own("--fitted")[0] - 1.0);
    lab.assert_fails(
        "status one.csv --labels ids.csv -t y --id id",
        1,
        &["differs from \"101\"", "entered_as"],
    );
}

/// Six batches of eight. Returns the failures in the last three.
fn late_failures(made: &Made, fails: fn([f64; 3]) -> bool, options: &str) -> usize {
    let lab = Lab::new();
    let mut picks = Vec::new();
    for _ in 0..6 {
        lab.write(
            "t.csv",
            made.csv(|row, y| {
                if !picks.contains(&row) {
                    String::new()
                } else if fails(made.x[row]) {
                    "Gel".into()
                } else {
                    y.to_string()
                }
            }),
        );
        picks.extend(
            lab.table(&format!("suggest t.csv -t y -n 8 --failed gel {options}"))
                .numbers::<usize>("row")
                .iter()
                .map(|row| row - 2),
        );
    }
    picks[24..].iter().filter(|&&row| fails(made.x[row])).count()
}

#[test]
fn fewer_runs_fail_than_with_random_rows_whatever_the_region() {
    let regions: [fn([f64; 3]) -> bool; 4] = [
        |[a, b, _]| a * b > 0.4,
        |[a, ..]| !(0.15..0.85).contains(&a),
        |[a, b, _]| (a - 0.5).hypot(b - 0.5) < 0.3,
        |[a, b, c]| a + b + c < 1.6,
    ];
    for (region, fails) in regions.into_iter().enumerate() {
        let tables = Vec::from_iter((0..3).map(|seed| {
            Made::new(400, seed, |[a, b, c], noise| a + (4.0 * b).sin() * c + 0.05 * noise)
        }));
        let own: usize = tables.iter().map(|made| late_failures(made, fails, "")).sum();
        let random = 72.0 * mean(tables[0].x.iter().map(|&x| f64::from(fails(x))));
        assert!((own as f64) < 0.75 * random, "region {region}: {own} for {random}");
    }
}

#[test]
fn only_failures_teach_where_runs_fail() {
    let made = Made::new(300, 6, |[a, b, _], noise| a + b + 0.1 * noise);
    let with = |word: &str| {
        made.csv(|row, y| {
            if row >= 50 {
                String::new()
            } else if made.x[row][0] > 0.7 {
                word.into()
            } else {
                y.to_string()
            }
        })
    };
    let chances = Lab::with("t.csv", with("FAILED"))
        .table("predict t.csv -t y")
        .numbers::<f64>("success_chance");
    assert!(
        mean((50..300).map(|row| (chances[row] - f64::from(made.x[row][0] <= 0.7)).powi(2))) < 0.06
    );
    assert!(
        !Lab::with("t.csv", with("skip")).run("predict t.csv -t y").out.contains("success_chance")
    );
    let counts = status(&with("failed"));
    assert!(counts["failed"].as_u64() > Some(5) && counts["failed"] == counts["skipped"]);
}

#[test]
fn picks_do_not_crowd_at_the_edge_of_skipped_rows() {
    let made = Made::new(600, 7, |[a, b, _], noise| a + (3.0 * b).sin() + 0.05 * noise);
    let csv = made.csv(|row, y| {
        if made.x[row][0] > 0.4 {
            "skip".into()
        } else if row < 30 {
            y.to_string()
        } else {
            String::new()
        }
    });
    let picked = Lab::with("t.csv", csv).table("suggest t.csv -t y -n 10").numbers::<f64>("a");
    assert!((0.12..0.28).contains(&mean(picked.clone())), "{picked:?}");
}

#[test]
fn ridge_is_honest_with_hardly_more_labels_than_inputs() {
    for labels in [3, 4, 5, 8] {
        let coverage = |seed| {
            let made =
                Made::new(60, seed, |[a, b, c], noise| a - 2.0 * b + (4.0 * c).sin() + 0.2 * noise);
            let [_, low, high] = predictions(&made.measured(labels), "--model ridge --bounds y=..");
            mean((labels..60).map(|row| f64::from((low[row]..=high[row]).contains(&made.y[row]))))
        };
        assert!(mean((0..25).map(coverage)) > 0.82, "{labels}");
    }
}

#[test]
fn trust_names_the_column() {
    let mut dice = Dice::new(8);
    let mut line = |row: usize| {
        let size = dice.uniform();
        let kind = row % 2;
        format!(
            "{size},{},{},{},{}\n",
            size + 0.05 * dice.normal(),
            ["steel", "brass"][kind],
            ["oil", "air"][kind],
            3.0 * size + 0.1 * dice.normal()
        )
    };
    let lab = Lab::with(
        "t.csv",
        format!(
            "size,mass,metal,quench,y\n{}0.5,0.5,zinc,oil,\n",
            String::from_iter((0..40).map(&mut line))
        ),
    );
    let cases = [
        ("0.5,0.52,steel,oil", "inside", ""),
        ("1.08,1.08,steel,oil", "edge", "is above the highest"),
        ("0.5,1980,steel,oil", "outside", "mass is above"),
        ("0.5,0.5,zinc,oil", "outside", "metal = zinc"),
        ("0.5,0.5,gold,oil", "outside", "level of metal"),
        ("0.5,0.5,steel,air", "outside", "metal = steel together with quench = air"),
        ("0.15,0.85,brass,air", "outside", "this mass together with this size"),
    ];
    lab.write(
        "new.csv",
        format!("size,mass,metal,quench\n{}", cases.map(|case| case.0).join("\n")),
    );
    let grid = lab.table("predict t.csv -t y --on new.csv");
    for (row, (inputs, trust, reason)) in cases.into_iter().enumerate() {
        assert!(
            grid.column("trust")[row] == trust && grid.column("trust_reason")[row].contains(reason),
            "{inputs}: {:?}",
            grid.0[row + 1]
        );
    }
    lab.run("predict t.csv -t y -o back.csv");
    assert!(
        lab.run("status back.csv -t y")
            .err
            .contains("Categorical inputs: metal (3 levels), quench (2 levels).")
    );
}

/// Two overlapping bands under scatter and a drifting baseline. `y` is the first one's height.
fn spectra(count: usize, seed: u64, measured: usize, odd: fn(&mut Vec<f64>)) -> (String, Vec<f64>) {
    let mut dice = Dice::new(seed);
    let mut csv = format!(
        "{}y\n",
        String::from_iter((0..80).map(|channel| format!("wl{},", 900 + 5 * channel)))
    );
    let heights = Vec::from_iter((0..count).map(|_| 12.0 + dice.normal()));
    for (row, height) in heights.iter().enumerate() {
        let [other, gain, offset, slope] = [(); 4].map(|()| dice.normal());
        let band = |at: f64, centre: f64| (-((at - centre) / 7.0).powi(2)).exp() / 100.0;
        let pure = |at: f64| {
            height * band(at, 30.0)
                + (15.0 + other) * band(at, 38.0)
                + (85.0 - height - other) * band(at, 58.0)
        };
        let mut values = Vec::from_iter((0..80).map(f64::from).map(|at| {
            pure(at) * (0.2 * gain).exp() + 0.05 * offset + 3e-4 * slope * at + 1e-4 * dice.normal()
        }));
        odd(&mut values);
        csv += &format!(
            "{}{}\n",
            String::from_iter(values.iter().map(|value| format!("{value:.5},"))),
            if row < measured {
                (height + 0.03 * dice.normal()).to_string()
            } else {
                String::new()
            }
        );
    }
    (csv, heights)
}

#[test]
fn spectra_are_corrected_for_scatter_and_odd_ones_are_outside() {
    let (csv, heights) = spectra(150, 9, 30, |_| ());
    let error = |options| {
        mean(
            predictions(&csv, options)[0]
                .iter()
                .zip(&heights)
                .skip(30)
                .map(|(value, y)| (value - y).powi(2)),
        )
        .sqrt()
    };
    assert!(error("") < 0.05 && error("") < 0.5 * error("--spectrum none"), "{}", error(""));
    assert_eq!(error(""), error("--spectrum wl900..wl1295"));
    let lab = Lab::with("t.csv", &csv);
    let outside = |odd| {
        lab.write("new.csv", spectra(40, 10, 0, odd).0);
        lab.table("predict t.csv -t y --on new.csv")
            .column("trust")
            .iter()
            .filter(|&&trust| trust == "outside")
            .count()
    };
    assert!(outside(|_| ()) <= 2);
    let odd: [fn(&mut Vec<f64>); 5] = [
        |v| v.fill(0.3),
        |v| v.reverse(),
        |v| v[11] += 0.02,
        |v| v.rotate_left(1),
        |v| v.iter_mut().for_each(|value| *value *= 100.0),
    ];
    assert_eq!(odd.map(outside), [40; 5]);
}

#[test]
fn a_first_row_with_no_number_in_it_is_no_row_of_units() {
    for result in ["failed", "pending", "skip", "<0.5", "4; 5", "gelled"] {
        let lab =
            Lab::with("t.csv", format!("base,ligand,y\nA,P,{result}\nA,Q,1\nB,P,2\nB,Q,3\nC,P,\n"));
        assert_eq!(
            lab.table("suggest t.csv -t y --failed gelled").column("row"),
            ["6"],
            "{result}"
        );
    }
}
