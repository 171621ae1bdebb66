//! What a click does. Each names the handset by the id that the user saw, never "the chosen one".

use std::path::Path;

use super::{
    Choice, Live, Task,
    connection::{AppState, Connection, Key, Known},
    schedule::Subject,
};
use crate::{
    Action, Error, ErrorKind, Result,
    android::PackageName,
    checks::{GPU, Kind, Target, Topic, activity::ACTIVITIES, screen::SCREEN},
    mali::Mode,
    workflow::{
        ChangesReport, Handset, InstallProgress, InstallReport, LaunchReport, RestoreOptions,
        Wishes,
    },
};

/// A handset that is taken for one action. Polling rests until this is dropped.
pub(super) struct Taken {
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
        let mut subjects = self.subjects(|kind| matches!(kind, Kind::Setting(_)));
        subjects.push(Subject::Journal);
        self.finish_reading(&subjects, result).await
    }

    /// Of those that have been read.
    fn subjects(&self, is_wanted: impl Fn(Kind) -> bool) -> Vec<Subject> {
        let state = self.live.state();
        state
            .connection(self.key)
            .map(|it| it.subjects(is_wanted))
            .unwrap_or_default()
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
    pub(super) fn take(&self, id: &str, task: Task) -> Result<Taken> {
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

    /// Does what the button of a [`super::Fix`] says.
    pub async fn fix(&self, id: &str, action: Action) -> Result<()> {
        match Choice::of(action) {
            Some(choice) => self.choose(choice),
            None => self.change(id, action, false).await,
        }
    }

    pub(super) async fn change(&self, id: &str, action: Action, spare_others: bool) -> Result<()> {
        let taken = self.take(id, Task::Changing)?;
        if let Action::SetMode {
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
                Wishes {
                    spare_others,
                    ..Wishes::of(action, &state.preferences).unwrap_or_default()
                },
                facts.unwrap_or_default(),
            )
        };
        let attempt = match action {
            Action::Prepare => self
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
        self.fix(id, Action::Prepare).await?;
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
            .finish_reading(&[Subject::Topic(Topic(&SCREEN))], result)
            .await
    }

    /// The chosen app and its arguments, split as a shell would split them.
    pub(super) fn launch_plan(&self) -> Result<(Target, Vec<String>)> {
        let target = self.request().target()?.clone();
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
        let of_app = taken.subjects(|kind| kind == Kind::App);
        taken.edit(|connection| {
            connection.forget_apps();
            connection.forget_app();
        });
        taken.finish_reading(&of_app, result).await
    }

    /// Reads the GPU and driver again, with `vkjson` even if it once restarted this handset.
    pub async fn probe_gpu(&self, id: &str) -> Result<()> {
        self.engine().allow_vkjson(&self.handset(id)?).await;
        let known = self.reread(id, Subject::Topic(Topic(&GPU))).await?;
        known.facts.required(&GPU).map(drop)
    }

    pub async fn resolve_activity(&self, id: &str) -> Result<()> {
        let known = self.reread(id, Subject::Topic(Topic(&ACTIVITIES))).await?;
        known.facts.required(&ACTIVITIES).map(drop)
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
