//! Handsets that are not connected: those with open changes, and those that a roster expects.

use super::{ChangesReport, Engine, HandsetReport, ListedRow, changes::forgotten};
use crate::{
    Result,
    android::Sighting,
    checks::{Facts, Finding, GpuSummary, Request, Verdict, connection},
    journal::Backup,
    requirements::RosterEntry,
};

pub struct Absent<'a>(&'a Engine);

impl Engine {
    pub fn absent(&self) -> Absent<'_> {
        Absent(self)
    }
}

impl Absent<'_> {
    /// The handsets of which this computer has a backup that none of `connected` accounts for.
    pub fn besides(&self, connected: &[ChangesReport]) -> Result<Vec<ChangesReport>> {
        self.remembered(|backup| connected.iter().all(|it| !it.backups.contains(&backup.id)))
    }

    pub fn with_serial(&self, serial: &str) -> Result<Vec<ChangesReport>> {
        self.remembered(|backup| backup.sighting().goes_by(serial))
    }

    fn remembered(&self, is_wanted: impl Fn(&Backup) -> bool) -> Result<Vec<ChangesReport>> {
        let backups = self.0.journals().backups()?.into_iter();
        Ok(backups
            .filter(is_wanted)
            .map(ChangesReport::of_backup)
            .collect())
    }

    /// Gives up its changes.
    pub fn forget(&self, absent: ChangesReport) -> ChangesReport {
        let notes = absent
            .backups
            .iter()
            .map(|id| self.0.journals().forget_backup(id));
        let notes = notes.collect::<Result<Vec<_>>>();
        forgotten(absent, notes.map(|notes| notes.concat()))
    }

    /// A handset that could not be asked is shown with what this computer remembers of it.
    pub(super) fn fill_in(&self, report: ChangesReport) -> ChangesReport {
        if report.error.is_none() || !report.changes.is_empty() || !report.damage.is_empty() {
            return report;
        }
        let ChangesReport {
            opened,
            changes,
            backups,
            ..
        } = self.all_of(&report.serial);
        ChangesReport {
            opened: report.opened.or(opened),
            changes,
            backups,
            ..report
        }
    }

    /// Every backup with this serial, as one.
    pub(crate) fn all_of(&self, serial: &str) -> ChangesReport {
        let mut all = ChangesReport::default();
        for one in self.with_serial(serial).unwrap_or_default() {
            all.opened = all.opened.or(one.opened);
            all.changes.extend(one.changes);
            all.backups.extend(one.backups);
        }
        all
    }

    /// A report for each handset of the roster that neither `rows` nor `reports` accounts for.
    ///
    /// Both count: a row may be a second route that got no report of its own, and only a report
    /// knows the serial number behind a wireless address.
    pub fn of_roster(
        &self,
        request: &Request,
        rows: &[ListedRow],
        reports: &[HandsetReport],
    ) -> Vec<HandsetReport> {
        let numbers = reports.iter().flat_map(|report| &report.serial_number);
        let serials = rows.iter().map(|row| &row.serial).chain(numbers);
        let present: Vec<_> = serials.map(|serial| Sighting::new(serial, None)).collect();
        let missing = request
            .team()
            .into_iter()
            .flat_map(|team| team.missing(&present));
        missing.map(|entry| self.report(&entry)).collect()
    }

    /// With the changes that this computer remembers as open on it.
    pub fn report(&self, entry: &RosterEntry) -> HandsetReport {
        let remembered = ChangesReport {
            serial: entry.serial.clone(),
            ..self.all_of(&entry.serial)
        };
        HandsetReport::of_absent(remembered, entry.name.clone(), connection::ABSENT)
    }
}

impl HandsetReport {
    pub(crate) fn of_backup(backup: Backup, name: String) -> Self {
        Self::of_absent(
            ChangesReport::of_backup(backup),
            Some(name),
            connection::LEFT,
        )
    }

    fn of_absent(remembered: ChangesReport, name: Option<String>, why: Finding) -> Self {
        let ChangesReport {
            serial,
            model,
            opened,
            changes,
            damage,
            ..
        } = remembered;
        let checks = vec![why.found()];
        Self {
            id: serial.clone(),
            serial,
            state: "absent".into(),
            serial_number: None,
            name,
            model,
            android: None,
            verdict: Verdict::of(&checks),
            checks,
            graphics: GpuSummary::of(&Facts::default()),
            activity: None,
            changes,
            opened,
            damage,
            warnings: Vec::new(),
            skipped: false,
            inspection: None,
            error: None,
            is_error_in_checks: false,
        }
    }
}

impl ChangesReport {
    fn of_backup(backup: Backup) -> Self {
        let serial = backup.known_serial().to_owned();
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
}
