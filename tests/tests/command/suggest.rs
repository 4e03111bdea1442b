//! The promises about suggestions.

use crate::lab::{Grid, Lab, factorial, some_results};
use fewlabel::Strategy;
use std::collections::HashSet;

#[test]
fn suggestions_depend_on_content_and_seed_alone() {
    let lab = Lab::with("plain.csv", factorial(some_results));
    let mut turned = Grid::parse(&factorial(some_results));
    turned.0[1..].reverse();
    turned.0.iter_mut().for_each(|row| row.reverse());
    lab.write("turned.csv", turned.text().replace(',', ";").replace('.', ","));
    lab.run("predict plain.csv -t y -o book.xlsx");
    for strategy in Strategy::names() {
        let ids = |file: &str| {
            lab.table(&format!("suggest {file} -t y -n 8 --strategy {strategy}"))
                .numbers::<usize>("id")
        };
        let plain = ids("plain.csv --threads 1");
        assert_eq!([&plain; 2], [&ids("turned.csv --threads 3"), &ids("book.xlsx")], "{strategy}");
    }
    let random =
        |seed| lab.run(&format!("suggest plain.csv -t y --strategy random --seed {seed}")).out;
    assert_ne!(random(0), random(1));
}

#[test]
fn repeats_come_last_and_closed_rows_never() {
    let lab = Lab::with(
        "t.csv",
        "id,a,b,y\nm,0,0,1\np,5,1,pending\nf,9,9,failed\nm2,0,0,\np2,5,1,\nf2,9,9,\nx,2,7,\nx2,2,7,\nz,8,3,\n",
    );
    for strategy in Strategy::names() {
        let ran = lab.run(&format!("suggest t.csv -t y -n 50 --strategy {strategy}"));
        let grid = Grid::parse(&ran.out);
        let ids = grid.column("id");
        assert_eq!(
            HashSet::<&str>::from_iter(ids.clone()),
            ["m2", "p2", "f2", "x", "x2", "z"].into()
        );
        assert_eq!(
            HashSet::<&str>::from_iter(ids[..2].iter().map(|id| &id[..1])),
            ["x", "z"].into(),
            "{strategy}"
        );
        assert!(ran.err.contains("only 6 open rows"));
    }
}

#[test]
fn every_strategy_copes_with_awkward_tables() {
    let wide = |row: usize| {
        String::from_iter((0..30).map(|j| format!("{}.5,", (row * 7 + j * j * (row + 1)) % 11)))
    };
    let header = String::from_iter((0..30).map(|j| format!("{},", 400 + j)));
    let tables = [
        factorial(|_| String::new()),
        factorial(|id| if id < 12 { "5".into() } else { String::new() }),
        factorial(|id| ["1.7e308", "-1.7e308", "1e-320", "", "3"][id % 5].into())
            .replace(",30,", ",1.7e308,")
            .replace(",20,", ",-1.7e308,"),
        format!(
            "{header}y\n{}",
            String::from_iter((0..8).map(|row| format!(
                "{}{}\n",
                wide(row),
                ["1", "", "4", ""][row % 4]
            )))
        ),
    ];
    for text in tables {
        let lab = Lab::with("t.csv", &text);
        for strategy in Strategy::names() {
            let rows = lab
                .table(&format!("suggest t.csv -t y -n 4 --strategy {strategy}"))
                .numbers::<usize>("row");
            assert_eq!(HashSet::<usize>::from_iter(rows).len(), 4, "{strategy} on {text}");
        }
        for model in ["gp", "ridge"] {
            lab.run(&format!("status t.csv -t y --model {model} --html page.html"));
            let predicted = lab.feed(&format!("predict t.csv -t y --model {model}"), "");
            assert!(
                predicted.err.contains("no row is measured")
                    || Grid::parse(&predicted.out)
                        .numbers::<f64>("y_predicted")
                        .iter()
                        .all(|y| y.is_finite())
            );
        }
    }
}

#[test]
fn a_huge_batch_holds_each_open_row_once() {
    let lab = Lab::with("t.csv", Grid::example("autompg").text());
    let ids = lab.table("suggest t.csv -t mpg -n 100000").numbers::<usize>("id");
    assert_eq!((ids.len(), HashSet::<usize>::from_iter(ids).len()), (372, 372));
}

#[test]
fn several_targets_have_a_state_for_each_cell() {
    let lab = Lab::with(
        "t.csv",
        "id,a,y,z\nboth,1.5,1,2\nhalf,2,2,\nbusy,3,pending,\nlost,4,failed,skip\npart,5,failed,\nnew,6,,\n",
    );
    let grid = lab.table("suggest t.csv -t y -t z");
    assert_eq!(HashSet::<&str>::from_iter(grid.column("id")), ["half", "part", "new"].into());
    assert_eq!(
        lab.table("predict t.csv -t y -t z").0[0][5..11],
        ["y_predicted", "y_low", "y_high", "z_predicted", "z_low", "z_high"]
    );
}

#[test]
fn what_a_column_is_called_changes_nothing() {
    // The flag is never set beside the first level, so the two could pass for one category.
    let row = |i: usize| {
        let heat = (i as f64 * 0.618).fract();
        let flag = usize::from(i % 3 == 1 && i.is_multiple_of(2));
        let y = if i < 20 { (heat + (flag + i % 3) as f64).to_string() } else { String::new() };
        format!("{flag},{},{heat},{y}\n", ["a", "b", "c"][i % 3])
    };
    let answers = ["aaa", "zzz"].map(|name| {
        let lab = Lab::with(
            "t.csv",
            format!("{name},kind,heat,y\n{}", String::from_iter((0..90).map(row))),
        );
        (
            lab.table("predict t.csv -t y").numbers::<f64>("y_high"),
            lab.table("suggest t.csv -t y").numbers::<usize>("row"),
        )
    });
    assert_eq!(answers[0], answers[1]);
}
