//! The project's chores. Run `cargo xtask --help`.

mod bench;
mod install;
mod python;
mod reproduce;

use clap::Parser;
use std::path::Path;

/// The command's own, so that benchmarks time what users run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run a study and draw its figures and tables
    Reproduce(reproduce::Reproduce),
    /// Time our code beside the best peers
    Bench(bench::Bench),
    /// Install the last commit in every documented way, and use it
    InstallCheck(install::InstallCheck),
}

/// The root of the workspace.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

fn main() -> std::process::ExitCode {
    let result = match Task::parse() {
        Task::Reproduce(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::InstallCheck(task) => task.run(),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            std::process::ExitCode::FAILURE
        },
        |()| std::process::ExitCode::SUCCESS,
    )
}
