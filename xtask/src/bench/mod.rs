//! `cargo xtask bench`: each job is run by us and by its peers, one process at a time, on the
//! same files. A job whose answers disagree is an error; a slow job is only reported.

mod contender;
mod jobs;
mod matrix_file;

use crate::python::Environment;
use anyhow::{Context, ensure};
use contender::Measurement;
use jobs::{JOBS, Job};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Bench {
    /// The jobs to run [default: all]
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(JOBS.iter().map(|job| job.name)))]
    jobs: Vec<String>,
    /// The thread counts to run them at
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,
    /// Run our side of one job in this process, on the files in this folder
    #[arg(long, hide = true)]
    worker: Option<PathBuf>,
}

impl Bench {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let mut jobs = JOBS
            .iter()
            .filter(|job| self.jobs.is_empty() || self.jobs.iter().any(|name| name == job.name));
        if let Some(folder) = &self.worker {
            return jobs.next().context("no such job")?.ours.work(folder);
        }
        let python = Environment::install("peers", "experiments/peers/requirements.txt")?;
        println!(
            "| Job | Threads | fewlabel | Fastest peer | Ratio | Target | Answers | Other peers |"
        );
        println!("|---|---|---|---|---|---|---|---|");
        for job in jobs {
            let folder = tempfile::tempdir()?;
            (job.prepare)(folder.path())?;
            for &threads in &self.threads {
                compare(job, folder.path(), threads, &python)
                    .with_context(|| format!("in job {}", job.name))?;
            }
        }
        Ok(())
    }
}

fn compare(job: &Job, folder: &Path, threads: usize, python: &Environment) -> anyhow::Result<()> {
    let ours = job.ours.measure(job.name, folder, threads, python)?;
    let mut peers: Vec<(&str, Measurement, String)> = Vec::new();
    for (name, peer) in job.peers {
        let measured = peer.measure(job.name, folder, threads, python)?;
        let agreement = (job.agree)(&ours.answer, &measured.answer)
            .with_context(|| format!("against {name}"))?;
        peers.push((name, measured, agreement));
    }
    ensure!(!peers.is_empty(), "the job has no peer");
    peers.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    let (name, fastest, agreement) = &peers[0];
    let ratio = fastest.seconds / ours.seconds;
    let verdict = if ratio >= job.target { "met" } else { "missed" };
    let others: Vec<String> =
        peers[1..].iter().map(|(name, measured, _)| format!("{name} {measured}")).collect();
    let (title, target, others) = (job.title, job.target, others.join("; "));
    println!(
        "| {title} | {threads} | {ours} | {name} {fastest} | {ratio:.2} | {target}, {verdict} | {agreement} | {others} |"
    );
    Ok(())
}
