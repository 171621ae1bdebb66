//! The handsets that a team's roster expects and that are not there.

use super::{HandsetReport, ListedRow};
use crate::{
    checks::{self, Request, Verdict, graphics::GpuSummary},
    requirements::RosterEntry,
};

/// A report for each handset of the roster that neither `rows` nor `reports` accounts for.
///
/// Both count: a row may be a second route that got no report of its own, and only a report knows
/// the serial number behind a wireless address.
pub fn absentees(
    request: &Request,
    rows: &[ListedRow],
    reports: &[HandsetReport],
) -> Vec<HandsetReport> {
    let listed = rows.iter().map(|row| &row.serial);
    let serials: Vec<_> = listed
        .chain(reports.iter().flat_map(|it| &it.serial_number))
        .collect();
    let roster = request.requirements.iter().flat_map(|team| &team.handsets);
    let absent = roster.filter(|entry| !serials.iter().any(|serial| entry.is(serial)));
    absent.map(HandsetReport::absent).collect()
}

impl HandsetReport {
    pub fn absent(entry: &RosterEntry) -> Self {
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
            error: None,
        }
    }
}
