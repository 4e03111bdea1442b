//! Shows on a terminal that long work is going on.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// Work that is done sooner shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(120);

/// Does the `work`, which must write nothing to the terminal itself.
pub(super) fn working<T>(what: &str, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (done, waiting) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style =
                ProgressStyle::with_template("{spinner} {msg}, {elapsed}. Ctrl-C stops it.")
                    .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let spinner =
                ProgressBar::new_spinner().with_style(style).with_message(what.to_owned());
            let mut wait = PATIENCE;
            while waiting.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                spinner.tick();
                wait = TICK;
            }
            spinner.finish_and_clear();
        });
        let _hangs_up_when_dropped = done;
        work()
    })
}
