//! Listing, restoring and forgetting changes, on handsets that are here and that are not.

use std::{
    collections::{HashMap, hash_map::Entry},
    time::Duration,
};

use serde::Serialize;
use tokio::time::{Instant, sleep};
use ts_rs::TS;

use super::{Engine, Handset, worst_exit_code};
use crate::{
    Error, ErrorKind, Result,
    android::{Evidence, packages, processes},
    journal::{Backup, Change, Damage, JournalView, OnConflict, Stamp},
};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct ChangesReport {
    pub id: String,
    pub serial: String,
    pub model: Option<String>,
    pub connected: bool,
    /// Who opened the journal, and when.
    pub opened: Option<Stamp>,
    /// Newest first.
    pub changes: Vec<Change>,
    pub damage: Vec<Damage>,
    /// A restore of all handsets left this one alone, as someone else prepared it.
    pub skipped: bool,
    /// Warnings, and where files were set aside.
    pub notes: Vec<String>,
    pub error: Option<Error>,
    pub evidence: Vec<Evidence>,
    /// This computer's backups of the handset, by [`Backup::id`].
    #[serde(skip)]
    pub backups: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RestoreOptions {
    pub on_conflict: OnConflict,
    /// The name of the one setting to restore.
    pub only: Option<String>,
    pub is_dry_run: bool,
    /// Leave the handset alone if someone else prepared it.
    pub spare_others: bool,
}

impl ChangesReport {
    pub(super) fn of(handset: &Handset) -> Self {
        Self {
            id: handset.id.clone(),
            serial: handset.row().serial.clone(),
            model: handset.model(),
            connected: true,
            ..Self::default()
        }
    }

    fn of_view(handset: &Handset, view: Result<JournalView>) -> Self {
        match view {
            Ok(JournalView {
                opened,
                changes,
                damage,
                backups,
                ..
            }) => Self {
                opened,
                changes,
                damage,
                backups,
                ..Self::of(handset)
            },
            Err(error) => Self {
                error: Some(error),
                ..Self::of(handset)
            },
        }
    }

    fn of_backup(backup: Backup) -> Self {
        let serial = if backup.serial.is_empty() {
            backup.adb_serial
        } else {
            backup.serial
        };
        Self {
            id: serial.clone(),
            serial,
            model: backup.model,
            opened: backup.opened,
            changes: backup.changes,
            damage: backup.damage.into_iter().collect(),
            backups: vec![backup.id],
            ..Self::default()
        }
    }

    pub fn has_open_changes(&self) -> bool {
        self.changes.iter().any(|change| change.outcome.is_open())
    }

    /// Of a listing, in which open changes are no failure.
    pub fn exit_code(&self) -> u8 {
        let damage = self.damage.first().map(Damage::to_error);
        let code = |error: &Error| match error.kind {
            // Unauthorised or offline: we can't tell what is open on it.
            ErrorKind::Blocked => ErrorKind::NoHandset.exit_code(),
            kind => kind.exit_code(),
        };
        worst_exit_code(self.error.iter().chain(&damage).map(code))
    }

    pub fn restore_exit_code(&self) -> u8 {
        match self.exit_code() {
            0 if !self.connected => ErrorKind::NoHandset.exit_code(),
            0 if self.has_open_changes() => ErrorKind::Refused.exit_code(),
            code => code,
        }
    }
}

impl Engine {
    pub async fn changes(&self, handset: &Handset) -> ChangesReport {
        self.or_from_backups(ChangesReport::of_view(
            handset,
            self.view_journal(handset).await,
        ))
    }

    /// A handset that could not be asked is shown with what this computer remembers of it.
    fn or_from_backups(&self, mut report: ChangesReport) -> ChangesReport {
        if report.error.is_some() && report.changes.is_empty() && report.damage.is_empty() {
            report.backups.clear();
            for remembered in self.absent_with_serial(&report.serial).unwrap_or_default() {
                report.opened = report.opened.or(remembered.opened);
                report.changes.extend(remembered.changes);
                report.backups.extend(remembered.backups);
            }
        }
        report
    }

    /// The handsets of which this computer has a backup that none of `connected` accounts for.
    pub fn absent_handsets(&self, connected: &[ChangesReport]) -> Result<Vec<ChangesReport>> {
        let mut backups = self.journals().backups()?;
        backups.retain(|backup| {
            connected
                .iter()
                .all(|report| !report.backups.contains(&backup.id))
        });
        Ok(backups.into_iter().map(ChangesReport::of_backup).collect())
    }

    /// Those of [`Self::absent_handsets`] that have this serial, their own or adb's.
    pub fn absent_with_serial(&self, serial: &str) -> Result<Vec<ChangesReport>> {
        let mut backups = self.journals().backups()?;
        backups.retain(|backup| backup.serial == serial || backup.adb_serial == serial);
        Ok(backups.into_iter().map(ChangesReport::of_backup).collect())
    }

    pub async fn restore(&self, handset: &Handset, options: &RestoreOptions) -> ChangesReport {
        if options.is_dry_run {
            let view = self.view_journal(handset).await;
            let report = ChangesReport::of_view(handset, view.clone());
            match view {
                Err(_) => return self.or_from_backups(report),
                Ok(view) if options.spare_others && view.is_someone_elses => {
                    return ChangesReport {
                        skipped: true,
                        ..report
                    };
                }
                Ok(view) => {
                    return match view.plan_restore(options.on_conflict) {
                        Ok(changes) => ChangesReport {
                            changes,
                            damage: Vec::new(),
                            ..report
                        },
                        Err(error) => ChangesReport {
                            error: Some(error),
                            ..report
                        },
                    };
                }
            }
        }
        let mut report = ChangesReport::of(handset);
        if let Err(error) = self.restore_into(&mut report, handset, options).await {
            // Say what is still open, unless asking would only mean another wait.
            if !error.kind.is_out_of_reach() {
                report = ChangesReport {
                    notes: report.notes,
                    evidence: report.evidence,
                    ..self.changes(handset).await
                };
            }
            report.error = Some(error);
        }
        self.or_from_backups(ChangesReport {
            model: handset.model(),
            ..report
        })
    }

    async fn restore_into(
        &self,
        report: &mut ChangesReport,
        handset: &Handset,
        options: &RestoreOptions,
    ) -> Result<()> {
        let device = handset.device()?.recorded();
        let mut session = self
            .journals()
            .open(&device, handset.identity().await?)
            .await?;
        // Under the lock, so that a colleague who has only just finished is seen.
        if options.spare_others {
            let view = self.view_journal(handset).await?;
            if view.is_someone_elses {
                *report = ChangesReport {
                    skipped: true,
                    ..ChangesReport::of_view(handset, Ok(view))
                };
                return Ok(());
            }
        }
        report.notes.extend(session.take_warnings());
        report.opened = session.opened();
        let changes = session
            .restore(
                options.on_conflict,
                options.only.as_deref(),
                &mut report.notes,
            )
            .await;
        report.backups = session.backups();
        report.evidence = device.take_evidence();
        report.changes = changes?;
        Ok(())
    }

    /// Gives up a connected handset's changes without restoring them. Its settings stay as they are.
    pub async fn forget(&self, handset: &Handset) -> ChangesReport {
        let before = self.changes(handset).await;
        // Unauthorised or offline: only this computer's backups can be given up.
        if handset.device().is_err() && !before.backups.is_empty() {
            return self.forget_absent(before);
        }
        let forget = async {
            self.journals()
                .open(handset.device()?, handset.identity().await?)
                .await?
                .forget()
                .await
        };
        forgotten(before, forget.await)
    }

    /// Gives up the changes of one of [`Self::absent_handsets`].
    pub fn forget_absent(&self, absent: ChangesReport) -> ChangesReport {
        let notes: Result<Vec<_>> = absent
            .backups
            .iter()
            .map(|id| self.journals().forget_backup(id))
            .collect();
        forgotten(absent, notes.map(|notes| notes.concat()))
    }

    /// Ends a `gatord` that a dead capture left behind. It would end a live capture too: ask first.
    pub async fn stop_capture(&self, handset: &Handset) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(5);
        let device = handset.device()?;
        let mut apps_by_user = HashMap::new();
        for process in processes::of_gatord(device).await? {
            if processes::terminate(device, &process, None)
                .await?
                .succeeded()
            {
                continue;
            }
            // Inside an app it runs as that app's user, and only `run-as` of that app may end it.
            let user = process.android_user();
            let apps = match apps_by_user.entry(user) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(
                    packages::debuggable(device, packages::dump(device).await?, user).await?,
                ),
            };
            for app in apps {
                if processes::terminate(device, &process, Some(app))
                    .await?
                    .succeeded()
                {
                    break;
                }
            }
        }
        let deadline = Instant::now() + PATIENCE;
        while !processes::of_gatord(device).await?.is_empty() {
            if Instant::now() >= deadline {
                return Err(Error::new(
                    ErrorKind::Refused,
                    "gatord did not stop.",
                    "Close Streamline and restart the handset, then restore.",
                ));
            }
            sleep(Duration::from_millis(200)).await;
        }
        Ok(())
    }
}

fn forgotten(before: ChangesReport, notes: Result<Vec<String>>) -> ChangesReport {
    match notes {
        Ok(notes) => {
            let changes = before.changes.into_iter().map(Change::forgotten).collect();
            ChangesReport {
                changes,
                notes,
                damage: Vec::new(),
                error: None,
                ..before
            }
        }
        Err(error) => ChangesReport {
            error: Some(error),
            ..before
        },
    }
}
