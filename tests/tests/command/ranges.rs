//! Rows that are invented within ranges.

use crate::lab::{Grid, Lab};
use crate::made::Dice;
use std::collections::HashSet;

/// A printed number in millionths, so that sums are exact.
fn exact(text: &str) -> i64 {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    assert!(decimals.len() <= 6, "{text}");
    format!("{whole}{decimals:0<6}").parse().unwrap()
}

#[test]
fn every_invented_row_meets_every_rule_as_printed() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let mut any =
            |choices: &[&'static str]| choices[(dice.uniform() * choices.len() as f64) as usize];
        let parts = ["p", "q", "r", "s"].map(|name| {
            (name, any(&["0", "0", "5"]), any(&["45", "60", "100"]), any(&["", "0.1", "0.25", "5"]))
        });
        let [most, limit, gap] = [any(&["3", "4"]), any(&["70.3", "95"]), any(&["0", "7.5"])];
        let most = if parts.iter().all(|part| part.1 != "0") { "4" } else { most };
        let lines = String::from_iter(
            parts
                .iter()
                .map(|(name, low, high, step)| format!("{name},{low},{high},{step},,100,\n")),
        );
        let lab = Lab::with(
            "r.csv",
            format!(
                "name,min,max,step,levels,sums_to,scale\n{lines}rate,0.01,10,,,,log\nkind,,,,Wax;None,,\nheat,-0.3,0.9,0.3,,,\n"
            ),
        );
        let options = format!(
            "--ranges r.csv --maximize y --at-most {most} --rule p+2*q+10*kind[wax]<={limit} --rule r-s>={gap} -n 7 --same-in-batch heat --seed {seed}"
        );
        let mut table = "p,q,r,s,rate,kind,heat,y\n".to_owned();
        let mut seen = HashSet::new();
        for _ in 0..2 {
            lab.write("t.csv", &table);
            let grid = lab.table(&format!("suggest t.csv {options}"));
            assert_eq!(grid.0.len(), 8);
            for row in &grid.0[1..] {
                let amounts @ [p, q, r, s] = [2, 3, 4, 5].map(|column| exact(&row[column]));
                for (amount, (_, low, high, step)) in amounts.into_iter().zip(parts) {
                    assert!(
                        (exact(low)..=exact(high)).contains(&amount)
                            && (step.is_empty() || (amount - exact(low)) % exact(step) == 0),
                        "{row:?}"
                    );
                }
                assert!(
                    p + q + r + s == exact("100")
                        && amounts.iter().filter(|&&amount| amount > 0).count()
                            <= most.parse().unwrap(),
                    "{row:?}"
                );
                assert!(
                    p + 2 * q + exact("10") * i64::from(row[7] == "Wax") <= exact(limit)
                        && r - s >= exact(gap),
                    "{row:?}"
                );
                assert!(
                    (exact("0.01")..=exact("10")).contains(&exact(&row[6]))
                        && ["-0.3", "0", "0.3", "0.6", "0.9"].contains(&&*row[8])
                        && row[8] == grid.0[1][8]
                );
                assert!(row[1].is_empty() && seen.insert(row[2..9].to_vec()));
                table += &format!("{},{}\n", row[2..9].join(","), (2 * p + q) / 1000);
            }
        }
    }
}

#[test]
fn a_campaign_from_nothing_reaches_the_minimum_of_branin() {
    let branin = |x: f64, y: f64| {
        (y - 0.129_184 * x * x + 1.591_549 * x - 6.0).powi(2) + 9.602_113 * x.cos() + 10.0
    };
    let lab = Lab::with("r.csv", "name,min,max\nu,-5,10\nv,0,15\n");
    let mut table = "id,u,v,y\n".to_owned();
    for _ in 0..9 {
        lab.write("t.csv", &table);
        for row in &lab.table("suggest t.csv --ranges r.csv --minimize y -n 4").0[1..] {
            table += &format!(
                "{},{}\n",
                row[2..5].join(","),
                branin(row[3].parse().unwrap(), row[4].parse().unwrap())
            );
        }
    }
    lab.write("t.csv", &table);
    assert_eq!(Grid::parse(&table).numbers::<usize>("id"), Vec::from_iter(1..=36));
    // The true minimum is 0.398, and the median of the space is 35.
    assert!(
        lab.table("best t.csv --ranges r.csv --minimize y").column("y")[0].parse::<f64>().unwrap()
            < 0.6
    );
    assert_eq!(lab.table("predict t.csv --ranges r.csv -t y").0.len(), 37);
    assert!(
        lab.run("status t.csv --ranges r.csv -t y --html p.html --format table")
            .out
            .contains("within the ranges")
    );
}

