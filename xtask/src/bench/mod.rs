//! `cargo xtask bench`: each job is run by us and by its peers, one process at a time, on the
//! same files. A job whose answers disagree is an error; a slow job is only reported.

mod contender;
mod data;
mod jobs;
mod matrix_file;
mod race;
mod table_file;

use crate::python::{Environment, run};
use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use contender::Track;
use jobs::{JOBS, Job};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

/// The commit that the command is timed against where it has no peer.
const RELEASE: &str = "7bd59b3";

#[derive(clap::Args)]
pub(crate) struct Bench {
    /// The jobs to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(JOBS.iter().map(|job| job.name.as_str())))]
    jobs: Vec<String>,
    /// The thread counts to run them at
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,
    /// How often our side and the fastest peer take turns
    #[arg(long, default_value = "3")]
    rounds: NonZeroUsize,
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
        build_commands()?;
        println!(
            "| Job | Threads | fewlabel | Fastest peer | Ratio | Target | Answers | Other peers |"
        );
        println!("|---|---|---|---|---|---|---|---|");
        let scaling = jobs
            .map(|job| self.run_job(job, &python).with_context(|| format!("in job {}", job.name)));
        let scaling = scaling.collect::<Result<String>>()?;
        println!("\n| Job | Gain from more threads | Time at ten times the size | Memory |");
        print!("|---|---|---|---|\n{scaling}");
        Ok(())
    }

    /// Prints the job's comparisons, and returns its row of the table on scaling.
    fn run_job(&self, job: &Job, python: &Environment) -> Result<String> {
        let temporary = tempfile::tempdir()?;
        let track = |threads| Track { job: &job.name, folder: temporary.path(), threads, python };
        (job.prepare)(temporary.path(), 1)?;
        let races =
            self.threads.iter().map(|&threads| race::run(job, &track(threads), self.rounds));
        let all = races.collect::<Result<Vec<_>>>()?;
        let (first, mut growth) = (&all[0], " | ".to_string());
        if job.grows {
            (job.prepare)(temporary.path(), 10)?;
            let tenth = race::ours(job, &track(self.threads[0]))?;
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

/// Builds this commit's command and the release's, where `command.py` looks for them.
fn build_commands() -> Result<()> {
    let cargo = || {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(crate::root());
        command
    };
    run(cargo().args("build --locked --release --package fewlabel".split(' ')))?;
    if crate::root().join("target/released/bin").exists() {
        return Ok(());
    }
    run(cargo()
        .args(["install", "--locked", "--root", "target/released", "--rev", RELEASE, "fewlabel"])
        // In a shared build folder, cargo would take the release's crates for this commit's.
        .args(["--target-dir", "target/released/build"])
        .arg(format!("--git=file://{}", crate::root().display())))
}
