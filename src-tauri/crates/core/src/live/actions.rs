//! What a click does. Each names the handset by the id that the user saw, never "the chosen one".

use std::path::Path;

use super::{
    Choice, FixAction, Live, Task,
    connection::{AppState, Connection, Key, Known},
    schedule::Subject,
};
use crate::{
    Error, ErrorKind, Result,
    android::{Component, PackageName},
    checks::{Mode, Target, graphics::GpuSummary},
    workflow::{
        ChangesReport, Handset, InstallProgress, InstallReport, LaunchReport, Preferences,
        RestoreOptions, Topic, Wishes,
    },
};

/// All that a write can alter.
const SETTINGS: [Subject; 6] = [
    Subject::Topic(Topic::Refusals),
    Subject::Topic(Topic::Traced),
    Subject::Topic(Topic::Statistics),
    Subject::Topic(Topic::Layers),
    Subject::Topic(Topic::ScreenTimeout),
    Subject::Journal,
];

impl FixAction {
    pub(super) fn wishes(self, preferences: &Preferences) -> Wishes {
        let none = Wishes::default();
        match self {
            Self::StartPerfetto => Wishes {
                perfetto: true,
                ..none
            },
            Self::SetMode { mode } => Wishes {
                mode: Some(mode),
                ..none
            },
            Self::KeepAwake => Wishes {
                keep_awake: true,
                ..none
            },
            Self::ClearLayers => Wishes {
                clear_layers: true,
                ..none
            },
            Self::TestSettings => Wishes {
                test_settings: true,
                ..none
            },
            Self::Prepare => Wishes {
                keep_awake: preferences.keep_awake,
                ..Wishes::for_goal(preferences.goal, preferences.mode)
            },
        }
    }
}

/// A handset that is taken for one action. Polling rests until this is dropped.
pub struct Taken {
    live: Live,
    key: Key,
    pub handset: Handset,
}

impl Taken {
    /// Does nothing if the handset has gone meanwhile.
    fn edit(&self, change: impl FnOnce(&mut Connection)) {
        self.live
            .update(|state| state.connection_mut(self.key).map(change));
    }

    /// Reads back what the action may have changed, so the next snapshot shows its whole effect.
    pub async fn finish<T>(self, result: Result<T>) -> Result<T> {
        self.finish_reading(&SETTINGS, result).await
    }

    async fn finish_reading<T>(self, subjects: &[Subject], result: Result<T>) -> Result<T> {
        let error = result.as_ref().err().cloned();
        match &error {
            Some(error) if error.kind.is_out_of_reach() => {
                self.edit(|connection| connection.read_again(subjects))
            }
            _ => self.live.read_now(self.key, subjects).await,
        }
        self.live.reload_backups();
        self.edit(|connection| connection.last_error = error);
        result
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        self.edit(|connection| connection.busy = None);
    }
}

impl Live {
    /// Fails if the handset is busy with another action, or is a replay's.
    pub fn take(&self, id: &str, task: Task) -> Result<Taken> {
        self.engine().refuse_in_replay()?;
        let (key, handset) = self.update(|state| {
            let key = state.connection_by_id(id)?.key;
            // Working on the handset that is shown makes it the one to remember.
            if state.chosen == Some(key) {
                state.choose(key);
            }
            let Some(connection) = state
                .connection_mut(key)
                .filter(|connection| connection.busy.is_none())
            else {
                return Err(Error::new(
                    ErrorKind::Busy,
                    "The handset is still busy with the last request.",
                    "Wait for that to finish.",
                ));
            };
            (connection.busy, connection.last_error) = (Some(task), None);
            connection.warnings.clear();
            connection.epoch += 1;
            Ok((key, connection.handset.clone()))
        })?;
        Ok(Taken {
            live: self.clone(),
            key,
            handset,
        })
    }

    pub async fn fix(&self, id: &str, action: FixAction) -> Result<()> {
        let taken = self.take(id, Task::Changing)?;
        if let FixAction::SetMode {
            mode: mode @ (Mode::Cycles | Mode::Counters),
        } = action
        {
            self.choose(Choice::Mode(mode))?;
        }
        taken.edit(|connection| connection.last_restore = None);
        let (request, wishes, facts) = {
            let state = self.state();
            let facts = state
                .connection(taken.key)
                .map(|connection| connection.known.facts.clone());
            (
                state.request(),
                action.wishes(&state.preferences),
                facts.unwrap_or_default(),
            )
        };
        let attempt = match action {
            FixAction::Prepare => self
                .engine()
                .prepare_knowing(&taken.handset, &request, wishes, facts, false)
                .await
                .into_attempt(),
            _ => self.engine().fulfil(&taken.handset, wishes, facts).await,
        };
        taken.edit(|connection| {
            connection.known.facts.are_settings_writable |= attempt.are_settings_writable;
            connection.warnings.clone_from(&attempt.warnings);
        });
        taken.finish(attempt.error.map_or(Ok(()), Err)).await
    }

    pub async fn prepare_and_relaunch(&self, id: &str) -> Result<LaunchReport> {
        self.launch_plan()?;
        self.fix(id, FixAction::Prepare).await?;
        self.launch(id).await
    }

