//! From the state to a snapshot. Pure.

use super::{
    AbsentRow, CaptureSheet, Chosen, Fix, HandsetRow, Reason, ServerState, ServerView, Snapshot,
    WorkloadView, buttons::fix, connection::Connection, state::State, steps::steps,
};
use crate::{
    Action,
    android::properties::STATISTICS_MODE,
    checks::{
        self, Check, Evaluation, Facts, GPU, GpuSummary, Request, Status, Step, Verdict,
        activity::{self, ACTIVITIES},
        adb::{Adb, AdbProgram},
        statistics,
    },
    journal::{Backup, JournalView, Outcome},
    mali::Mode,
    replay::Replay,
    workflow::{ListedRow, Preferences},
};

const TIMELINE_COUNTER: &str = "Mali Timeline events: Perfetto";

pub(super) fn snapshot(state: &State) -> Snapshot {
    let (request, preferences) = (state.request(), &state.preferences);
    let judged: Vec<Judged> = state
        .handsets()
        .map(|connection| Judged::new(connection, &request, preferences))
        .collect();
    let of_chosen = judged
        .iter()
        .find(|it| Some(it.connection.key) == state.chosen);
    let absent = absent(state);
    let chosen = match of_chosen {
        Some(judged) => Some(chosen(judged, &request, preferences)),
        None => away(state, &absent),
    };
    let evaluation = of_chosen.map(|judged| judged.evaluation.clone());
    let requirements = state.requirements.clone().transpose();
    let problems = [
        state.preferences_error.as_ref(),
        state.backups.as_ref().err(),
        requirements.as_ref().err(),
    ];
    Snapshot {
        system: state.computer.system,
        is_demo: state.is_demo,
        replay: state.replay.as_ref().map(Replay::mark),
        server: server(state),
        streamline: state.computer.streamline.clone().unwrap_or_default(),
        preferences: preferences.clone(),
        steps: steps(state, chosen.as_ref(), evaluation),
        handsets: judged.iter().map(row).collect(),
        chosen,
        absent,
        problems: problems.into_iter().flatten().cloned().collect(),
        requirements: requirements.unwrap_or_default(),
    }
}

fn server(state: &State) -> ServerView {
    let adb = state.computer.adb.clone();
    ServerView {
        address: state.server_address.clone(),
        is_local: state.is_server_local,
        state: match &adb {
            None => ServerState::Connecting,
            Some(Adb { server: Ok(_), .. }) => ServerState::Up,
            Some(adb) if state.is_server_local && adb.program == AdbProgram::Missing => {
                ServerState::NoAdb
            }
            Some(_) => ServerState::Down,
        },
        adb_program: adb.and_then(|adb| match adb.program {
            AdbProgram::OnPath(path) | AdbProgram::OffPath(path) => Some(path),
            AdbProgram::Missing | AdbProgram::NotNeeded => None,
        }),
    }
}

/// A handset's checks, and what Prepare would do to it.
struct Judged<'a> {
    connection: &'a Connection,
    name: String,
    evaluation: Evaluation,
    prepare: Option<Fix>,
}

impl<'a> Judged<'a> {
    fn new(connection: &'a Connection, request: &Request, preferences: &Preferences) -> Self {
        let case = connection.case(request);
        let evaluation = Evaluation::of_handset(case);
        let may_prepare = evaluation.verdict().is_some_and(|verdict| {
            verdict != Verdict::Blocked || !checks::is_beyond_preparing(case)
        });
        Self {
            connection,
            name: connection.name(request),
            evaluation,
            prepare: fix(case.facts, Action::Prepare, preferences).filter(|_| may_prepare),
        }
    }

    fn reason(&self) -> Option<Reason> {
        let (status, finding, step) = match &self.connection.known.app.last_launch {
            Some(launch) if !launch.running => (Status::Fail, &launch.finding, Step::Workload),
            _ => {
                let check = Check::most_pressing(&self.evaluation.checks)?;
                (check.status, &check.finding, check.id.step())
            }
        };
        Some(Reason {
            status,
            finding: finding.clone(),
            step,
        })
    }
}

fn graphics(facts: &Facts) -> Option<GpuSummary> {
    facts.get(&GPU).map(|_| GpuSummary::of(facts))
}

fn row(judged: &Judged) -> HandsetRow {
    let Judged {
        connection,
        evaluation,
        prepare,
        ..
    } = judged;
    let (handset, facts, journal) = (
        &connection.handset,
        &connection.known.facts,
        connection.journal(),
    );
    let graphics = graphics(facts);
    let open_changes = journal.map(JournalView::open_changes).unwrap_or_default();
    let is_journal_damaged = journal.is_some_and(|journal| !journal.damage.is_empty());
    let is_stuck = is_journal_damaged || open_changes.iter().any(|it| it.outcome != Outcome::Open);
    let reason = judged.reason();
    HandsetRow {
        listed: ListedRow::new(handset.id.clone(), handset.row()),
        name: judged.name.clone(),
        is_wireless: handset.row().is_wireless(),
        is_online: connection.is_online(),
        android: facts.identity().map(|identity| identity.release.clone()),
        ddk: graphics
            .as_ref()
            .and_then(|graphics| Some(graphics.ddk?.to_string())),
        gpu: graphics.and_then(|graphics| graphics.gpu),
        verdict: evaluation.verdict(),
        step: match &reason {
            _ if is_stuck => Step::Restore,
            Some(reason) => reason.step,
            None => Step::Capture,
        },
        reason,
        planned: prepare.clone().map(|fix| fix.changes).unwrap_or_default(),
        is_journal_read: journal.is_some(),
        open_changes,
        opened: journal.and_then(|journal| journal.opened.clone()),
        is_someone_elses: journal.is_some_and(|journal| journal.is_someone_elses),
        is_journal_damaged,
        busy: connection.busy,
        last_error: connection.last_error.clone(),
    }
}

