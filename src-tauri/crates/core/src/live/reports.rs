//! The reports that the wizard hands on.

use futures_util::future::join_all;

use super::{Live, shelf::Shelf};
use crate::{
    checks::{Evaluation, Verdict},
    report::Report,
    requirements::RosterEntry,
    workflow::HandsetReport,
};

impl Live {
    /// Of the rows with these ids, connected or not. Each handset is read again, so that the
    /// report's time is that of its findings.
    pub async fn report(&self, ids: &[String]) -> Report {
        self.reload_backups();
        self.reload_requirements();
        let request = &self.request();
        let (host, present, absent) = {
            let state = self.state();
            let present = state.handsets().filter(|it| ids.contains(&it.handset.id));
            let present = present.map(|it| {
                (
                    it.handset.clone(),
                    it.known.facts.clone(),
                    it.journal().is_some(),
                    it.known.app.failed_trial(request.goal),
                )
            });
            let absent = Shelf::new(&state)
                .absent
                .into_iter()
                .filter(|(row, _)| ids.contains(&row.id));
            (
                Evaluation::of_computer(&state.computer, request.goal).checks,
                present.collect::<Vec<_>>(),
                absent
                    .map(|(row, backup)| (row, backup.cloned()))
                    .collect::<Vec<_>>(),
            )
        };
        let checked =
            present
                .into_iter()
                .map(|(handset, facts, is_journal_read, trial)| async move {
                    let mut report =
                        Box::pin(self.engine().check_knowing(&handset, request, facts)).await;
                    if !is_journal_read && report.changes.is_empty() {
                        report.changes = self.engine().absent().all_of(&report.serial).changes;
                    }
                    if handset.known_identity().is_some() {
                        report.inspection =
                            Box::pin(self.engine().inspect_if_known(&handset, request)).await;
                    }
                    if let Some((_, error)) = trial {
                        (report.verdict, report.error) = (Verdict::Blocked, Some(error));
                    }
                    report
                });
        let mut handsets = join_all(checked).await;
        handsets.extend(absent.into_iter().map(|(row, backup)| match backup {
            Some(backup) => HandsetReport::of_backup(backup, row.name),
            None => self.engine().absent().report(&RosterEntry {
                name: Some(row.name).filter(|name| *name != row.serial),
                serial: row.serial,
            }),
        }));
        Report::new(self.engine(), request, host, handsets)
    }
}
