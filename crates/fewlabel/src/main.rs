//! The `fewlabel` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    fewlabel::cli::run(std::env::args_os()).into()
}
