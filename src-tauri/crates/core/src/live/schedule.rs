//! What is worth reading of a handset, and how often. Pure.

use std::time::Duration;

use super::{Focus, Step};
use crate::{checks::Request, workflow::Topic};

const ON_SCREEN: Duration = Duration::from_secs(1);
/// For what is on screen but takes many commands.
const ON_SCREEN_SLOWLY: Duration = Duration::from_secs(3);
/// Keeps the rail and the header true.
const OFF_SCREEN: Duration = Duration::from_secs(15);
const ON_BENCH: Duration = Duration::from_secs(10);

/// For a reading that should have been needed only once.
pub(super) const RETRY: Pace = Pace::Every(OFF_SCREEN);

/// Repeated readings are spaced out to this rate, so polling never competes with a capture.
pub(super) const COMMANDS_A_SECOND: u32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Topic(Topic),
    Journal,
    /// The debuggable apps.
    Apps,
    /// The cheap list that shows when [`Self::Apps`] is out of date.
    Installed,
    AppPid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Once,
    Every(Duration),
}

impl Subject {
    /// Read once, and slow enough that repeated readings must not wait for it.
    pub fn is_slow(self) -> bool {
        matches!(self, Self::Topic(Topic::Gpu) | Self::Apps)
    }

    /// Whether an answer stays true through a write or a change of app.
    pub fn outlasts_changes(self) -> bool {
        self == Self::Topic(Topic::Gpu)
    }
}

/// `focus` is `None` while the window is hidden.
pub(super) fn wanted(
    focus: Option<Focus>,
    is_chosen: bool,
    request: &Request,
) -> Vec<(Subject, Pace)> {
    let step = match focus {
        Some(Focus::Bench) => {
            return everything(request, false)
                .map(|subject| paced(subject, ON_BENCH))
                .collect();
        }
        Some(Focus::Step(step)) if is_chosen => Some(step),
        Some(Focus::Elsewhere) if is_chosen => None,
        // Enough to learn of its open changes, and to restore it if that was asked for.
        _ => return vec![(Subject::Journal, Pace::Once)],
    };
    let mut wanted: Vec<_> = everything(request, true)
        .map(|subject| paced(subject, period(step, subject)))
        .collect();
    if step == Some(Step::Workload) {
        wanted.push((Subject::Apps, Pace::Once));
    }
    wanted
}

fn everything(request: &Request, in_detail: bool) -> impl Iterator<Item = Subject> {
    let mut topics = Topic::needed_for(request);
    topics.push(Topic::ScreenTimeout);
    // The wizard shows the mode whatever the goal.
    topics.extend((in_detail && !topics.contains(&Topic::Statistics)).then_some(Topic::Statistics));
    let extras = [
        Some(Subject::Journal),
        in_detail.then_some(Subject::Installed),
        (in_detail && request.app.is_some()).then_some(Subject::AppPid),
    ];
    topics
        .into_iter()
        .map(Subject::Topic)
        .chain(extras.into_iter().flatten())
}

fn paced(subject: Subject, period: Duration) -> (Subject, Pace) {
    (
        subject,
        if subject.outlasts_changes() {
            Pace::Once
        } else {
            Pace::Every(period)
        },
    )
}

fn period(step: Option<Step>, subject: Subject) -> Duration {
    use {
        Step::*,
        Subject::{AppPid, Installed, Journal, Topic as Of},
    };
    match (step, subject) {
        (Some(Perfetto), Of(Topic::Traced))
        | (Some(Workload), Installed | AppPid | Of(Topic::Screen))
        | (Some(Statistics), AppPid | Of(Topic::Statistics))
        | (Some(Capture), Of(Topic::Screen | Topic::Statistics))
        | (Some(Restore), Journal) => ON_SCREEN,
        (Some(Workload), Of(Topic::Workload))
        | (Some(Statistics), Of(Topic::Layers))
        | (Some(Capture), Of(Topic::Traced) | AppPid) => ON_SCREEN_SLOWLY,
        _ => OFF_SCREEN,
    }
}
