//! `cargo xtask bench`: each job is run by us and by its peers, one process at a time, on the
//! same files. A job whose answers disagree is an error; a slow job is only reported.

mod contender;
mod data;
mod jobs;
mod matrix_file;

use crate::python::{Environment, run};
use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use contender::{Measurement, Track};
use jobs::{JOBS, Job};
use std::path::Path;

const OURS: &str = "fewlabel";

#[derive(clap::Args)]
pub(crate) struct Bench {
    /// The jobs to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(JOBS.iter().map(|job| job.name.as_str())))]
    jobs: Vec<String>,
    /// The thread counts to run them at
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,
    /// Run this contender of one job in this process, on the files in this folder
    #[arg(long, hide = true, num_args = 2)]
    worker: Vec<String>,
}

impl Bench {
    pub(crate) fn run(self) -> Result<()> {
        let mut jobs =
            JOBS.iter().filter(|job| self.jobs.is_empty() || self.jobs.contains(&job.name));
        if let [name, folder] = &self.worker[..] {
            let job = jobs.next().context("no such job")?;
            let peer = job.peers.iter().find(|peer| peer.0 == name);
            return peer.map_or(&job.ours, |peer| &peer.1).work(Path::new(folder));
        }
        let python = Environment::install("peers", "experiments/peers/requirements.txt")?;
        run(python.pip_install().arg(crate::root().join("crates/python")))?;
        println!(
            "| Job | Threads | fewlabel | Fastest peer | Ratio | Target | Answers | Other peers |"
        );
        println!("|---|---|---|---|---|---|---|---|");
        let scaling = jobs
            .map(|job| self.run_job(job, &python).with_context(|| format!("in job {}", job.name)));
        let scaling = scaling.collect::<Result<String>>()?;
        println!("\n| Job | Gain from more threads | Time at ten times the rows | Memory |");
        print!("|---|---|---|---|\n{scaling}");
        Ok(())
    }

    /// Prints the job's comparisons, and returns its row of the table on scaling.
    fn run_job(&self, job: &Job, python: &Environment) -> Result<String> {
        let temporary = tempfile::tempdir()?;
        let track = |threads| Track { job: &job.name, folder: temporary.path(), threads, python };
        let ours = |threads| track(threads).measure(OURS, &job.ours)?.context("out of memory");
        (job.prepare)(temporary.path(), 1)?;
        let mut all = Vec::new();
        for &threads in &self.threads {
            all.push(ours(threads)?);
            compare(job, &all[all.len() - 1], &track(threads))?;
        }
        let (first, mut growth) = (&all[0], " | ".to_string());
        if job.grows {
            (job.prepare)(temporary.path(), 10)?;
            let tenth = ours(self.threads[0])?;
            let memory = first
                .megabytes
                .zip(tenth.megabytes)
                .map(|(large, small)| format!("{:.1}", large / small));
            growth =
                format!("{:.1} | {}", first.seconds / tenth.seconds, memory.unwrap_or_default());
        }
        Ok(format!(
            "| {} | {:.2} | {growth} |\n",
            job.name,
            first.seconds / all[all.len() - 1].seconds
        ))
    }
}

fn compare(job: &Job, ours: &Measurement, track: &Track<'_>) -> Result<()> {
    let (mut finished, mut others) = (Vec::new(), Vec::new());
    for (name, peer) in &job.peers {
        let Some(measured) = track.measure(name, peer)? else {
            others.push(format!("{name} out of memory"));
            continue;
        };
        let agreement = (job.agree)(&ours.answer, &measured.answer)
            .with_context(|| format!("against {name}"))?;
        finished.push((name, measured, agreement));
    }
    finished.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    let ((name, fastest, agreement), slower) =
        finished.split_first().context("no peer finished")?;
    others.extend(slower.iter().map(|(name, measured, _)| format!("{name} {measured}")));
    let ratio = fastest.seconds / ours.seconds;
    let verdict = |target| format!("{target}, {}", if ratio >= target { "met" } else { "missed" });
    let (target, others) = (job.target.map(verdict).unwrap_or_default(), others.join("; "));
    println!(
        "| {} | {} | {ours} | {name} {fastest} | {ratio:.2} | {target} | {agreement} | {others} |",
        job.name, track.threads
    );
    Ok(())
}
