//! What is known of one row of adb's list, for as long as that row lasts.

use std::{collections::BTreeMap, sync::Arc};

use nxready_adb::DeviceState;
use tokio::{sync::Mutex, task::AbortHandle, time::Instant};
use tokio_util::sync::CancellationToken;

use super::{
    Task,
    messages::{Messages, is_about_the_app},
    schedule::Subject,
    work::Work,
};
use crate::{
    Error, ErrorKind, Result,
    android::packages::Installed,
    build::Build,
    checks::{
        Case, Fact, Facts, Kind, Request, Step, Topic,
        recording::{self, GATORD},
        running::RUNNING,
        session::SESSION,
        statistics,
    },
    journal::{Backup, JournalView},
    mali::Goal,
    workflow::{App, Handset, LaunchReport, Preferences, Records, RehearsalReport},
};

/// Unlike adb's ids, never used twice.
pub(super) type Key = u64;

/// The answer to reading a [`Subject`].
pub(super) enum Answer {
    Fact(Topic, Fact),
    /// With the ids of the backups that were known when the reading began.
    Records(Records, Vec<String>),
    Apps(Result<Vec<App>>),
    Installed(Installed),
    AppPid(Option<u32>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Known {
    pub facts: Facts,
    pub journal: Option<Result<JournalView>>,
    /// Those of these that the journal doesn't claim are another handset's.
    backups_judged: Vec<String>,
    pub apps: Option<Result<Vec<App>>>,
    installed: Option<Installed>,
    pub app: AppState,
}

/// All that is forgotten when another app is chosen.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct AppState {
    pub pid: Option<u32>,
    /// The process that was running when the statistics mode changed.
    outdated_pid: Option<u32>,
    has_mode_just_changed: bool,
    pub has_new_build: bool,
    pub last_launch: Option<LaunchReport>,
    pub rehearsal: Option<Arc<RehearsalReport>>,
}

pub(super) struct Connection {
    pub key: Key,
    pub handset: Handset,
    pub connected_at: Instant,
    /// Another row reaches the same handset by a better route.
    pub is_second_route: bool,
    pub known: Known,
    /// When each subject was last asked for. One that is missing is due at once.
    pub read_at: BTreeMap<Subject, Instant>,
    /// Goes up whenever answers that are on their way may no longer be true.
    pub epoch: u64,
    pub busy: Option<Task>,
    /// Held for the length of an action, so that the next one waits.
    pub turn: Arc<Mutex<()>>,
    pub has_acted: bool,
    pub messages: Messages,
    /// The reading of the chosen app's build.
    pub build: Option<Work<Build>>,
    pub cancel_install: CancellationToken,
    poller: AbortHandle,
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.poller.abort();
    }
}

impl AppState {
    pub fn needs_restart(&self) -> bool {
        self.pid.is_some() && self.pid == self.outdated_pid
    }

    pub fn launched(&mut self, report: LaunchReport) {
        *self = Self {
            pid: report.pid,
            last_launch: Some(report),
            rehearsal: self.rehearsal.take(),
            ..Self::default()
        };
    }

    /// Keeps only what a change of settings leaves true.
    pub fn retire_rehearsal(&mut self) {
        self.rehearsal.take_if(|report| !is_about_the_app(report));
        if let Some(report) = self.rehearsal.as_mut().filter(|it| !it.warnings.is_empty()) {
            Arc::make_mut(report).warnings.clear();
        }
    }

    /// A launch or a rehearsal that failed, whatever the checks say, and the step that has it.
    pub fn failed_trial(&self, goal: Goal) -> Option<(Step, Error)> {
        let rehearsed = || {
            let report = self.rehearsal.as_ref().filter(|_| goal.needs_perfetto())?;
            let message = format!("The last rehearsal failed. {}", report.finding);
            Some((
                Step::Capture,
                Error::new(ErrorKind::Blocked, message, report.remedy.clone()?),
            ))
        };
        let launched = self.last_launch.as_ref().and_then(LaunchReport::error);
        launched
            .map(|error| (Step::Workload, error))
            .or_else(rehearsed)
    }
}

impl Connection {
    pub fn new(key: Key, handset: Handset, poller: AbortHandle) -> Self {
        Self {
            key,
            handset,
            connected_at: Instant::now(),
            is_second_route: false,
            known: Known::default(),
            read_at: BTreeMap::new(),
            epoch: 0,
            busy: None,
            turn: Arc::default(),
            has_acted: false,
            messages: Messages::default(),
            build: None,
            cancel_install: CancellationToken::new(),
            poller,
        }
    }

    pub fn is_online(&self) -> bool {
        self.handset.row().state == DeviceState::Device
    }

    /// The roster's, if the team has given it one.
    pub fn name(&self, request: &Request) -> String {
        self.handset
            .roster_name(request)
            .or(self.handset.model())
            .unwrap_or_else(|| self.handset.row().serial.clone())
    }

    pub fn journal(&self) -> Option<&JournalView> {
        self.known.journal.as_ref()?.as_ref().ok()
    }

    pub fn resembles(&self, backup: &Backup) -> bool {
        self.handset.sighting().may_be(backup.sighting())
    }

