//! The wizard's rehearsal, monitor and tool advice, for the app that is chosen.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use super::{Live, Task};
use crate::{
    Error, Result,
    advice::{self, Subject, Tool, ToolAdvice},
    android::{root, run_as, users},
    checks::GPU,
    host::{self, HostSystem, StreamlineInstall, ToolLaunch},
    monitor::{KeptRuns, LONGEST_RUN, Measured, MonitorSummary, Run, Sample},
    workflow::{LONGEST_REHEARSAL, LaunchReport, Rehearsal, RehearsalReport, RehearsalStage},
};

/// The most that a crash can cost of a run.
const KEEP_EVERY_S: usize = 30;

/// Lets one job of a kind run at a time, and lets another click stop it.
#[derive(Default)]
pub(super) struct Job {
    stop: Mutex<CancellationToken>,
    turn: tokio::sync::Mutex<()>,
}

impl Job {
    /// Stops the job that is running, if any. The new one also stops with `parent`.
    async fn run<T>(
        &self,
        parent: &CancellationToken,
        work: impl AsyncFnOnce(CancellationToken) -> T,
    ) -> T {
        let stop = parent.child_token();
        self.replace(stop.clone());
        let _turn = self.turn.lock().await;
        work(stop).await
    }

    async fn end(&self) {
        self.replace(CancellationToken::new());
        drop(self.turn.lock().await);
    }

    fn replace(&self, next: CancellationToken) {
        let mut stop = self.stop.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *stop, next).cancel();
    }
}

pub struct Measuring<'a> {
    live: &'a Live,
}

impl Live {
    pub fn measuring(&self) -> Measuring<'_> {
        Measuring { live: self }
    }
}