fn chosen(judged: &Judged, request: &Request, preferences: &Preferences) -> Chosen {
    let connection = judged.connection;
    let (facts, journal) = (&connection.known.facts, connection.journal());
    let changes = || journal.into_iter().flat_map(|journal| &journal.changes);
    let statistics = facts.known(&statistics::MODE).cloned();
    let graphics = graphics(facts);
    let modes = Mode::ALL.into_iter().map(|mode| Action::SetMode { mode });
    let verdict = judged.evaluation.verdict();
    let serial = connection.handset.row().serial.clone();
    Chosen {
        id: Some(connection.handset.id.clone()),
        name: judged.name.clone(),
        is_online: connection.is_online(),
        verdict,
        obstacle: judged
            .reason()
            .filter(|it| verdict.is_some() && it.status > Status::Warn),
        busy: connection.busy,
        workload: workload(connection),
        mode: statistics.as_deref().and_then(|value| value.parse().ok()),
        statistics,
        fixes: modes
            .filter_map(|action| fix(facts, action, preferences))
            .chain(judged.prepare.clone())
            .collect(),
        journal: journal.cloned(),
        journal_error: connection.known.journal.clone().and_then(Result::err),
        open_changes: journal.map(JournalView::open_changes).unwrap_or_default(),
        may_restore_unseen: journal.is_some_and(|it| !it.is_someone_elses && it.damage.is_empty()),
        was_reset_by_reboot: changes().any(|change| {
            change.outcome == Outcome::Rebooted
                && change.name == STATISTICS_MODE
                && change.present != change.written
        }),
        is_capturing: changes().any(|change| change.outcome == Outcome::Busy),
        last_restore: connection.last_restore.clone(),
        warnings: connection.warnings.clone(),
        capture: CaptureSheet {
            device: serial.clone(),
            package: preferences.package.clone(),
            activity: activity::chosen(facts),
            arguments: preferences.arguments.clone(),
            note: preferences.note.clone(),
            template: graphics
                .as_ref()
                .and_then(|graphics| graphics.template.clone()),
            timeline_counter: request
                .goal
                .needs_perfetto()
                .then(|| TIMELINE_COUNTER.into()),
        },
        graphics,
        serial,
    }
}

fn workload(connection: &Connection) -> WorkloadView {
    let known = &connection.known;
    WorkloadView {
        apps: known.apps.clone().and_then(Result::ok),
        apps_error: known.apps.clone().and_then(Result::err),
        launchers: known
            .facts
            .known(&ACTIVITIES)
            .map(|found| found.launchers.clone())
            .unwrap_or_default(),
        activity: activity::chosen(&known.facts),
        is_running: known.app.pid.is_some(),
        needs_restart: known.app.needs_restart(),
        has_new_build: known.app.has_new_build,
        last_launch: known.app.last_launch.clone(),
    }
}

/// The chosen handset while it is not connected.
fn away(state: &State, absent: &[AbsentRow]) -> Option<Chosen> {
    let (away, sighting) = (state.preferences.handset.as_ref()?, state.remembered()?);
    let backups = absent.iter().flat_map(|row| &row.backup);
    let own = backups.filter(|backup| backup.sighting().may_be(sighting));
    Some(Chosen {
        name: away.name.clone(),
        serial: away.adb_serial.clone(),
        open_changes: own.flat_map(|backup| backup.changes.clone()).collect(),
        ..Chosen::default()
    })
}

fn absent(state: &State) -> Vec<AbsentRow> {
    let (mut rows, mut missing) = (Vec::new(), state.missing());
    for backup in state
        .backups
        .iter()
        .flatten()
        .filter(|it| is_absent(state, it))
    {
        let entry = missing
            .extract_if(.., |entry| backup.sighting().goes_by(&entry.serial))
            .next();
        let name = entry.and_then(|entry| entry.name).or(backup.model.clone());
        rows.push(AbsentRow {
            name: name.unwrap_or(backup.serial.clone()),
            serial: backup.serial.clone(),
            backup: Some(backup.clone()),
        });
    }
    rows.extend(missing.into_iter().map(|entry| AbsentRow {
        name: entry.name.unwrap_or(entry.serial.clone()),
        serial: entry.serial,
        backup: None,
    }));
    rows
}

fn is_absent(state: &State, backup: &Backup) -> bool {
    let accounts_for_it = |connection: &Connection| match connection.journal() {
        Some(journal) => journal.backups.contains(&backup.id),
        // Until its journal is read, go by the serial, so that the list doesn't flicker.
        None => connection.is_online() && connection.handset.sighting().may_be(backup.sighting()),
    };
    !state.handsets().any(accounts_for_it)
}
