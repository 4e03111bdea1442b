//! `cargo xtask install-check`: installs the last commit in every way that the README offers, in
//! an empty folder outside the checkout, and uses what was installed.

use crate::python::{Environment, run};
use crate::root;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// File formats, plotting and networking, which the strategies must do without.
const UNWANTED: &[&str] = &[
    "askama",
    "calamine",
    "csv",
    "flate2",
    "hound",
    "kuva",
    "parquet",
    "rust_xlsxwriter",
    "rustls",
    "serde_json",
    "tar",
    "toml",
    "ureq",
    "zip",
];

const USE_FROM_PYTHON: &str = "
import fewlabel
mixes = fewlabel.example('concrete')
assert len(fewlabel.suggest(mixes, 'compressive_strength', n=3, quiet=True)) == 3
assert len(fewlabel.predict(mixes, 'compressive_strength', quiet=True)) == len(mixes)
";

#[derive(clap::Args)]
pub(crate) struct InstallCheck {
    /// The checks to run [default: all]
    checks: Vec<Check>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Check {
    /// A new project that depends on the strategies crate alone
    Strategies,
    /// The files of every package, without building them
    Contents,
    /// A wheel
    Wheel,
    /// cargo package, with each package built from its own files
    Package,
    /// cargo install from git
    Cargo,
    /// pip install from git
    Pip,
    /// A source distribution
    Sdist,
}

impl InstallCheck {
    pub(crate) fn run(self) -> Result<()> {
        for check in if self.checks.is_empty() { Check::value_variants() } else { &self.checks } {
            let folder = tempfile::tempdir()?;
            check.run(folder.path()).with_context(|| format!("in the check {check:?}"))?;
            println!("{check:?}: ok");
        }
        Ok(())
    }
}

impl Check {
    fn run(self, folder: &Path) -> Result<()> {
        let url = format!("file://{}", root().display());
        let package = ["package", "--workspace", "--locked"];
        match self {
            Self::Strategies => use_strategies(folder, &url),
            Self::Contents => run(cargo(root()).args(package).arg("--no-verify")),
            Self::Package => run(cargo(root()).args(package)),
            Self::Cargo => {
                run(cargo(folder)
                    .args(["install", "--locked", "--root", ".", "--git", &url, "fewlabel"]))?;
                use_command(folder, || Command::new(folder.join("bin/fewlabel")))
            }
            Self::Pip => {
                use_python(folder, Path::new(&format!("git+{url}#subdirectory=crates/python")))
            }
            Self::Wheel => use_python(folder, &distribution(folder, &["build", "--release"])?),
            Self::Sdist => use_python(folder, &distribution(folder, &["sdist"])?),
        }
    }
}

/// The checks share the workspace's build folder, so that other crates are compiled only once.
fn in_folder<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    command.current_dir(folder).env("CARGO_TARGET_DIR", root().join("target"))
}

fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    in_folder(&mut command, folder);
    command
}

fn use_strategies(folder: &Path, url: &str) -> Result<()> {
    let readme = fs::read_to_string(root().join("crates/alr-strategies/README.md"))?;
    let example = readme.split("```").nth(1).and_then(|block| block.strip_prefix("rust"));
    run(cargo(folder).args(["init", "--name", "trial", "--vcs", "none"]))?;
    run(cargo(folder).args(["add", "--git", url, "fewlabel-alr-strategies"]))?;
    fs::write(folder.join("src/main.rs"), example.context("the README has no example")?)?;
    run(cargo(folder).arg("run"))?;
    let lock = fs::read_to_string(folder.join("Cargo.lock"))?;
    let found =
        Vec::from_iter(UNWANTED.iter().filter(|name| lock.contains(&format!("name = {name:?}"))));
    ensure!(found.is_empty(), "the strategies pull in {found:?}");
    Ok(())
}

fn distribution(folder: &Path, how: &[&str]) -> Result<PathBuf> {
    let (tools, out) =
        (Environment::install("tools", "crates/python/requirements-dev.txt")?, folder.join("dist"));
    run(in_folder(&mut tools.command("maturin"), &root().join("crates/python"))
        .args(how)
        .arg("--out")
        .arg(&out))?;
    Ok(fs::read_dir(out)?.next().context("maturin built nothing")??.path())
}

fn use_python(folder: &Path, package: &Path) -> Result<()> {
    let python = Environment::create(folder.join("venv"))?;
    run(in_folder(&mut python.pip_install(), folder).arg(package))?;
    run(python.command("python").current_dir(folder).args(["-c", USE_FROM_PYTHON]))?;
    use_command(folder, || python.command("fewlabel"))
}

fn use_command(folder: &Path, command: impl Fn() -> Command) -> Result<()> {
    let steps = [
        ("example concrete", "mixes.csv", 1030),
        ("suggest mixes.csv --target compressive_strength -n 3", "next.csv", 3),
        ("predict mixes.csv --target compressive_strength", "all.csv", 1030),
    ];
    for (line, file, rows) in steps {
        run(command().current_dir(folder).args(line.split(' ')).args(["-o", file]))?;
        let written = fs::read_to_string(folder.join(file))?.lines().count() - 1;
        ensure!(written == rows, "`fewlabel {line}` wrote {written} rows, not {rows}");
    }
    Ok(())
}
