//! Python environments under `target/`.

use crate::root;
use anyhow::{Context, ensure};
use std::path::PathBuf;
use std::process::Command;

pub(crate) struct Environment(PathBuf);

impl Environment {
    /// Makes the environment `name` if it is missing, and installs a requirements file into it.
    pub(crate) fn install(name: &str, requirements: &str) -> anyhow::Result<Self> {
        let environment = Self::create(root().join("target").join(name))?;
        run(environment.pip_install().arg("--requirement").arg(root().join(requirements)))?;
        Ok(environment)
    }

    pub(crate) fn create(folder: PathBuf) -> anyhow::Result<Self> {
        if !folder.exists() {
            run(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
        }
        Ok(Self(folder))
    }

    pub(crate) fn pip_install(&self) -> Command {
        let mut command = self.command("pip");
        command.args(["install", "--quiet", "--disable-pip-version-check"]);
        command
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        Command::new(self.0.join(if cfg!(windows) { "Scripts" } else { "bin" }).join(program))
    }
}

/// Runs a command to its end, with its output on standard error.
pub(crate) fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command
        .stdout(std::io::stderr())
        .status()
        .with_context(|| format!("starting {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
