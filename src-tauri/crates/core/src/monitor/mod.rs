//! Measures a running app: its presented frames, the GPU's clock and the handset's heat.
//!
//! It never changes the handset. `sources` asks it, `saved` keeps runs in files, and the rest is
//! pure. A run is a row of whole seconds, and a second in which frames may have gone unseen is a
//! gap, never a low rate.

mod compare;
mod frames;
mod kept;
mod pacing;
mod recorder;
mod run;
mod saved;
mod sources;

use std::time::Duration;

use futures_util::StreamExt;
use serde::Serialize;
use specta::Type;
use tokio_util::sync::CancellationToken;

pub use self::{
    compare::{Comparison, RunAverages, compare},
    kept::{KeptRun, KeptRuns, RUNS_KEPT},
    pacing::Pace,
    run::{ClockRange, ClockSource, FrameTimes, MonitorSummary, Run, Sample},
};
use self::{recorder::Recorder, sources::Sources};
use crate::{
    Error, ErrorKind, Exit, Result,
    android::{Device, PackageName},
};

/// A run keeps one small [`Sample`] for each second and nothing else that grows.
pub const LONGEST_RUN: Duration = Duration::from_secs(12 * 3600);

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Measured {
    pub run: Run,
    pub summary: MonitorSummary,
    /// Why it ended early. What was measured until then stands.
    pub interruption: Option<Error>,
}

impl Measured {
    /// Whether the app was never on the screen for a second, so that there is nothing to save.
    pub fn is_empty(&self) -> bool {
        self.summary.layer.is_none() || self.run.samples.is_empty()
    }

    /// Whether the rate after the warm-up is at least `fps`. `None` if there is no rate.
    pub fn reaches(&self, fps: f64) -> Option<bool> {
        Some(self.summary.settled_fps.or(self.summary.fps)? >= fps)
    }

    pub fn exit(&self) -> Exit {
        match (&self.interruption, self.summary.fps) {
            (Some(error), _) => error.kind.exit(),
            (None, None) => Exit::CouldNotTell,
            (None, Some(_)) => Exit::Done,
        }
    }
}

/// Watches for `length`, or until `stop`. After each second `report` gets the run so far.
///
/// The app need not be running yet. A clock from ftrace arrives late, so the last few samples may
/// gain one after they were first reported.
pub async fn watch(
    device: &Device,
    package: &PackageName,
    empty_run: Run,
    length: Duration,
    stop: &CancellationToken,
    mut report: impl FnMut(&[Sample], &MonitorSummary),
) -> Result<Measured> {
    let mut recorder = Recorder::new(package.clone(), length.min(LONGEST_RUN));
    let record = async {
        let mut observations = Sources::open(device, package).await?.observations();
        while let Some(observation) = observations.next().await {
            let reported = recorder.samples().len();
            match observation {
                Ok(observation) => recorder.observe(observation),
                Err(error) => return Ok(Some(interruption(error))),
            }
            if recorder.samples().len() > reported {
                report(recorder.samples(), &recorder.summary());
            }
            if recorder.is_complete() {
                break;
            }
        }
        Ok::<_, Error>(recorder.silence())
    };
    let interruption = stop
        .run_until_cancelled(record)
        .await
        .transpose()?
        .flatten();
    let summary = recorder.summary();
    let run = Run {
        samples: recorder.into_samples(),
        ..empty_run
    };
    Ok(Measured {
        run,
        summary,
        interruption,
    })
}

/// Which of many readings a lost connection happened to cut is of no use to anyone.
fn interruption(error: Error) -> Error {
    match error.kind {
        ErrorKind::Disconnected => Error {
            message: "The device was disconnected, so the run has ended.".into(),
            ..error
        },
        _ => error,
    }
}
