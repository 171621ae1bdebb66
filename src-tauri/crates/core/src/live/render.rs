//! From the state to a snapshot. Pure.

use super::{
    Chosen, FindingsView, Fix, HandsetRow, JournalSheet, Reason, ServerState, ServerView, Snapshot,
    WorkloadView,
    buttons::fix,
    capture_sheet::capture_sheet,
    connection::Connection,
    extras::{BATTERY, VERSION},
    messages::Ending,
    shelf::Shelf,
    state::State,
    steps::steps,
};
use crate::{
    Action,
    android::properties::STATISTICS_MODE,
    build::GameEngine,
    checks::{
        self, Check, CheckId, Evaluation, Facts, GPU, GpuSummary, Request, Status, Step, Verdict,
        activity::{self, ACTIVITIES},
        adb::{Adb, AdbProgram},
        emulation,
        recording::GATORD,
        screen, start, statistics,
    },
    journal::{Change, JournalView, Outcome, Seal},
    mali::{Goal, Mode},
    replay::Replay,
    workflow::{ChangesReport, Leftover, ListedRow, Preferences, RecordingReport},
};

pub(super) fn snapshot(state: &State) -> Snapshot {
    let (request, preferences) = (state.request(), &state.preferences);
    let shelf = Shelf::new(state);
    let outstanding = shelf.outstanding();
    let judged: Vec<Judged> = state
        .handsets()
        .map(|connection| Judged::new(connection, &shelf, &request, preferences))
        .collect();
    let of_chosen = judged
        .iter()
        .find(|it| Some(it.connection.key) == state.chosen);
    let chosen = match of_chosen {
        Some(judged) => Some(chosen(judged, state, &request)),
        None => away(state, &shelf),
    };
    let evaluation = of_chosen.map(|judged| judged.evaluation.clone());
    let requirements = state.requirements.clone().transpose();
    let problems = [
        state.preferences_error.as_ref(),
        state.backups.as_ref().err(),
        requirements.as_ref().err(),
    ];
    let (server, verify) = (server(state), state.verify_view());
    let of_handset = of_chosen.map(|it| it.connection.situation(&request));
    let of_computer = (state.is_demo, &server, &state.computer.streamline);
    Snapshot {
        situation: Seal::of(&(of_handset, request.options(), of_computer)),
        system: state.computer.system,
        is_demo: state.is_demo,
        replay: state.replay.as_ref().map(Replay::mark),
        server,
        streamline: state.computer.streamline.clone().unwrap_or_default(),
        preferences: preferences.clone(),
        steps: steps(state, chosen.as_ref(), evaluation, &outstanding, &verify),
        verify,
        apk: state.apk_view(),
        setups: state.setups(),
        setup: state.setup_view(),
        handsets: judged.iter().map(row).collect(),
        chosen,
        absent: shelf.absent.iter().map(|(row, _)| row.clone()).collect(),
        outstanding,
        reconnected: judged
            .iter()
            .filter_map(|it| it.connection.news_of_reconnecting(&it.label))
            .collect(),
        refused_inputs: state.refused_inputs(),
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
            Some(adb) if adb.is_missing(&state.server_address, state.computer.system) => {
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
    label: String,
    /// Null while it may be out of date.
    journal: Option<&'a JournalView>,
    /// A launch or a rehearsal that failed.
    trial: Option<Reason>,
    evaluation: Evaluation,
    prepare: Option<Fix>,
}

impl<'a> Judged<'a> {
    fn new(
        connection: &'a Connection,
        shelf: &Shelf,
        request: &Request,
        preferences: &Preferences,
    ) -> Self {
        let case = connection.case(request);
        let evaluation = Evaluation::of_handset(case);
        let may_prepare = evaluation.verdict().is_some_and(|verdict| {
            verdict != Verdict::Blocked || !checks::is_beyond_preparing(case)
        });
        Self {
            connection,
            name: connection.name(request),
            label: shelf.label_of(&connection.handset.id),
            journal: connection
                .journal()
                .filter(|_| shelf.is_up_to_date(connection)),
            trial: connection
                .known
                .app
                .failed_trial(request.goal)
                .map(|(step, error)| Reason {
                    status: Status::Fail,
                    finding: error.message,
                    step,
                }),
            evaluation,
            prepare: fix(connection, Action::Prepare, preferences).filter(|_| may_prepare),
        }
    }

    /// Until the journal has been read, there is no telling whose they are.
    fn leftovers(&self) -> Vec<Leftover> {
        let journal = self.journal.filter(|_| self.connection.busy.is_none());
        journal
            .map(|journal| Leftover::all_in(&self.connection.known.facts, &journal.changes))
            .unwrap_or_default()
    }

    fn reason(&self) -> Option<Reason> {
        let pressing = || Check::most_pressing(&self.evaluation.checks).map(Reason::of);
        self.trial.clone().or_else(pressing)
    }

    /// What stands between it and a capture: more than a verdict does, which is about settings.
    fn obstacle(&self, state: &State) -> Option<Reason> {
        self.evaluation.verdict()?;
        let typed = state
            .refused_inputs()
            .into_iter()
            .next()
            .map(|input| Reason {
                status: Status::Fail,
                finding: input.error.message,
                step: Step::Workload,
            });
        let links = self
            .connection
            .links(&state.request(), &state.preferences)
            .into_iter()
            .flatten();
        let unusable = links
            .flat_map(|link| link.shown)
            .find(|it| it.check.status == Status::Fail || it.check.is(emulation::ACTIVE))
            .map(|it| Reason::of(&it.check));
        let is_unconfirmed = state.preferences.package.is_some()
            && self.connection.is_seen_running(&state.preferences) == Some(false);
        let unconfirmed = is_unconfirmed.then(|| Reason {
            status: Status::Todo,
            finding: "Step 5 is still to do: launch the app, and tick that you can make it do the work to capture.".into(),
            step: Step::Workload,
        });
        let mut checks = self.evaluation.checks.iter();
        let dark = checks.find(|check| check.is(screen::OFF) || check.is(screen::LOCKED));
        let dark = dark.map(|check| Reason {
            step: Step::Capture,
            ..Reason::of(check)
        });
        self.reason()
            .filter(|it| it.status > Status::Warn)
            .or(typed)
            .or(unusable)
            .or(unconfirmed)
            .or(dark)
    }
}

impl Reason {
    fn of(check: &Check) -> Self {
        Self {
            status: check.status,
            finding: check.finding.clone(),
            step: check.id.step(),
        }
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
    let (handset, facts, journal) = (&connection.handset, &connection.known.facts, judged.journal);
    let graphics = graphics(facts);
    let is_damaged = journal.is_some_and(|journal| !journal.damage.is_empty());
    let is_held_up = |change: &Change| change.outcome.is_open() && change.outcome != Outcome::Open;
    let has_failed_to_end = connection
        .messages
        .ending
        .as_ref()
        .is_some_and(|(_, report)| report.error.is_some());
    let is_stuck = is_damaged || has_failed_to_end || connection.changes().iter().any(is_held_up);
    let reason = judged.reason();
    HandsetRow {
        listed: ListedRow::new(handset.id.clone(), handset.row()),
        name: judged.name.clone(),
        is_wireless: handset.row().is_wireless(),
        is_online: connection.is_online(),
        brand: facts
            .identity()
            .map(|it| it.brand.clone())
            .filter(|it| !it.is_empty()),
        build: facts
            .identity()
            .map(|it| it.build.clone())
            .filter(|it| !it.is_empty()),
        battery: facts.known(&BATTERY).copied().flatten(),
        leftovers: judged.leftovers(),
        android: facts.identity().map(|identity| identity.release.clone()),
        ddk: graphics
            .as_ref()
            .and_then(|graphics| Some(graphics.ddk?.to_string())),
        gpu: graphics.and_then(|graphics| graphics.gpu),
        verdict: judged
            .trial
            .as_ref()
            .map(|_| Verdict::Blocked)
            .or(evaluation.verdict()),
        step: match &reason {
            _ if is_stuck => Step::Restore,
            Some(reason) => reason.step,
            None => Step::Capture,
        },
        reason,
        prepare: prepare.clone(),
        label: judged.label.clone(),
        is_journal_read: journal.is_some(),
        busy: connection.busy,
        last_error: connection.messages.error.clone(),
    }
}

fn chosen(judged: &Judged, state: &State, request: &Request) -> Chosen {
    let (connection, preferences) = (judged.connection, &state.preferences);
    let ending = connection
        .messages
        .ending
        .as_ref()
        .filter(|(_, report)| report.error.is_none());
    let (facts, journal) = (&connection.known.facts, judged.journal);
    let changes = || journal.into_iter().flat_map(|journal| &journal.changes);
    let statistics = facts.known(&statistics::MODE).cloned();
    let graphics = graphics(facts);
    let modes = Mode::ALL.into_iter().map(|mode| Action::SetMode { mode });
    let verdict = judged.evaluation.verdict();
    let serial = connection.handset.row().serial.clone();
    // A bundle from before there was such a reading has no reply to it.
    let recording = recording(connection, request)
        .filter(|_| state.replay.is_none() || facts.known(&GATORD).is_some());
    Chosen {
        run: fix(connection, Action::Prepare, preferences),
        leftovers: (judged.leftovers(), Seal::of(&judged.leftovers())),
        recording_state: recording.as_ref().map(|it| it.state).unwrap_or_default(),
        recording: recording
            .map(|it| {
                FindingsView::new(
                    &it.checks,
                    &[CheckId::Recording],
                    Some(connection),
                    preferences,
                )
            })
            .unwrap_or_default(),
        id: Some(connection.handset.id.clone()),
        name: judged.label.clone(),
        is_online: connection.is_online(),
        verdict,
        obstacle: judged.obstacle(state),
        busy: connection.busy,
        workload: workload(connection, request, state),
        mode: statistics.as_deref().and_then(|value| value.parse().ok()),
        statistics,
        fixes: modes
            .filter_map(|action| fix(connection, action, preferences))
            .chain(judged.prepare.clone())
            .collect(),
        journal: journal.map(|journal| sheet(connection, journal, ending)),
        journal_error: connection.known.journal.clone().and_then(Result::err),
        may_restore_unseen: journal.is_some_and(|it| !it.is_someone_elses && it.damage.is_empty()),
        was_reset_by_reboot: changes().any(|change| {
            change.outcome == Outcome::Rebooted
                && change.name == STATISTICS_MODE
                && change.present != change.written
        }),
        is_capturing: changes().any(|change| change.outcome == Outcome::Busy),
        last_restore: ending.map(|(_, report)| report.clone()),
        warnings: connection.messages.warnings.clone(),
        rehearsal: connection.messages.rehearsal.clone(),
        capture: capture_sheet(connection, state, graphics.as_ref()),
        graphics,
        serial,
    }
}

fn recording(connection: &Connection, request: &Request) -> Option<RecordingReport> {
    let mut report = RecordingReport::of(connection.case(request))?;
    // The journal knows only of our own changes, but the poller has seen everyone's.
    if connection.known.app.needs_restart() && request.goal == Goal::Nx {
        let unaware = report
            .checks
            .iter_mut()
            .filter(|it| it.id == CheckId::Start && it.is_needed() && it.status <= Status::Pass);
        unaware.for_each(|check| *check = start::BEFORE_MODE.found());
    }
    // The step has a card of its own for this.
    report.checks.retain(|check| check.id != CheckId::Screen);
    Some(report)
}

fn sheet(
    connection: &Connection,
    journal: &JournalView,
    ending: Option<&(Ending, ChangesReport)>,
) -> JournalSheet {
    let is_closed = |change: &&Change| journal.changes.iter().all(|it| it.name != change.name);
    let closed = ending
        .iter()
        .flat_map(|(_, report)| &report.changes)
        .filter(is_closed);
    JournalSheet {
        changes: connection
            .changes()
            .into_iter()
            .chain(closed.cloned())
            .collect(),
        seal: journal.seal(),
        is_spent: !journal.changes.is_empty()
            && journal.open_changes().is_empty()
            && journal.damage.is_empty(),
        was_forgotten: ending.is_some_and(|(ending, _)| *ending == Ending::Forgotten),
    }
}

fn workload(connection: &Connection, request: &Request, state: &State) -> WorkloadView {
    let preferences = &state.preferences;
    let installed = connection
        .build
        .as_ref()
        .and_then(|work| work.stage().value.clone());
    let known = &connection.known;
    let (build, running) = connection
        .links(request, preferences)
        .map(Into::into)
        .unzip();
    WorkloadView {
        apps: known.apps.clone().and_then(Result::ok),
        installed: known.facts.known(&VERSION).cloned(),
        has_newer_apk: matches!((&state.setups_apk, &installed), (Some((path, digest)), Some(build)) if Some(path) == preferences.apk.as_ref() && *digest != build.digest),
        is_unreal: installed.is_some_and(|it| matches!(it.engine, Some(GameEngine::Unreal(_))))
            || activity::chosen(&known.facts)
                .is_some_and(|it| it.class().starts_with("com.epicgames.")),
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
        is_seen_running: connection.is_seen_running(preferences),
        build,
        running,
        rehearsal: known.app.rehearsal.clone(),
        last_launch: known.app.last_launch.clone(),
    }
}

/// The chosen handset while it is not connected.
fn away(state: &State, shelf: &Shelf) -> Option<Chosen> {
    let away = state.preferences.handset.as_ref()?;
    Some(Chosen {
        name: shelf.label(&away.name, away.serial.as_ref().unwrap_or(&away.adb_serial)),
        serial: away.adb_serial.clone(),
        ..Chosen::default()
    })
}
