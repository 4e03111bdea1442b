//! A value that is computed when it is first needed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Clones share the value until one of them is cleared.
#[derive(Debug)]
pub(crate) struct Cache<T>(Mutex<Option<Arc<T>>>);

impl<T> Cache<T> {
    /// No lock is held during `compute`: rayon may run another caller on the same thread.
    pub(crate) fn get_or_compute<E>(
        &self,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let value = Arc::new(compute()?);
        Ok(self.lock().get_or_insert(value).clone())
    }

    pub(crate) fn get(&self) -> Option<Arc<T>> {
        self.lock().clone()
    }

    pub(crate) fn set(&self, value: T) {
        *self.lock() = Some(value.into());
    }

    fn lock(&self) -> MutexGuard<'_, Option<Arc<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Clone for Cache<T> {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.get()))
    }
}
