//! What Streamline is doing on the handset.

use super::prelude::*;
use crate::{
    android::gatord::{self, Gatord, RecordingState},
    capture::selected_counters,
    checks::Facts,
};

pub(super) static CHECK: Definition = Definition {
    reads: &[Topic(&GATORD)],
    ..Definition::new(
        "Recording",
        Step::Capture,
        FINDINGS,
        Judge::Recording(judge),
    )
};

/// With the ids of the counters that Streamline last sent it.
pub(crate) static GATORD: Probe<(Gatord, Option<Vec<String>>)> = Probe {
    name: "gatord",
    kind: Kind::Passing(QUICKLY),
    read: |device, _| {
        Box::pin(async move {
            let gatord = gatord::read(device).await?;
            let selection = match gatord.state {
                RecordingState::None | RecordingState::Stale => None,
                _ => selected_counters(&gatord::configuration(device, &gatord).await?),
            };
            Ok((gatord, selection))
        })
    },
};

findings! { Recording:
    ON = Pass("on", "Streamline is recording.");
    WAITING = Pass("waiting", "Streamline's daemon is on the device, and waits for the capture to start.");
    NONE = Skip("none", "Streamline is not recording on this device.");
    OTHER_APP = Warn("other-app", "Streamline is recording another app.")
        => ["Stop the capture, and choose this app in Streamline's Start view."];
    STALE = Warn("stale", "Parts of an earlier capture are still running, and may be in the way of the next.")
        => ["Stop them", Action::StopGatord, "."];
}

pub(crate) fn state(facts: &Facts) -> Option<RecordingState> {
    facts.known(&GATORD).map(|(gatord, _)| gatord.state)
}

pub(crate) fn is_on(facts: &Facts) -> bool {
    state(facts) == Some(RecordingState::Recording)
}

fn judge(Case { facts, request, .. }: Case) -> Option<Check> {
    let chosen = request.app.as_ref().map(|app| &app.package);
    Some(
        CheckId::Recording.judge(facts.get(&GATORD)?, |(gatord, _)| {
            match (gatord.state, &gatord.app, chosen) {
                (RecordingState::None, ..) => NONE.found(),
                (RecordingState::Waiting, ..) => WAITING.found(),
                (RecordingState::Stale, ..) => STALE.found(),
                (_, Some(app), Some(chosen)) if app != chosen => {
                    OTHER_APP.saying(format!("Streamline is recording {app}, not {chosen}."))
                }
                (_, Some(app), _) => ON.saying(format!("Streamline is recording {app}.")),
                (_, None, _) => ON.found(),
            }
        }),
    )
}
