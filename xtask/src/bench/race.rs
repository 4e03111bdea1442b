//! One job at one thread count. The sides take turns, so that a busy host slows both.

use super::contender::{Measurement, Track};
use super::jobs::Job;
use anyhow::{Context, Result};
use std::num::NonZeroUsize;

pub(super) fn ours(job: &Job, track: &Track<'_>) -> Result<Measurement> {
    track.measure("fewlabel", &job.ours)?.context("our side did not finish")
}

/// Prints the job's line, and returns our median measurement. The first round finds the fastest
/// peer, and the others are run against it alone.
pub(super) fn run(job: &Job, track: &Track<'_>, rounds: NonZeroUsize) -> Result<Measurement> {
    let first = ours(job, track)?;
    let (mut finished, mut others) = (Vec::new(), Vec::new());
    for (name, peer) in &job.peers {
        let Some(measured) = track.measure(name, peer)? else {
            others.push(format!("{name} did not finish"));
            continue;
        };
        let agreement = (job.agree)(&first.answer, &measured.answer)
            .with_context(|| format!("against {name}"))?;
        finished.push((measured, name, peer, agreement));
    }
    finished.sort_by(|a, b| a.0.seconds.total_cmp(&b.0.seconds));
    let mut finished = finished.into_iter();
    let (fastest, name, peer, agreement) = finished.next().context("no peer finished")?;
    others.extend(finished.map(|(measured, name, ..)| format!("{name} {measured}")));

    let mut pairs = vec![(first, fastest)];
    for _ in 1..rounds.get() {
        pairs.push((ours(job, track)?, track.measure(name, peer)?.context("the peer failed")?));
    }
    let mut ratios = Vec::from_iter(pairs.iter().map(|(ours, peer)| peer.seconds / ours.seconds));
    ratios.sort_by(f64::total_cmp);
    let [least, ratio, most] = [0, ratios.len() / 2, ratios.len() - 1].map(|at| ratios[at]);
    let (our_times, peer_times) = pairs.into_iter().unzip();
    let (ours, peer) = (median(our_times), median(peer_times));
    let verdict = |target| format!("{target}, {}", if ratio >= target { "met" } else { "missed" });
    println!(
        "| {} | {} | {ours} | {name} {peer} | {ratio:.2} ({least:.2} to {most:.2}) | {} | {agreement} | {} |",
        job.name,
        track.threads,
        job.target.map(verdict).unwrap_or_default(),
        others.join("; ")
    );
    Ok(ours)
}

fn median(mut measurements: Vec<Measurement>) -> Measurement {
    measurements.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    measurements.swap_remove(measurements.len() / 2)
}