    /// Starts the chosen app afresh, with the remembered arguments.
    pub async fn launch(&self, id: &str) -> Result<LaunchReport> {
        let (target, arguments) = self.launch_plan()?;
        let taken = self.take(id, Task::Launching)?;
        let result = self
            .engine()
            .launch(&taken.handset, &target, &arguments)
            .await;
        if let Ok(report) = &result
            && self.request().app == Some(target)
        {
            taken.edit(|connection| connection.known.app = AppState::launched(report.clone()));
        }
        taken
            .finish_reading(&[Subject::Topic(Topic::Screen)], result)
            .await
    }

    pub(super) fn chosen_app(&self) -> Result<Target> {
        self.request().app.ok_or_else(|| {
            Error::bad_input("No app is chosen.", "Choose one in the Workload step.")
        })
    }

    /// The chosen app and its arguments, split as a shell would split them.
    pub fn launch_plan(&self) -> Result<(Target, Vec<String>)> {
        let target = self.chosen_app()?;
        let arguments = shlex::split(&self.state().preferences.arguments).ok_or_else(|| {
            Error::bad_input(
                "The launch arguments open a quote and never close it.",
                "Add the closing quote mark.",
            )
        })?;
        Ok((target, arguments))
    }

    /// Conflicts and refusals are in the report. An error means that it could not be done at all.
    pub async fn restore(&self, id: &str, options: RestoreOptions) -> Result<ChangesReport> {
        let taken = self.take(id, Task::Restoring)?;
        let report = self.engine().restore(&taken.handset, &options).await;
        self.finish_with(taken, report).await
    }

    /// Gives up a connected handset's changes, or sets its damaged journal aside.
    pub async fn forget(&self, id: &str) -> Result<ChangesReport> {
        let taken = self.take(id, Task::Restoring)?;
        let report = self.engine().forget(&taken.handset).await;
        self.finish_with(taken, report).await
    }

    async fn finish_with(&self, taken: Taken, report: ChangesReport) -> Result<ChangesReport> {
        let result = report.error.clone().map_or(Ok(report), Err);
        taken.edit(|connection| connection.last_restore = result.clone().ok());
        taken.finish(result).await
    }

    /// Gives up one of [`super::Snapshot::absent`], and says where its file went.
    pub fn forget_absent(&self, backup: &str) -> Result<Vec<String>> {
        let notes = self.engine().journals().forget_backup(backup);
        self.reload_backups();
        notes
    }

    /// Ends gatord, and with it any capture in progress: ask the user first.
    pub async fn stop_capture(&self, id: &str) -> Result<()> {
        let taken = self.take(id, Task::StoppingCapture)?;
        let result = self.engine().stop_capture(&taken.handset).await;
        taken.finish(result).await
    }

    /// The installed app becomes the chosen one.
    pub async fn install(&self, id: &str, apk: &Path) -> Result<InstallReport> {
        let taken = self.take(id, Task::Installing { progress: None })?;
        let mut percent_shown = None;
        let show = |progress: InstallProgress| {
            let percent = progress.sent * 100 / progress.total;
            if percent_shown.replace(percent) != Some(percent) {
                taken.edit(|connection| {
                    connection.busy = Some(Task::Installing {
                        progress: Some(progress),
                    })
                });
            }
        };
        let result = self.engine().install(&taken.handset, apk, show).await;
        if let Ok(InstallReport {
            package: Some(package),
            ..
        }) = &result
        {
            self.choose(Choice::Package(Some(package.to_string())))?;
        }
        self.finish_changing_apps(taken, result).await
    }

    /// Deletes the app and its data: ask the user first.
    pub async fn uninstall(&self, id: &str, package: &PackageName) -> Result<()> {
        let taken = self.take(id, Task::Uninstalling)?;
        let result = self.engine().uninstall(&taken.handset, package).await;
        self.finish_changing_apps(taken, result).await
    }

    async fn finish_changing_apps<T>(&self, taken: Taken, result: Result<T>) -> Result<T> {
        taken.edit(|connection| {
            connection.forget_apps();
            connection.forget_app();
        });
        taken
            .finish_reading(&[Subject::Topic(Topic::Workload)], result)
            .await
    }

    /// Reads the GPU and driver again, with `vkjson` even if it once restarted this handset.
    pub async fn probe_gpu(&self, id: &str) -> Result<GpuSummary> {
        self.engine().allow_vkjson(&self.handset(id)?).await;
        let known = self.reread(id, Subject::Topic(Topic::Gpu)).await?;
        let report = known
            .facts
            .gpu
            .clone()
            .map(|reading| reading.value)
            .transpose()?;
        Ok(GpuSummary::of(report.as_ref(), known.facts.android()))
    }

    /// Resolves the chosen app's activity again.
    pub async fn resolve_activity(&self, id: &str) -> Result<Option<Component>> {
        let workload = self
            .reread(id, Subject::Topic(Topic::Workload))
            .await?
            .facts
            .workload;
        Ok(workload
            .map(|workload| workload.activities.value)
            .transpose()?
            .and_then(|found| found.chosen))
    }

    pub async fn reload_apps(&self, id: &str) -> Result<()> {
        self.reread(id, Subject::Apps)
            .await?
            .apps
            .transpose()
            .map(drop)
    }

    async fn reread(&self, id: &str, subject: Subject) -> Result<Known> {
        self.handset(id)?.device()?;
        let key = self.state().connection_by_id(id)?.key;
        self.read_now(key, &[subject]).await;
        Ok(self.state().connection_by_id(id)?.known.clone())
    }
}
