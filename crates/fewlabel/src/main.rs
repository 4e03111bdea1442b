//! The `fewlabel` command.

fn main() -> std::process::ExitCode {
    fewlabel::cli::run(std::env::args_os()).into()
}
