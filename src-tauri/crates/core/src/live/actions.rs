//! What a click does. Each names the handset by the id that the user saw, never "the chosen one",
//! and one that writes brings the seal of what they were shown.

use tokio::sync::OwnedMutexGuard;

use super::{
    Choice, Live, Task,
    connection::{Connection, Key, Known},
    messages::Ending,
    schedule::Subject,
    state::gone,
};
use crate::{
    Action, ErrorKind, Result,
    android::arguments,
    checks::{
        GPU, Kind, Target, Topic, activity::ACTIVITIES, recording::GATORD, running::RUNNING,
        screen::SCREEN,
    },
    journal::Seal,
    mali::Mode,
    workflow::{ChangesReport, Handset, LaunchReport, RestoreOptions, Wishes},
};

/// A handset that is taken for one action. Polling rests until this is dropped.
pub(super) struct Taken {
    live: Live,
    pub key: Key,
    pub handset: Handset,
    _turn: OwnedMutexGuard<()>,
}

impl Taken {
    /// Does nothing if the handset has gone meanwhile.
    pub fn edit(&self, change: impl FnOnce(&mut Connection)) {
        self.live
            .update(|state| state.connection_mut(self.key).map(change));
    }

    /// Reads back what the action may have changed, so the next snapshot shows its whole effect.
    pub async fn finish<T>(self, result: Result<T>) -> Result<T> {
        let mut subjects = self.subjects(|kind| matches!(kind, Kind::Setting(_)));
        subjects.extend([Subject::Journal, Subject::Topic(Topic(&GATORD))]);
        self.finish_reading(&subjects, result).await
    }

    async fn finish_with(self, ending: Ending, report: ChangesReport) -> Result<ChangesReport> {
        let was_tried = report
            .error
            .as_ref()
            .is_none_or(|it| it.kind != ErrorKind::Outdated);
        self.edit(|connection| {
            connection.messages.ending = was_tried.then(|| (ending, report.clone()))
        });
        self.finish(report.error.clone().map_or(Ok(report), Err))
            .await
    }

    /// Of those that have been read.
    pub fn subjects(&self, is_wanted: impl Fn(Kind) -> bool) -> Vec<Subject> {
        let state = self.live.state();
        state
            .connection(self.key)
            .map(|it| it.subjects(is_wanted))
            .unwrap_or_default()
    }

    pub async fn finish_reading<T>(self, subjects: &[Subject], result: Result<T>) -> Result<T> {
        let error = result.as_ref().err().cloned();
        match &error {
            Some(error) if error.kind.is_out_of_reach() => {
                self.edit(|connection| connection.read_again(subjects))
            }
            _ => self.live.read_now(self.key, subjects).await,
        }
        self.live.reload_backups();
        self.edit(|connection| connection.messages.error = error);
        result
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        self.edit(|connection| connection.busy = None);
    }
}

impl Live {
    /// Waits for the handset's earlier actions. Fails in a replay.
    pub(super) async fn take(&self, id: &str, task: Task) -> Result<Taken> {
        self.engine().refuse_in_replay()?;
        let (key, turn) = self
            .state()
            .connection_by_id(id)
            .map(|it| (it.key, it.turn.clone()))?;
        let turn = turn.lock_owned().await;
        let handset = self.update(|state| {
            // Working on the handset that is shown makes it the one to remember.
            if state.chosen == Some(key) {
                state.choose(key);
            }
            let connection = state.connection_mut(key)?;
            (connection.busy, connection.has_acted) = (Some(task), true);
            connection.messages.begin_action(task);
            connection.epoch += 1;
            Some(connection.handset.clone())
        });
        Ok(Taken {
            live: self.clone(),
            key,
            handset: handset.ok_or_else(|| gone(id))?,
            _turn: turn,
        })
    }

    /// Does what the button of a [`super::Fix`] says, if it would still write just that.
    pub async fn fix(&self, id: &str, action: Action, seen: Seal) -> Result<()> {
        match Choice::of(action) {
            Some(choice) => self.choose(choice),
            None => self.change(id, action, Some(seen), false).await,
        }
    }

