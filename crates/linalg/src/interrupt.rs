//! Stops long work from another thread.

use crate::Error;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static WATCHED: RefCell<Option<Interrupt>> = const { RefCell::new(None) };
}

/// A flag that makes fewlabel's algorithms return an error soon, on the threads that watch it.
/// Clones share the flag. To cover threaded work, watch it in a rayon pool's start handler.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Makes this the flag that the calling thread watches.
    pub fn watch_on_this_thread(&self) {
        WATCHED.set(Some(self.clone()));
    }

    /// Raises the flag for good.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// [`Error::Interrupted`] if the calling thread watches a flag that is raised.
    pub fn check() -> Result<(), Error> {
        let raised = WATCHED
            .with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.0.load(Ordering::Relaxed)));
        if raised { Err(Error::Interrupted) } else { Ok(()) }
    }
}
