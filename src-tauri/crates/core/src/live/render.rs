//! From the state to a snapshot. Pure.

use super::{
    CaptureSheet, Chosen, Fix, FixAction, HandsetRow, ServerView, Snapshot, Step, WorkloadView,
    connection::Connection, state::State, steps::steps, team,
};
use crate::{
    android::{Reading, properties::STATISTICS_MODE, run_as::RunAs},
    checks::{
        self, Check, CheckId, Evaluation, Facts, Mode, Request, Status, Verdict,
        graphics::GpuSummary,
    },
    host::HostSystem,
    journal::{Backup, Outcome},
    replay::Replay,
    workflow::{ListedRow, Plan, Preferences},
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
    let chosen = match of_chosen {
        Some(judged) => Some(chosen(judged, &request, preferences)),
        None => preferences.handset.as_ref().map(|away| Chosen {
            name: away.name.clone(),
            serial: away.adb_serial.clone(),
            ..Chosen::default()
        }),
    };
    let evaluation = of_chosen.map(|judged| judged.evaluation.clone());
    Snapshot {
        system: HostSystem::CURRENT,
        replay: state.replay.as_ref().map(Replay::mark),
        server: ServerView {
            address: state.server.address.clone(),
            state: state.server.state,
            is_local: state.server.is_local,
            adb_program: state.server.adb_program.clone(),
        },
        streamline: state.streamline.clone().unwrap_or_default(),
        preferences: preferences.clone(),
        steps: steps(state, chosen.as_ref(), evaluation),
        handsets: judged.iter().map(row).collect(),
        chosen,
        absent: state
            .backups
            .iter()
            .flatten()
            .filter(|backup| is_absent(state, backup))
            .cloned()
            .collect(),
        requirements: request.requirements.clone(),
        missing: team::missing(state),
        problems: state
            .preferences_error
            .iter()
            .chain(state.backups.as_ref().err())
            .chain(&request.requirements_error)
            .cloned()
            .collect(),
    }
}

/// A handset's checks, and what Prepare would do to it.
struct Judged<'a> {
    connection: &'a Connection,
    /// The roster's, if the team has given it one.
    name: String,
    evaluation: Evaluation,
    prepare: Option<Fix>,
}

impl<'a> Judged<'a> {
    fn new(connection: &'a Connection, request: &Request, preferences: &Preferences) -> Self {
        let (row, facts) = (connection.handset.row(), &connection.known.facts);
        let evaluation = checks::evaluate(row, facts, request, HostSystem::CURRENT);
        let may_prepare = evaluation.verdict().is_some_and(|verdict| {
            verdict != Verdict::Blocked || !checks::is_beyond_preparing(row, facts, request)
        });
        let prepare = may_prepare
            .then(|| fix(facts, FixAction::Prepare, preferences))
            .flatten();
        let in_roster = connection.handset.roster_name(request);
        Self {
            connection,
            name: in_roster.unwrap_or_else(|| connection.name()),
            evaluation,
            prepare,
        }
    }
}

fn graphics(facts: &Facts) -> Option<GpuSummary> {
    Some(GpuSummary::of(facts.gpu.as_ref()?.known(), facts.android()))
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
    let open = journal
        .into_iter()
        .flat_map(|journal| &journal.changes)
        .filter(|change| change.outcome.is_open());
    let reason = Check::most_pressing(&evaluation.checks);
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
        reason_step: reason.map(|check| Step::of(check.id)),
        reason: reason.map(|check| Check {
            evidence: Vec::new(),
            ..check.clone()
        }),
        planned: prepare.clone().map(|fix| fix.changes).unwrap_or_default(),
        is_journal_read: journal.is_some(),
        open_changes: open.cloned().collect(),
        opened: journal.and_then(|journal| journal.opened.clone()),
        is_someone_elses: journal.is_some_and(|journal| journal.is_someone_elses),
        is_journal_damaged: journal.is_some_and(|journal| !journal.damage.is_empty()),
        busy: connection.busy,
        last_error: connection.last_error.clone(),
    }
}

fn chosen(judged: &Judged, request: &Request, preferences: &Preferences) -> Chosen {
    let connection = judged.connection;
    let (facts, journal) = (&connection.known.facts, connection.journal());
    let changes = || journal.into_iter().flat_map(|journal| &journal.changes);
    let statistics = facts.statistics.as_ref().and_then(Reading::known).cloned();
    let graphics = graphics(facts);
    let single = [
        FixAction::StartPerfetto,
        FixAction::KeepAwake,
        FixAction::ClearLayers,
        FixAction::TestSettings,
    ];
    let is_in_doubt =
        |check: &Check| check.id == CheckId::Permissions && check.status > Status::Pass;
    let may_refuse_settings = judged.evaluation.checks.iter().any(is_in_doubt);
    let actions = single
        .into_iter()
        .filter(|action| *action != FixAction::TestSettings || may_refuse_settings)
        .chain(Mode::ALL.map(|mode| FixAction::SetMode { mode }));
    let serial = connection.handset.row().serial.clone();
    Chosen {
        id: Some(connection.handset.id.clone()),
        name: judged.name.clone(),
        is_online: connection.is_online(),
        verdict: judged.evaluation.verdict(),
        busy: connection.busy,
        workload: workload(connection),
        mode: statistics.as_deref().and_then(Mode::of_value),
        statistics,
        fixes: actions
            .filter_map(|action| fix(facts, action, preferences))
            .chain(judged.prepare.clone())
            .collect(),
        journal: journal.cloned(),
        journal_error: connection.known.journal.clone().and_then(Result::err),
        open_changes: journal.map_or(0, |journal| journal.open_count()),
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
            activity: facts.activity().cloned(),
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
    let run_as = known
        .facts
        .workload
        .as_ref()
        .and_then(|workload| workload.run_as.known());
    WorkloadView {
        apps: known.apps.clone().and_then(Result::ok),
        apps_error: known.apps.clone().and_then(Result::err),
        is_not_debuggable: run_as == Some(&RunAs::NotDebuggable),
        launchers: known
            .facts
            .activities()
            .map(|found| found.launchers.clone())
            .unwrap_or_default(),
        activity: known.facts.activity().cloned(),
        is_running: known.app.pid.is_some(),
        needs_restart: known.app.needs_restart(),
        has_new_build: known.app.has_new_build,
        last_launch: known.app.last_launch.clone(),
    }
}

/// A button is offered only once it can say what it would change, and from which value.
fn fix(facts: &Facts, action: FixAction, preferences: &Preferences) -> Option<Fix> {
    let wishes = action.wishes(preferences);
    let is_read = wishes
        .topics()
        .into_iter()
        .all(|topic| topic.is_known(facts));
    let plan = Plan::new(wishes, facts)
        .ok()
        .filter(|plan| is_read && !plan.is_empty())?;
    Some(Fix {
        action,
        changes: plan.changes(),
    })
}

fn is_absent(state: &State, backup: &Backup) -> bool {
    let accounts_for_it = |connection: &Connection| match connection.journal() {
        Some(journal) => journal.backups.contains(&backup.id),
        // Until its journal is read, go by the serial, so that the list doesn't flicker.
        None => match connection.handset.known_identity() {
            Some(identity) => identity.serial == backup.serial,
            None => connection.is_online() && connection.handset.row().serial == backup.adb_serial,
        },
    };
    !state.handsets().any(accounts_for_it)
}
