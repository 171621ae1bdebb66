//! Whether Android is new enough for the goal.

use super::prelude::*;
use crate::mali::{Capability, Judgement, min_android};

pub(super) static CHECK: Definition =
    Definition::new("Android", Step::Connect, FINDINGS, Judge::Handset(judge));

findings! { Android:
    OK = Pass("ok", "Android is new enough for the goal.");
    NO_VERSION = Unknown("no-version", "The device does not say which version of Android it runs.") => ["Look under About phone in its Settings."];
    UNSUPPORTED = Unknown("unsupported", "Android is older than Arm supports, and may or may not work.") => ["Try a capture."];
    TOO_OLD = Fail("too-old", "Android is too old for the goal.") => ["Install the device's system updates, or use another device."];
}

fn judge(Case { facts, request, .. }: Case) -> Option<Check> {
    let least = format!("Android {} or later.", min_android(request.goal));
    let update = format!("the device's system updates, or use one with {least}");
    Some(
        CheckId::Android.judge(facts.identity.as_ref()?, |identity| {
            let Some(major) = identity.android() else {
                return NO_VERSION.found().advising(format!(
                    "Look under About phone in its Settings: you need {least}"
                ));
            };
            let Judgement { met, finding, .. } = Judgement::of_android(major, request.goal);
            match met {
                Capability::Yes => OK.saying(finding),
                Capability::Unknown => UNSUPPORTED
                    .saying(finding)
                    .advising(format!("Try a capture. If it fails, install {update}")),
                Capability::No => TOO_OLD
                    .saying(finding)
                    .advising(format!("Install {update}")),
            }
        }),
    )
}
