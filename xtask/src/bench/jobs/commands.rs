//! Whole commands, from a user's file to the answer's, as processes of their own.

use super::{Job, Prepare, script};
use crate::bench::contender::Contender;
use crate::bench::table_file::Shape;
use anyhow::{Result, ensure};

const SMALL: Shape = Shape::new(5000, 20, 100);
const MILLION: Shape = Shape::new(1_000_000, 20, 50);
const SUGGEST: &str = "suggest table.csv --target y -n 10";

pub(super) fn jobs() -> Vec<Job> {
    let peer = |name, line: &str| (name, script(format!("table.py {line}")));
    let levels = Shape { levels: 1000, ..Shape::new(500_000, 5, 490_000) };
    let wide = |folder: &_, divisor| Shape::new(2000, 5000 / divisor, 50).write(folder);
    let classes = |folder: &_, divisor| {
        Shape::new(20_000, 20, 10_000)
            .with_rows_divided(divisor)
            .write_classes(folder, 1000 / divisor)
    };
    let embedded = |folder: &_, divisor| {
        Shape::new(100_000, 384, 500).with_rows_divided(divisor).write_embedded(folder, 20)
    };
    let classify = "classify table.csv --target y";
    let by_embeddings = "suggest table.csv --target y --id id --embeddings table.npy -n 20";
    let predict = Job {
        agree: predict_alike,
        ..job("predict", 3.0, "predict table.csv --target y", table(Shape::new(300_000, 20, 50)))
    };
    vec![
        job("suggest-small", 1.0, SUGGEST, table(SMALL)).beside(peer("scikit-learn", "gp")),
        job("suggest-small-released", 0.67, SUGGEST, table(SMALL)).beside(released(SUGGEST)),
        job("suggest-million", 1.0, SUGGEST, table(MILLION)).beside(peer("pandas", "read c")),
        job("suggest-million-released", 1.0, SUGGEST, table(MILLION)).beside(released(SUGGEST)),
        job("suggest-wide", 3.0, SUGGEST, Box::new(wide)).beside(released(SUGGEST)),
        Job { target: None, ..job("suggest-levels", 0.0, SUGGEST, table(levels)) }
            .beside(peer("pandas", "read c")),
        job("suggest-embeddings", 1.0, by_embeddings, Box::new(embedded))
            .beside(peer("scikit-learn", "margin")),
        ranges(),
        predict.beside(peer("polars and scikit-learn", "predict")),
        status(10),
        status(100),
        job("classify", 3.0, classify, Box::new(classes)).beside(released(classify)),
    ]
}

impl Job {
    fn beside(self, peer: (&'static str, Contender)) -> Self {
        Self { peers: vec![peer], ..self }
    }
}

fn job(name: &str, target: f64, line: &str, prepare: Box<Prepare>) -> Job {
    Job {
        name: name.into(),
        target: Some(target),
        prepare,
        grows: !name.ends_with("released"),
        ours: script(format!("command.py current {line}")),
        peers: Vec::new(),
        agree: |ours, peer| {
            ensure!(ours.len() == peer.len(), "{} rows against {}", ours.len(), peer.len());
            Ok("as many rows".into())
        },
    }
}

fn table(shape: Shape) -> Box<Prepare> {
    Box::new(move |folder, divisor| shape.with_rows_divided(divisor).write(folder))
}

fn released(line: &str) -> (&'static str, Contender) {
    ("the release", script(format!("command.py released {line}")))
}

fn status(targets: usize) -> Job {
    let named = String::from_iter((0..targets).map(|target| format!(" --target y{target}")));
    let line = format!("status table.csv{named}");
    let job = job(&format!("status-{targets}"), 0.0, &line, table(Shape { targets, ..SMALL }));
    Job { target: None, ..job }.beside(released(&line))
}

/// Inventing rows, beside picking them from a list.
fn ranges() -> Job {
    let prepare = |folder: &std::path::Path, _| {
        SMALL.write(folder)?;
        std::fs::rename(folder.join("table.csv"), folder.join("list.csv"))?;
        let ranges = String::from_iter((0..30).map(|input| format!("x{input},-3,3\n")));
        std::fs::write(folder.join("ranges.csv"), format!("name,min,max\n{ranges}"))?;
        Shape { targets: 3, ..Shape::new(100, 30, 100) }.write(folder)
    };
    let line =
        "suggest table.csv --ranges ranges.csv --maximize y0 --minimize y1 --maximize y2 -n 8";
    let from_list = script("command.py current suggest list.csv --target y -n 8");
    Job { grows: false, ..job("suggest-ranges", 0.05, line, Box::new(prepare)) }
        .beside(("suggest-small", from_list))
}

/// The models differ, so the predictions only have to point the same way.
fn predict_alike(ours: &[f64], peer: &[f64]) -> Result<String> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let cosine = dot(ours, peer) / (dot(ours, ours) * dot(peer, peer)).sqrt();
    ensure!(ours.len() == peer.len() && cosine > 0.5, "the predictions' cosine is {cosine:.2}");
    Ok(format!("cosine {cosine:.2}"))
}
