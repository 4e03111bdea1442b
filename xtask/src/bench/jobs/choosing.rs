//! Choosing rows: single queries on arrays, and the whole `suggest` command.

use super::{Job, script};
use crate::bench::contender::{Contender, Measurement};
use crate::bench::data;
use anyhow::{Result, ensure};
use std::io::{BufWriter, Write};
use std::path::Path;

pub(super) fn jobs() -> Vec<Job> {
    let sizes = [("small", 4000, 11), ("large", 100_000, 20)];
    let queries = sizes
        .into_iter()
        .flat_map(|size| ["gs", "igs", "qbc", "emcm"].map(|strategy| query(strategy, size)));
    let gp = |kind| script(format!("table.py gp {kind}"));
    let read = |engine| script(format!("table.py read {engine}"));
    let commands = [
        Job {
            grows: false,
            ..suggest("suggest-small", Some(1.0), (5000, 100), "scikit-learn", gp("relevances"))
        },
        Job {
            grows: false,
            ..suggest("suggest-small-isotropic", None, (5000, 100), "scikit-learn", gp("isotropic"))
        },
        suggest("suggest-million", Some(0.5), (1_000_000, 50), "pandas", read("c")),
        Job {
            grows: false,
            ..suggest(
                "suggest-million-pyarrow",
                None,
                (1_000_000, 50),
                "pandas with pyarrow",
                read("pyarrow"),
            )
        },
    ];
    queries.chain(commands).collect()
}

fn query(strategy: &str, (size, rows, inputs): (&str, usize, usize)) -> Job {
    let line =
        |library: &str, chunk: usize| script(format!("query.py {library} {strategy} {chunk}"));
    let (is_greedy, mut peers) =
        (strategy.ends_with("gs"), vec![("scikit-activeml", line("peer", 0))]);
    if is_greedy {
        peers.push(("scikit-activeml by 500", line("peer", 500)));
    }
    Job {
        name: format!("{strategy}-{size}"),
        target: Some(10.0),
        prepare: Box::new(move |folder, divisor| {
            data::generated(rows / divisor, inputs).write(folder, "table")
        }),
        grows: size == "large",
        ours: line("fewlabel", 0),
        peers,
        agree: if is_greedy { same_row } else { both_near_the_top },
    }
}

fn same_row(ours: &[f64], peer: &[f64]) -> Result<String> {
    ensure!(ours == peer, "we pick row {ours:?}, and the peer {peer:?}");
    Ok("same row".into())
}

fn both_near_the_top(ours: &[f64], peer: &[f64]) -> Result<String> {
    let percent = 100.0 * ours[0].max(peer[0]);
    ensure!(percent < 10.0, "a large committee ranks the picks at {ours:?} and {peer:?}");
    Ok(format!("both in the top {}%", percent.floor() + 1.0))
}

fn suggest(
    name: &str,
    target: Option<f64>,
    (rows, labels): (usize, usize),
    peer: &'static str,
    contender: Contender,
) -> Job {
    Job {
        name: name.into(),
        target,
        prepare: Box::new(move |folder, divisor| write_csv(folder, rows / divisor, labels)),
        grows: true,
        ours: Contender::Rust(command),
        peers: vec![(peer, contender)],
        agree: |ours, first_inputs| {
            let is_read_alike =
                |pick: &[f64]| (first_inputs[pick[0] as usize - 2] - pick[1]).abs() < 1e-9;
            ensure!(
                ours.len() == 20 && ours.chunks(2).all(is_read_alike),
                "the peer read other rows"
            );
            Ok("same cells".into())
        },
    }
}

fn write_csv(folder: &Path, rows: usize, labels: usize) -> Result<()> {
    let mut out = BufWriter::new(std::fs::File::create(folder.join("table.csv"))?);
    writeln!(out, "{}y", String::from_iter((0..20).map(|input| format!("x{input},"))))?;
    for (row, values) in data::generated(rows, 20).values.chunks(21).enumerate() {
        values[..20].iter().try_for_each(|value| write!(out, "{value:.4},"))?;
        if row < labels { writeln!(out, "{:.4}", values[20]) } else { writeln!(out) }?;
    }
    Ok(out.flush()?)
}

/// The answer is each suggestion's row and first input.
fn command(folder: &Path) -> Result<Measurement> {
    std::env::set_current_dir(folder)?;
    let run = || {
        let line = "fewlabel suggest table.csv --target y -n 10 -o next.csv";
        ensure!(fewlabel::cli::run(line.split(' ')) == 0, "suggest failed");
        Ok(())
    };
    Measurement::of(run, |()| {
        let written = std::fs::read_to_string("next.csv")?;
        let cells = written.lines().skip(1).flat_map(|line| line.split(',').skip(1).take(2));
        Ok(cells.map(str::parse).collect::<Result<_, _>>()?)
    })
}
