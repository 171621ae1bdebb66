//! A team's roster: what it calls each handset, and which of those it expects are not there.

use super::{Engine, Handset, HandsetReport, ListedRow};
use crate::{
    checks::{self, Request, Verdict, graphics::GpuSummary},
    requirements::RosterEntry,
};

impl Engine {
    /// A report for each handset of the roster that neither `rows` nor `reports` accounts for.
    ///
    /// Both count: a row may be a second route that got no report of its own, and only a report
    /// knows the serial number behind a wireless address.
    pub fn absentees(
        &self,
        request: &Request,
        rows: &[ListedRow],
        reports: &[HandsetReport],
    ) -> Vec<HandsetReport> {
        let numbers = reports.iter().flat_map(|report| &report.serial_number);
        let serials = rows.iter().map(|row| &row.serial).chain(numbers);
        let serials: Vec<&str> = serials.map(String::as_str).collect();
        let missing = request
            .requirements
            .iter()
            .flat_map(|team| team.missing(&serials));
        missing.map(|entry| self.absentee(&entry)).collect()
    }

    /// With the changes that this computer remembers as open on it.
    pub fn absentee(&self, entry: &RosterEntry) -> HandsetReport {
        let mut report = HandsetReport::absent(entry);
        for remembered in self.absent_with_serial(&entry.serial).unwrap_or_default() {
            report.opened = report.opened.or(remembered.opened);
            report.changes.extend(remembered.changes);
        }
        report
    }
}

impl Handset {
    /// What the team's roster calls it.
    pub fn roster_name(&self, request: &Request) -> Option<String> {
        request
            .requirements
            .as_ref()?
            .roster_entry(&self.serials())?
            .name
            .clone()
    }
}

impl HandsetReport {
    fn absent(entry: &RosterEntry) -> Self {
        let checks = vec![checks::requirements::absent()];
        Self {
            id: entry.serial.clone(),
            serial: entry.serial.clone(),
            state: "absent".into(),
            serial_number: None,
            name: entry.name.clone(),
            model: None,
            android: None,
            verdict: Verdict::of(&checks),
            checks,
            graphics: GpuSummary::of(None, None),
            activity: None,
            changes: Vec::new(),
            opened: None,
            damage: Vec::new(),
            warnings: Vec::new(),
            skipped: false,
            error: None,
        }
    }
}
