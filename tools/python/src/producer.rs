//! A thread that makes the items of an iterator a little ahead of their use.

use crate::errors::Result;
use crate::job::{POLL, no_thread};
use evalsmith_engine::{CancelToken, Error};
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

/// Sending fails once the iterator is dropped.
pub type Sender<T> = SyncSender<std::result::Result<T, Error>>;

pub struct Producer<T> {
    items: Mutex<Receiver<std::result::Result<T, Error>>>,
    cancel: CancelToken,
}

impl<T: Send + 'static> Producer<T> {
    pub fn spawn(
        ahead: usize,
        work: impl FnOnce(&CancelToken, &Sender<T>) -> std::result::Result<(), Error> + Send + 'static,
    ) -> Result<Producer<T>> {
        let (sender, items) = sync_channel(ahead);
        let cancel = CancelToken::default();
        let token = cancel.clone();
        let run = move || {
            // A panic must not pass for the end of the items.
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&token, &sender)));
            let outcome = outcome
                .unwrap_or_else(|_| Err(Error::new("a bug in evalsmith ended the reading early")));
            outcome.or_else(|error| sender.send(Err(error))).is_ok()
        };
        std::thread::Builder::new().spawn(run).map_err(no_thread)?;
        Ok(Producer {
            items: Mutex::new(items),
            cancel,
        })
    }

    pub fn next(&self, py: Python<'_>) -> Result<Option<T>> {
        loop {
            // Giving up the GIL for each item would be slow beside other busy threads.
            let ready = self
                .items
                .try_lock()
                .ok()
                .and_then(|items| items.try_recv().ok());
            let wait = || {
                self.items
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .recv_timeout(POLL)
            };
            match ready.map_or_else(|| py.detach(wait), Ok) {
                Ok(item) => return Ok(Some(item?)),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }
}

impl<T> Drop for Producer<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