    /// Whether a backup that its journal doesn't claim may yet turn out to be its own.
    pub fn may_own(&self, backup: &Backup) -> bool {
        let is_judged = self.journal().is_some() && self.known.backups_judged.contains(&backup.id);
        !is_judged && self.resembles(backup)
    }

    /// Its own serial number or, if it has none, adb's.
    pub fn serial(&self) -> String {
        let own = self
            .handset
            .known_identity()
            .map(|identity| &identity.serial);
        own.filter(|serial| !serial.is_empty())
            .unwrap_or(&self.handset.row().serial)
            .clone()
    }

    /// `None` if the goal has nothing that only the user can see.
    pub fn is_seen_running(&self, preferences: &Preferences) -> Option<bool> {
        matches!(preferences.goal, Goal::Nx | Goal::Opencl)
            .then(|| preferences.workload_runs_on.contains(&self.serial()))
    }

    /// A rehearsal lasts, and holds changes open meanwhile, so the journal is watched through it.
    pub fn may_read(&self, subject: Subject) -> bool {
        self.busy
            .is_none_or(|task| (task, subject) == (Task::Measuring, Subject::Journal))
    }

    pub fn case<'a>(&'a self, request: &'a Request) -> Case<'a> {
        Case {
            row: self.handset.row(),
            facts: &self.known.facts,
            request,
        }
    }

    /// The topics of some kinds, of those that have been asked for.
    pub fn subjects(&self, is_wanted: impl Fn(Kind) -> bool) -> Vec<Subject> {
        let is_wanted =
            |it: &Subject| matches!(it, Subject::Topic(topic) if is_wanted(topic.0.kind()));
        self.read_at.keys().copied().filter(is_wanted).collect()
    }

    pub fn read_again(&mut self, subjects: &[Subject]) {
        self.read_at
            .retain(|subject, _| !subjects.contains(subject));
    }

    pub fn forget_app(&mut self) {
        self.known
            .facts
            .readings
            .retain(|topic, _| topic.0.kind() != Kind::App);
        (self.known.app, self.build) = (AppState::default(), None);
        self.epoch += 1;
        self.read_again(&self.subjects(|kind| kind == Kind::App));
        self.read_again(&[Subject::AppPid]);
    }

    pub fn forget_apps(&mut self) {
        (self.known.apps, self.known.installed) = (None, None);
        self.read_again(&[Subject::Apps, Subject::Installed]);
    }

    /// Stores an answer, and marks whatever it makes doubtful to be read again.
    pub fn learn(&mut self, answer: Answer, request: &Request) {
        match answer {
            Answer::Fact(topic, fact) => self.learn_fact(topic, fact),
            Answer::Records(records, backups) => {
                self.known.backups_judged = backups;
                self.known.journal = Some(records.store(&mut self.known.facts))
            }
            Answer::Apps(apps) => self.known.apps = Some(apps),
            Answer::Installed(installed) => self.learn_installed(installed, request),
            Answer::AppPid(pid) => {
                if pid != self.known.app.pid {
                    self.read_again(&[Subject::Topic(Topic(&RUNNING))]);
                    // Only step 5 reads it again, and it is about a process that has gone.
                    if self.known.app.pid.is_some() {
                        self.known.facts.readings.remove(&Topic(&RUNNING));
                    }
                }
                let app = &mut self.known.app;
                app.pid = pid;
                app.last_launch
                    .take_if(|launch| launch.running && launch.pid != pid);
                if std::mem::take(&mut app.has_mode_just_changed) {
                    app.outdated_pid = pid;
                }
            }
        }
    }

    fn learn_fact(&mut self, topic: Topic, fact: Fact) {
        let old = self.known.facts.readings.insert(topic, fact.clone());
        // What was read of one recording says nothing of the next.
        if topic == Topic(&GATORD) && !recording::is_on(&self.known.facts) {
            self.known.facts.readings.remove(&Topic(&SESSION));
            self.read_again(&[Subject::Topic(Topic(&SESSION))]);
        }
        let has_changed =
            old.is_some_and(|old| old.error().or(fact.error()).is_none() && *old != *fact);
        if has_changed && (matches!(topic.0.kind(), Kind::Setting(_)) || topic == Topic(&GATORD)) {
            self.read_again(&[Subject::Journal]);
        }
        if has_changed && topic == Topic(&statistics::MODE) {
            self.known.app.has_mode_just_changed = true;
            self.read_again(&[Subject::AppPid]);
        }
    }

    fn learn_installed(&mut self, installed: Installed, request: &Request) {
        if let Some(earlier) = self
            .known
            .installed
            .take()
            .filter(|earlier| *earlier != installed)
        {
            self.read_again(&self.subjects(|kind| kind == Kind::App));
            self.read_again(&[Subject::Apps]);
            if let Some(target) = &request.app
                && earlier.get(&target.package) != installed.get(&target.package)
            {
                self.build = None;
                self.known.facts.readings.remove(&Topic(&RUNNING));
                self.known.app = AppState {
                    has_new_build: installed.contains_key(&target.package),
                    ..AppState::default()
                };
            }
        }
        self.known.installed = Some(installed);
    }
}
