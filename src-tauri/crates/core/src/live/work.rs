//! Long reading that goes on beside everything else, for as long as its result is wanted.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio_util::sync::CancellationToken;

use super::Live;
use crate::{
    Error, Result,
    workflow::{Progress, Watch},
};

/// Dropping it cancels the work.
pub(super) struct Work<T> {
    shown: Shown<T>,
    cancel: CancellationToken,
}

/// Where the work puts what it has so far.
pub(super) struct Shown<T> {
    stage: Arc<Mutex<Stage<T>>>,
    changed: tokio::sync::watch::Sender<()>,
}

pub(super) struct Stage<T> {
    pub value: Option<Arc<T>>,
    /// Set for as long as the work runs.
    pub progress: Option<Progress>,
    pub error: Option<Error>,
}

impl Live {
    pub(super) fn start_work<
        T: Send + Sync + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    >(
        &self,
        work: impl FnOnce(Watch, Shown<T>) -> F,
    ) -> Work<T> {
        let stage = Stage {
            value: None,
            progress: Some(Progress::default()),
            error: None,
        };
        let shown = Shown {
            stage: Arc::new(Mutex::new(stage)),
            changed: self.0.changed.clone(),
        };
        let cancel = self.0.stopped.child_token();
        let (told, ended) = (shown.clone(), shown.clone());
        let tell = move |progress: Progress| {
            told.edit(|stage| stage.progress = stage.progress.and(Some(progress.in_hundredths())))
        };
        let running = work(Watch::new(cancel.clone(), tell), shown.clone());
        self.spawn(async move {
            let outcome = running.await;
            ended.edit(|stage| {
                stage.progress = None;
                match outcome {
                    Ok(value) => stage.value = Some(Arc::new(value)),
                    Err(error) => stage.error = Some(error),
                }
            });
        });
        Work { shown, cancel }
    }
}

impl Progress {
    /// So that the window is redrawn a hundred times, however small the pieces.
    pub(super) fn in_hundredths(self) -> Self {
        let done = if self.done < self.total {
            self.done - self.done % (self.total / 100).max(1)
        } else {
            self.done
        };
        Self { done, ..self }
    }
}

impl<T> Work<T> {
    pub fn stage(&self) -> MutexGuard<'_, Stage<T>> {
        self.shown
            .stage
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cancel(&self) {
        self.cancel.cancel();
    }
}

impl<T> Drop for Work<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T> Shown<T> {
    pub fn show(&self, value: T) {
        self.edit(|stage| stage.value = Some(Arc::new(value)));
    }

    fn edit(&self, change: impl FnOnce(&mut Stage<T>)) {
        change(&mut self.stage.lock().unwrap_or_else(PoisonError::into_inner));
        self.changed.send_replace(());
    }
}

impl<T> Clone for Shown<T> {
    fn clone(&self) -> Self {
        Self {
            stage: self.stage.clone(),
            changed: self.changed.clone(),
        }
    }
}
