//! What is known of one row of adb's list, for as long as that row lasts.

use std::collections::BTreeMap;

use nxready_adb::DeviceState;
use tokio::{task::AbortHandle, time::Instant};

use super::{Task, schedule::Subject};
use crate::{
    Error, Remedy, Result,
    android::packages::Installed,
    checks::{Case, Fact, Facts, Kind, Request, Topic, statistics},
    journal::JournalView,
    workflow::{App, ChangesReport, Handset, HandsetReport, LaunchReport, Records},
};

/// Unlike adb's ids, never used twice.
pub(super) type Key = u64;

/// The answer to reading a [`Subject`].
pub(super) enum Answer {
    Fact(Topic, Fact),
    Records(Records),
    Apps(Result<Vec<App>>),
    Installed(Installed),
    AppPid(Option<u32>),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Known {
    pub facts: Facts,
    pub journal: Option<Result<JournalView>>,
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
    pub last_error: Option<Error>,
    pub last_restore: Option<ChangesReport>,
    pub warnings: Vec<Remedy>,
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

    pub fn launched(report: LaunchReport) -> Self {
        Self {
            pid: report.pid,
            last_launch: Some(report),
            ..Self::default()
        }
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
            last_error: None,
            last_restore: None,
            warnings: Vec::new(),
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

    pub fn report(&self, request: &Request) -> HandsetReport {
        HandsetReport::new(
            &self.handset,
            &self.known.facts,
            self.known.journal.as_ref(),
            request,
        )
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
        self.known.app = AppState::default();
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
            Answer::Records(records) => {
                self.known.journal = Some(records.store(&mut self.known.facts))
            }
            Answer::Apps(apps) => self.known.apps = Some(apps),
            Answer::Installed(installed) => self.learn_installed(installed, request),
            Answer::AppPid(pid) => {
                let app = &mut self.known.app;
                app.pid = pid;
                if std::mem::take(&mut app.has_mode_just_changed) {
                    app.outdated_pid = pid;
                }
            }
        }
    }

    fn learn_fact(&mut self, topic: Topic, fact: Fact) {
        let old = self.known.facts.readings.insert(topic, fact.clone());
        let has_changed =
            old.is_some_and(|old| old.error().or(fact.error()).is_none() && *old != *fact);
        if has_changed && matches!(topic.0.kind(), Kind::Setting(_)) {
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
                self.known.app = AppState {
                    has_new_build: installed.contains_key(&target.package),
                    ..AppState::default()
                };
            }
        }
        self.known.installed = Some(installed);
    }
}
