//! Everything that a window draws, and the few things that it sends.

use std::{path::PathBuf, sync::Arc};

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Action, Error, Remedy,
    android::{Component, PackageName},
    checks::{Check, GpuSummary, Status, Step, Verdict},
    host::{HostSystem, StreamlineInstall},
    journal::{Backup, Change, JournalView, Stamp},
    mali::Mode,
    replay::ReplayMark,
    requirements::Requirements,
    workflow::{App, ChangesReport, InstallProgress, LaunchReport, ListedRow, Preferences},
};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Snapshot {
    pub system: HostSystem,
    pub is_demo: bool,
    /// Set while the handsets are a support bundle's recorded ones.
    pub replay: Option<ReplayMark>,
    pub server: ServerView,
    /// The one in use comes first.
    pub streamline: Vec<StreamlineInstall>,
    pub preferences: Preferences,
    /// All eight, in order.
    pub steps: Vec<StepView>,
    /// One for each handset, however many routes lead to it.
    pub handsets: Vec<HandsetRow>,
    pub chosen: Option<Chosen>,
    /// Handsets that are not connected, and have open changes or are on the team's roster.
    pub absent: Vec<AbsentRow>,
    /// What the team's requirements file says, if one is chosen and can be used.
    pub requirements: Option<Arc<Requirements>>,
    /// Trouble with this computer's own files.
    pub problems: Vec<Error>,
}

impl Snapshot {
    /// The ids of the connected handsets that have open changes of this user's.
    pub fn unrestored(&self) -> Vec<String> {
        let is_own = |row: &&HandsetRow| !row.open_changes.is_empty() && !row.is_someone_elses;
        let rows = self
            .handsets
            .iter()
            .filter(|_| self.replay.is_none())
            .filter(is_own);
        rows.map(|row| row.listed.id.clone()).collect()
    }

    pub fn are_journals_read(&self) -> bool {
        self.handsets
            .iter()
            .all(|row| row.is_journal_read || !row.is_online)
    }

    /// Whether any handset's settings are being written, or may be at any moment.
    pub fn is_writing(&self) -> bool {
        self.handsets.iter().any(|row| {
            matches!(
                row.busy,
                Some(Task::Changing | Task::Restoring | Task::Measuring)
            )
        })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ServerView {
    pub address: String,
    pub state: ServerState,
    /// The server is on this computer, so NX Ready can start it.
    pub is_local: bool,
    pub adb_program: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ServerState {
    Connecting,
    Up,
    Down,
    /// Down, and there is no adb program to start it with.
    NoAdb,
}

/// What is on screen, and so what is worth reading often.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Focus {
    Bench,
    /// A page that shows nothing that is polled.
    Elsewhere,
    #[serde(untagged)]
    Step(Step),
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct StepView {
    pub step: Step,
    pub status: StepStatus,
    /// The checks to draw, of those that have been read so far.
    pub cards: Vec<Card>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Card {
    #[serde(flatten)]
    pub check: Check,
    pub title: &'static str,
    pub buttons: Vec<Fix>,
}

/// A check's status, or one of two reasons for having none yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Checking,
    /// An earlier step comes first.
    Waiting,
    Skip,
    Pass,
    Warn,
    Todo,
    Unknown,
    Fail,
}

/// A handset in the picker and on the Bench.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct HandsetRow {
    /// `id` is what actions take.
    #[serde(flatten)]
    pub listed: ListedRow,
    pub name: String,
    pub is_wireless: bool,
    /// adb can send it commands.
    pub is_online: bool,
    pub android: Option<String>,
    pub gpu: Option<String>,
    pub ddk: Option<String>,
    /// Null until its checks are read, which happens once it is chosen or the Bench is shown.
    pub verdict: Option<Verdict>,
    pub reason: Option<Reason>,
    /// The step that has the first thing to say.
    pub step: Step,
    /// What Prepare would write. Empty if it has nothing to do, or is blocked.
    pub planned: Vec<Change>,
    /// Until it is, an empty `open_changes` proves nothing.
    pub is_journal_read: bool,
    pub open_changes: Vec<Change>,
    pub opened: Option<Stamp>,
    pub is_someone_elses: bool,
    pub is_journal_damaged: bool,
    pub busy: Option<Task>,
    /// Why the last action on it failed.
    pub last_error: Option<Error>,
}

/// The most pressing thing about a handset, and the step that deals with it.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Reason {
    pub status: Status,
    pub finding: String,
    pub step: Step,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct AbsentRow {
    pub name: String,
    pub serial: String,
    /// Null if it is only on the roster.
    pub backup: Option<Backup>,
}

/// What a handset is busy with. It takes one action at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Task {
    Changing,
    Restoring,
    Launching,
    Installing { progress: Option<InstallProgress> },
    Uninstalling,
    StoppingCapture,
    Measuring,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct Chosen {
    /// Null while the handset is away. It stays chosen, and most else is then empty.
    pub id: Option<String>,
    pub name: String,
    pub serial: String,
    pub is_online: bool,
    pub verdict: Option<Verdict>,
    pub busy: Option<Task>,
    pub graphics: Option<GpuSummary>,
    pub workload: WorkloadView,
    /// The property's value, which may be blank. Null until it is read.
    pub statistics: Option<String>,
    pub mode: Option<Mode>,
    /// What stands between it and a capture.
    pub obstacle: Option<Reason>,
    /// Prepare, and each mode, where they would write something.
    pub fixes: Vec<Fix>,
    pub journal: Option<JournalView>,
    /// Why the journal could not be read.
    pub journal_error: Option<Error>,
    /// While it is away, those that this computer remembers.
    pub open_changes: Vec<Change>,
    /// Someone else's changes, and a damaged record, are to be looked at first.
    pub may_restore_unseen: bool,
    /// A reboot has switched off the statistics that NX Ready had switched on.
    pub was_reset_by_reboot: bool,
    /// gatord is holding up a change.
    pub is_capturing: bool,
    /// Until the next change.
    pub last_restore: Option<ChangesReport>,
    /// What the last action wants the user to know.
    pub warnings: Vec<Remedy>,
    pub capture: CaptureSheet,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct WorkloadView {
    /// The debuggable apps. Null until they are read, which happens once step 5 is shown.
    pub apps: Option<Vec<App>>,
    pub apps_error: Option<Error>,
    pub launchers: Vec<Component>,
    pub activity: Option<Component>,
    pub is_running: bool,
    /// The app was started before the statistics mode last changed.
    pub needs_restart: bool,
    /// The app has been installed again since it was last launched from here.
    pub has_new_build: bool,
    pub last_launch: Option<LaunchReport>,
}

/// A button, with what it would write. One that only changes a choice writes nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Fix {
    pub action: Action,
    pub label: String,
    pub changes: Vec<Change>,
}

/// What to pick in Streamline.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct CaptureSheet {
    pub device: String,
    pub package: Option<PackageName>,
    pub activity: Option<Component>,
    pub arguments: String,
    pub note: String,
    /// Null where this GPU's template has no known name.
    pub template: Option<String>,
    /// Null for a goal with no timeline.
    pub timeline_counter: Option<String>,
}