impl Measuring<'_> {
    /// `None` if it was cancelled. The trace is kept for [`Self::save_trace`].
    pub async fn rehearse(
        &self,
        id: &str,
        with_app: bool,
        duration: Duration,
        progress: impl Fn(RehearsalStage) + Sync,
    ) -> Result<Option<RehearsalReport>> {
        self.live.engine().refuse_in_replay()?;
        let (app, arguments) = with_app
            .then(|| self.live.launch_plan())
            .transpose()?
            .unzip();
        let folder = self.live.engine().data().path();
        fs::create_dir_all(folder).map_err(|cause| Error::storage("write", folder, &cause))?;
        let rehearsal = Rehearsal {
            app,
            arguments: arguments.unwrap_or_default(),
            duration: duration.clamp(Duration::from_secs(1), LONGEST_REHEARSAL),
            save: Some(self.last_trace()),
        };
        let work = async |cancel: CancellationToken| {
            let Some(taken) = cancel
                .run_until_cancelled(self.live.take(id, Task::Measuring))
                .await
                .transpose()?
            else {
                return Ok(None);
            };
            // There is one trace to save, so there is one result to show.
            self.live.update(|state| {
                for connection in &mut state.connections {
                    (
                        connection.messages.rehearsal,
                        connection.known.app.rehearsal,
                    ) = (None, None);
                }
            });
            let result = self
                .live
                .engine()
                .rehearse(&taken.handset, &rehearsal, &cancel, progress)
                .await;
            let report = result.clone().ok().flatten().map(Arc::new);
            let is_still_chosen = self.live.request().app == rehearsal.app;
            taken.edit(|connection| match with_app {
                true => connection.known.app.rehearsal = report.filter(|_| is_still_chosen),
                false => connection.messages.rehearsal = report,
            });
            taken.finish(result).await
        };
        self.live.0.rehearsal.run(&self.live.0.stopped, work).await
    }

    /// Returns once a running rehearsal has set back what it changed. Call it before exiting.
    pub async fn cancel_rehearsal(&self) {
        self.live.0.rehearsal.end().await;
    }

    pub fn save_trace(&self, path: &Path) -> Result<()> {
        let trace = self.last_trace();
        let bytes = fs::read(&trace).map_err(|cause| Error::storage("read", &trace, &cause))?;
        host::save(path, &bytes)
    }

    fn last_trace(&self) -> PathBuf {
        self.live.engine().data().path().join("rehearsal.pftrace")
    }

    /// Runs until [`Self::stop_monitor`]. It only reads, so the handset stays free for a launch.
    pub async fn monitor(
        &self,
        id: &str,
        report: impl FnMut(&[Sample], &MonitorSummary),
    ) -> Result<Measured> {
        self.monitor_for(id, LONGEST_RUN, report).await
    }

    pub(super) async fn monitor_for(
        &self,
        id: &str,
        length: Duration,
        mut report: impl FnMut(&[Sample], &MonitorSummary),
    ) -> Result<Measured> {
        self.live.engine().refuse_in_replay()?;
        let (handset, app) = (
            self.live.handset(id)?,
            self.live.request().target()?.clone(),
        );
        let work = async |stop| {
            let engine = self.live.engine();
            self.live.state().monitored = Some((id.into(), app.clone()));
            let setup = self
                .live
                .state()
                .preferences
                .setup
                .clone()
                .unwrap_or_default();
            let empty = Run {
                setup,
                ..engine.empty_run(&handset, &app.package).await?
            };
            let (kept, started) = (KeptRuns::new(engine.data()), Timestamp::now());
            let keep_and_report = |samples: &[Sample], summary: &MonitorSummary| {
                if samples.len().is_multiple_of(KEEP_EVERY_S) && summary.layer.is_some() {
                    // A failure is reported when the whole run is kept.
                    kept.keep(
                        started,
                        &Run {
                            samples: samples.into(),
                            ..empty.clone()
                        },
                    )
                    .ok();
                }
                report(samples, summary);
            };
            let mut measured = engine
                .monitor(&handset, &app, length, &stop, keep_and_report)
                .await?;
            measured.run.setup = empty.setup;
            if !measured.is_empty() {
                measured.interruption = kept
                    .keep(started, &measured.run)
                    .err()
                    .or(measured.interruption);
            }
            Ok(measured)
        };
        self.live.0.monitor.run(&self.live.0.stopped, work).await
    }

    /// Starts the monitored app afresh on its handset, whatever has been chosen since.
    pub async fn launch_monitored(&self) -> Result<LaunchReport> {
        let none = || Error::bad_input("Nothing is being monitored.", "Start monitoring first.");
        let (id, app) = self.live.state().monitored.clone().ok_or_else(none)?;
        match self.live.request().app.as_ref() == Some(&app) {
            true => self.live.launch(&id).await,
            false => self.live.start_app(&id, app, &[]).await,
        }
    }

    pub fn is_monitoring(&self) -> bool {
        self.live.0.monitor.turn.try_lock().is_err()
    }

    /// Returns once the run has been kept.
    pub async fn stop_monitor(&self) {
        self.live.0.monitor.end().await;
    }

    /// Judges each tool for this handset, if any, and the chosen app. Cheap enough to repeat.
    pub async fn advise_tools(&self, id: Option<&str>) -> Vec<ToolAdvice> {
        let subject = async { self.subject(id?).await }.await;
        // The page links to the download, so the Studio may be installed while it is open.
        if self.studios().is_empty() {
            self.live.find_streamline().await;
        }
        let studios = self.studios();
        Tool::ALL
            .map(|tool| advice::advise(tool, subject.as_ref(), host::find_tool(tool, &studios)))
            .into()
    }

    /// How to open a tool's window.
    pub fn tool_launch(&self, tool: Tool) -> Result<ToolLaunch> {
        let program = host::find_tool(tool, &self.studios()).filter(|_| tool.has_window());
        let program = program.ok_or_else(|| {
            Error::bad_input(
                format!("{} was not found on this computer.", tool.title()),
                "Install Arm Performance Studio, or choose its folder in step 1.",
            )
        })?;
        let environment = self
            .live
            .engine()
            .host()
            .environment(self.studios().first());
        Ok(ToolLaunch::new(program, environment, HostSystem::CURRENT))
    }

    fn studios(&self) -> Vec<StreamlineInstall> {
        self.live
            .state()
            .computer
            .streamline
            .clone()
            .unwrap_or_default()
    }

    async fn subject(&self, id: &str) -> Option<Subject> {
        let handset = self.live.handset(id).ok()?;
        let device = handset.device().ok()?;
        let run_as = async {
            let app = self.live.request().app?;
            let answer = async {
                run_as::try_once(
                    device,
                    &app.package,
                    users::chosen_or_current(device, app.user).await?,
                )
                .await
            };
            Some(answer.await.ok())
        };
        let (root, app) = tokio::join!(root::read(device), run_as);

        let state = self.live.state();
        let facts = &state.connection_by_id(id).ok()?.known.facts;
        let gpu = facts.known(&GPU);
        Some(Subject {
            android: facts.android(),
            graphics: gpu
                .map(|report| report.graphics.clone())
                .unwrap_or_default(),
            root: root.ok(),
            app,
        })
    }
}