#[test]
fn a_small_space_gives_all_its_rows_and_the_prompt_can_fill_it() {
    let lab = Lab::with("r.csv", "name,min,max,step,levels\nheat,1,3,1,\ncure,,,,wet;dry\n");
    lab.write("t.csv", "heat,cure,y\n2,Wet,5\n9,dry,6\n");
    let ran = lab.run("suggest t.csv --ranges r.csv -t y -n 50");
    assert!(
        Grid::parse(&ran.out).0.len() == 6 && ran.err.contains("only 5 untried rows"),
        "{}",
        ran.err
    );
    lab.feed("label --ranges r.csv --maximize y --labels l.csv", "1\n2\nfailed\n4\n5\n6\n7\n");
    assert!(
        lab.run("status --ranges r.csv --maximize y --labels l.csv")
            .err
            .contains("5 measured, 0 pending, 1 failed, 0 skipped, 0 open")
    );
}

#[test]
fn ranges_that_cannot_be_met_name_what_conflicts() {
    let lab = Lab::new();
    let template = lab.run("example ranges").out;
    let cases: [(String, &str, &[&str]); 7] = [
        (template.replace("20,70", "70,20"), "", &["r.csv, row 2", "reversed"]),
        (
            template.replace("20,70", "5,10"),
            "",
            &["the sum of 100", "\"resin\", \"filler\", \"solvent\""],
        ),
        (template.replace("sums_to", "sum_to"), "", &["did you mean \"sums_to\""]),
        (template.replace("0.01", "0"), "", &["row 5", "log scale"]),
        (template.clone(), "--rule additive[Wex]>=1", &["--rule", "no level \"Wex\""]),
        (
            template.clone(),
            "--rule oven<=140 --rule rate>=5 --rule oven>=30*rate",
            &[
                "meets the rule \"oven<=140\" and the rule \"rate>=5\" and the rule \"oven>=30*rate\" together",
            ],
        ),
        (
            template.clone(),
            "--formula price=resin/10 --require price=..1",
            &["meets the requirement on \"price\";"],
        ),
    ];
    for (ranges, options, parts) in cases {
        lab.write("r.csv", ranges);
        lab.assert_fails(&format!("suggest --ranges r.csv -t y {options}"), 1, parts);
    }
}

#[test]
fn headers_and_levels_may_be_typed_loosely() {
    let lab = Lab::new();
    let template = lab.run("example ranges").out;
    let suggest = |ranges: &str, [first, second]: [&str; 2]| {
        lab.write("r.csv", ranges);
        let rows = format!("50,30,20,1,120,{first},3\n40,30,30,2,140,{second},5\n");
        lab.write("t.csv", format!("resin,filler,solvent,rate,oven,additive,y\n{rows}"));
        let batch = lab.table("suggest t.csv --ranges r.csv -t y");
        ["resin", "filler", "rate"].map(|name| batch.numbers::<f64>(name))
    };
    let loose = suggest(&template.replace("sums_to", "Sums To"), ["Wax.", "Ｗａｘ"]);
    assert_eq!(loose, suggest(&template, ["Wax", "Wax"]));
    lab.write("r.csv", template.replace("20,70", "about 20,70"));
    lab.assert_fails("suggest --ranges r.csv -t y", 1, &["row 2", "\"about 20\" is not a number"]);
}
