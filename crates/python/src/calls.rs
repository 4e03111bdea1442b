//! Runs work without the GIL, in a way that Ctrl-C can stop.
//!
//! Each call has a thread pool to itself, so that stopping it stops no other call.

use fewlabel::table::{self, Face};
use fewlabel_linalg::Interrupt;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Any error, as its message.
pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

struct Workers {
    /// A forked process inherits the pool, but not its threads.
    process: u32,
    /// 0 for rayon's default.
    threads: usize,
    pool: rayon::ThreadPool,
    interrupt: Interrupt,
}

static IDLE: Mutex<Vec<Workers>> = Mutex::new(Vec::new());

impl Workers {
    fn take(threads: usize) -> PyResult<Self> {
        let (process, mut idle) =
            (std::process::id(), IDLE.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(at) =
            idle.iter().position(|own| (own.process, own.threads) == (process, threads))
        {
            return Ok(idle.swap_remove(at));
        }
        let interrupt = Interrupt::default();
        let shared = interrupt.clone();
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = builder.start_handler(move |_| shared.watch_on_this_thread()).build();
        Ok(Self { process, threads, pool: pool.map_err(bad_value)?, interrupt })
    }
}

/// Runs `work` on `threads` threads, or on all cores for 0. Its error becomes a `ValueError`.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce() -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let workers = Workers::take(threads)?;
    let outcome = py.detach(|| {
        workers.pool.in_place_scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| workers.interrupt.raise())?;
                    }
                    received => return PyResult::Ok(received),
                }
            }
        })
    })?;
    IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(workers);
    match outcome {
        Ok(Ok(result)) => result.map_err(|failure| bad_value(worded(&failure))),
        _ => Err(PyRuntimeError::new_err(
            "fewlabel met a fault of its own; please report the message above",
        )),
    }
}

pub(crate) fn bad_value(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Spells options as keyword arguments.
pub(crate) struct KeywordArguments;

impl Face for KeywordArguments {
    fn option(&self, key: &str, value: Option<&str>) -> String {
        let key = if key == "count" { "n" } else { key };
        value.map_or_else(|| format!("{key}="), |value| format!("{key}={value:?}"))
    }
}

fn worded(failure: &Failure) -> String {
    match (failure.downcast_ref::<fewlabel::Error>(), failure.downcast_ref::<table::Error>()) {
        (Some(error), _) => error.worded(&KeywordArguments),
        (_, Some(error)) => error.worded(&KeywordArguments),
        _ => failure.to_string(),
    }
}
