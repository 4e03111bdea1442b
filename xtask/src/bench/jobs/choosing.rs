//! Choosing one row from arrays.

use super::{Job, script};
use crate::bench::data;
use anyhow::{Result, ensure};

pub(super) fn jobs() -> Vec<Job> {
    let sizes = [("small", 4000, 11), ("large", 100_000, 20)];
    let queries = sizes
        .into_iter()
        .flat_map(|size| ["gs", "igs", "qbc", "emcm"].map(|strategy| query(strategy, size)));
    queries.collect()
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