    pub(super) async fn change(
        &self,
        id: &str,
        action: Action,
        seen: Option<Seal>,
        spare_others: bool,
    ) -> Result<()> {
        let taken = self.take(id, Task::Changing).await?;
        if let Action::SetMode {
            mode: mode @ (Mode::Cycles | Mode::Counters),
        } = action
        {
            self.choose(Choice::Mode(mode))?;
        }
        self.reload_requirements();
        taken.edit(|connection| connection.messages.ending = None);
        let (request, wishes, facts) = {
            let state = self.state();
            let facts = state
                .connection(taken.key)
                .map(|connection| connection.known.facts.clone());
            (
                state.request(),
                Wishes {
                    spare_others,
                    seen,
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
            connection.messages.warnings.clone_from(&attempt.warnings);
        });
        taken.finish(attempt.error.map_or(Ok(()), Err)).await
    }

    /// Starts the chosen app afresh, with the remembered arguments.
    pub async fn launch(&self, id: &str) -> Result<LaunchReport> {
        let (target, arguments) = self.launch_plan()?;
        self.start_app(id, target, &arguments).await
    }

    /// Drops every app's GPU usage statistics first: ask the user.
    pub async fn clear_record_and_launch(&self, id: &str) -> Result<LaunchReport> {
        self.engine().refuse_in_replay()?;
        self.launch_plan()?;
        self.engine().clear_gpu_record(&self.handset(id)?).await?;
        self.launch(id).await
    }

    pub(super) async fn start_app(
        &self,
        id: &str,
        target: Target,
        arguments: &[String],
    ) -> Result<LaunchReport> {
        let taken = self.take(id, Task::Launching).await?;
        let result = self
            .engine()
            .launch(&taken.handset, &target, arguments)
            .await;
        if let Ok(report) = &result
            && self.request().app == Some(target)
        {
            taken.edit(|connection| connection.known.app.launched(report.clone()));
        }
        let mut subjects = vec![Subject::Topic(Topic(&SCREEN))];
        subjects.extend(
            taken
                .subjects(|kind| kind == Kind::App)
                .into_iter()
                .filter(|it| *it == Subject::Topic(Topic(&RUNNING))),
        );
        taken.finish_reading(&subjects, result).await
    }

    /// The chosen app and its arguments. Fails while a field holds what can't be used.
    pub(super) fn launch_plan(&self) -> Result<(Target, Vec<String>)> {
        let state = self.state();
        if let Some(input) = state.refused.first() {
            return Err(input.error.clone());
        }
        Ok((
            state.request().target()?.clone(),
            arguments::split(&state.preferences.arguments)?,
        ))
    }

    /// Conflicts and refusals are in the report. An error means that it could not be done at all.
    pub async fn restore(&self, id: &str, options: RestoreOptions) -> Result<ChangesReport> {
        self.restore_as(Ending::Restored, id, options).await
    }

    pub(super) async fn restore_as(
        &self,
        ending: Ending,
        id: &str,
        options: RestoreOptions,
    ) -> Result<ChangesReport> {
        let taken = self.take(id, Task::Restoring).await?;
        let report = self.engine().restore(&taken.handset, &options).await;
        taken.finish_with(ending, report).await
    }

    /// Gives up a connected handset's changes, or sets its damaged journal aside.
    pub async fn forget(&self, id: &str, seen: Seal) -> Result<ChangesReport> {
        let taken = self.take(id, Task::Restoring).await?;
        let report = self.engine().forget(&taken.handset, Some(seen)).await;
        taken.finish_with(Ending::Forgotten, report).await
    }

    /// Gives up one of [`super::Outstanding::backups`], and says where its file went.
    pub fn forget_absent(&self, backup: &str) -> Result<Vec<String>> {
        let notes = self.engine().journals().forget_backup(backup);
        self.reload_backups();
        notes
    }

    /// Switches them off for good: ask the user first.
    pub async fn clear_leftovers(&self, id: &str, seen: Seal) -> Result<()> {
        let taken = self.take(id, Task::Changing).await?;
        let result = self
            .engine()
            .clear_leftovers(&taken.handset, Some(seen))
            .await;
        taken.finish(result.map(drop)).await
    }

    /// Ends gatord, and with it any capture in progress: ask the user first.
    pub async fn stop_capture(&self, id: &str) -> Result<()> {
        let taken = self.take(id, Task::StoppingCapture).await?;
        let result = self.engine().stop_capture(&taken.handset).await;
        taken.finish(result).await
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
