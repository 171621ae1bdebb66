//! How a caller follows long work, and stops it.

use std::{ops::ControlFlow, panic, sync::Arc};

use serde::Serialize;
use specta::Type;
use tokio_util::sync::CancellationToken;

use crate::{Error, ErrorKind, Result};

/// In bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Type)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// The default tells nobody, and is never cancelled.
#[derive(Clone)]
pub struct Watch {
    cancel: CancellationToken,
    tell: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Default for Watch {
    fn default() -> Self {
        Self::new(CancellationToken::new(), drop)
    }
}

impl Watch {
    pub fn new(cancel: CancellationToken, tell: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            cancel,
            tell: Arc::new(tell),
        }
    }

    pub(super) fn tell(&self, done: u64, total: u64) {
        (self.tell)(Progress { done, total });
    }

    /// For work that asks whether to go on each time that it reports.
    pub(super) fn step(&self, done: u64, total: u64) -> ControlFlow<()> {
        self.tell(done, total);
        match self.cancel.is_cancelled() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    pub(super) async fn unless_cancelled<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        self.cancel
            .run_until_cancelled(work)
            .await
            .unwrap_or_else(|| Err(cancelled()))
    }

    /// Runs `work` off the runtime's threads.
    pub(super) async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let watch = self.clone();
        match tokio::task::spawn_blocking(move || work(&watch)).await {
            Ok(result) => result,
            Err(failure) => failure
                .try_into_panic()
                .map_or(Err(cancelled()), |cause| panic::resume_unwind(cause)),
        }
    }
}

pub(super) fn cancelled() -> Error {
    Error::new(
        ErrorKind::Cancelled,
        "It was cancelled.",
        "Start it again when you are ready.",
    )
}
