//! One side of a comparison, measured in a process of its own.

use crate::python::Environment;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// After a first run, work is repeated for this long. The fastest counts, as in `timing.py`.
const PATIENCE: Duration = Duration::from_secs(1);
/// A first run that takes this long stands alone.
const LONG: Duration = Duration::from_secs(4);

pub(super) enum Contender {
    /// A function that reads the job's folder.
    Rust(fn(&Path) -> Result<Measurement>),
    /// A script of `experiments/peers` and its arguments.
    Script(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Measurement {
    pub(super) seconds: f64,
    /// The process's peak, with its interpreter and data. Known on Linux only.
    pub(super) megabytes: Option<f64>,
    pub(super) answer: Vec<f64>,
}

impl Measurement {
    /// Times `work`, and turns its result into numbers with `answer`.
    pub(super) fn of<T>(
        mut work: impl FnMut() -> Result<T>,
        answer: impl FnOnce(T) -> Result<Vec<f64>>,
    ) -> Result<Self> {
        let (mut first_end, mut fastest) = (None, Duration::MAX);
        loop {
            let start = Instant::now();
            let result = work()?;
            fastest = fastest.min(start.elapsed());
            if first_end.get_or_insert_with(Instant::now).elapsed() > PATIENCE || fastest > LONG {
                let seconds = fastest.as_secs_f64();
                return Ok(Self { seconds, megabytes: peak_megabytes(), answer: answer(result)? });
            }
        }
    }
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

impl fmt::Display for Measurement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            ..0.01 => write!(f, "{:.2} ms", self.seconds * 1e3)?,
            ..1.0 => write!(f, "{:.0} ms", self.seconds * 1e3)?,
            _ => write!(f, "{:.2} s", self.seconds)?,
        }
        self.megabytes.map_or(Ok(()), |megabytes| write!(f, ", {megabytes:.0} MB"))
    }
}

/// Where and how contenders run.
pub(super) struct Track<'a> {
    pub(super) job: &'a str,
    pub(super) folder: &'a Path,
    pub(super) threads: usize,
    pub(super) python: &'a Environment,
}

impl Track<'_> {
    /// Runs the job's contender `name`. `None` if it ran out of memory, or cannot reach the goal.
    pub(super) fn measure(&self, name: &str, contender: &Contender) -> Result<Option<Measurement>> {
        let mut command = match contender {
            Contender::Rust(_) => Command::new(std::env::current_exe()?),
            Contender::Script(_) => self.python.command("python"),
        };
        match contender {
            Contender::Rust(_) => command.args(["bench", self.job, "--worker", name]),
            Contender::Script(line) => {
                command.current_dir(crate::root().join("experiments/peers")).args(line.split(' '))
            }
        };
        for variable in
            ["RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"]
        {
            command.env(variable, self.threads.to_string());
        }
        command.env("FEWLABEL_CURRENT", std::env::current_exe()?.with_file_name("fewlabel"));
        command.env("FEWLABEL_RELEASED", crate::root().join("target/released/bin/fewlabel"));
        // These would hold OpenBLAS to a slower kernel than the CPU allows.
        command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        let output = command.arg(self.folder).output()?;
        ensure!(
            output.status.success(),
            "{name} failed:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let last_line = output.stdout.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
        serde_json::from_slice(last_line.unwrap_or_default()).context("reading a measurement")
    }
}

impl Contender {
    /// The other end of [`Track::measure`].
    pub(super) fn work(&self, folder: &Path) -> Result<()> {
        if let Self::Rust(work) = self {
            println!("{}", serde_json::to_string(&work(folder)?)?);
        }
        Ok(())
    }
}
