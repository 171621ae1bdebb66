//! A line of progress on stderr. It shows only in a terminal, and goes when it is dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use nxready_core::workflow::Watch;
use tokio_util::sync::CancellationToken;

use crate::signals::Signals;

pub struct Progress(ProgressBar);

impl Progress {
    /// For work of unknown length.
    pub fn spinner(verb: &'static str) -> Self {
        Self::new(verb, "{spinner} {msg}…", 0)
    }

    pub fn of_handsets(verb: &'static str, count: usize) -> Self {
        Self::new(
            verb,
            "{spinner} {msg}: {pos} of {len} devices done",
            count as u64,
        )
    }

    pub fn of_bytes(verb: &'static str) -> Self {
        Self::new(verb, "{spinner} {msg} {bar:30} {bytes} of {total_bytes}", 0)
    }

    fn new(verb: &'static str, template: &str, length: u64) -> Self {
        let bar = ProgressBar::new(length)
            .with_message(verb)
            .with_finish(ProgressFinish::AndClear);
        // A log of each command would tear the line apart.
        if log::max_level() > log::Level::Warn || bar.is_hidden() {
            return Self(ProgressBar::hidden());
        }
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are constants"));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar)
    }

    pub fn say(&self, verb: &'static str) {
        self.0.set_message(verb);
    }

    pub fn advance(&self) {
        self.0.inc(1);
    }

    /// For the engine to move this bar by.
    pub fn watch(&self, cancel: CancellationToken) -> Watch {
        let bar = self.0.clone();
        Watch::new(cancel, move |at| {
            bar.set_length(at.total);
            bar.set_position(at.done);
        })
    }

    /// Takes the line away while `print` prints.
    pub fn make_way(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }
}

/// Shows a bar for as long as `work` takes. Ctrl-C cancels it, and lets it tidy up.
pub async fn following<T>(
    verb: &'static str,
    work: impl AsyncFnOnce(&Progress, Watch) -> nxready_core::Result<T>,
) -> nxready_core::Result<T> {
    let progress = Progress::of_bytes(verb);
    let (result, signal) =
        Signals::cancelling(async |cancel| work(&progress, progress.watch(cancel)).await).await?;
    drop(progress);
    match signal {
        Some(signal) => std::process::exit(signal.exit().code()),
        None => result,
    }
}

/// Shows a spinner for as long as `work` takes.
pub async fn waiting<T>(verb: &'static str, work: impl Future<Output = T>) -> T {
    let _spinner = Progress::spinner(verb);
    work.await
}
