//! The `requirements` check: a team's own minimums, on top of what the goal needs.

use std::cmp::Ordering;

use super::{Check, CheckId, Facts, Target};
use crate::{
    android::{Identity, Reading, gpu::GpuReport},
    mali::{Ddk, Driver},
    requirements::Requirements,
};

const ID: CheckId = CheckId::Requirements;
const UPDATE: &str = "Install the handset's system updates, or use another handset.";

/// `None` while a fact that a minimum needs has not been read.
pub fn requirements(team: &Requirements, facts: &Facts, app: Option<&Target>) -> Option<Check> {
    let mut parts = Vec::new();
    if let Some(least) = team.min_android {
        parts.push(android(facts.identity.as_ref()?, least));
    }
    if let Some(least) = team.min_ddk {
        parts.push(ddk(facts.gpu.as_ref()?, least));
    }
    if let Some(least) = team.min_version_code {
        parts.push(match app {
            Some(app) => version_code(facts.workload.as_ref()?.version_code.as_ref()?, app, least),
            None => ID.unknown(
                format!("The team requires version code {least}, and no app is chosen."),
                "Choose the app, or name it in the requirements with package = \"...\".",
            ),
        });
    }
    // What is wrong comes first.
    parts.sort_by_key(|part| std::cmp::Reverse(part.status));
    let none = || ID.pass("The team's requirements set no minimum.");
    Some(parts.into_iter().reduce(join).unwrap_or_else(none))
}

/// The `connection` check of a handset that the roster expects and adb doesn't list.
pub fn absent() -> Check {
    CheckId::Connection.unknown(
        "This handset is on the team's roster, but it is not connected.",
        "Connect it and switch it on, or take it off the roster.",
    )
}

fn join(mut worst: Check, next: Check) -> Check {
    worst.finding += &format!(" {}", next.finding);
    if let (Some(remedy), Some(more)) = (&mut worst.remedy, &next.remedy)
        && !remedy.contains(more)
    {
        *remedy += &format!(" {more}");
    }
    worst.with_evidence(&next.evidence)
}

fn android(identity: &Reading<Identity>, least: u32) -> Check {
    ID.judge(identity, |identity| match identity.android() {
        Some(own) => compare(&format!("Android {own}"), own >= least, least, UPDATE),
        None => ID.unknown(
            format!("The team requires Android {least}, and the handset doesn't give its version."),
            "Look it up in the handset's Settings, under About phone.",
        ),
    })
}

fn ddk(gpu: &Reading<GpuReport>, least: Ddk) -> Check {
    ID.judge(gpu, |GpuReport { graphics, .. }| match graphics.ddk() {
        Some(own) => match own.partial_cmp(&least) {
            Some(order) => compare(&format!("Driver {own}"), order != Ordering::Less, least, UPDATE),
            None => ID.unknown(
                format!("Driver {own} is of another series than the team's {least}, so the two cannot be compared."),
                "Ask the handset's maker which release it is based on, or use another handset.",
            ),
        },
        None if graphics.is_other_maker() || graphics.driver == Some(Driver::Mesa) => ID.fail(
            format!("The team requires Mali driver {least}, and this handset doesn't use Arm's driver."),
            "Use another handset.",
        ),
        None => ID.unknown(
            format!("The team requires Mali driver {least}, and the handset doesn't give its version."),
            "Follow the advice of the driver check.",
        ),
    })
}

fn version_code(reading: &Reading<Option<u64>>, app: &Target, least: u64) -> Check {
    let package = &app.package;
    let remedy = format!("Install a build of {package} with version code {least} or higher.");
    ID.judge(reading, |code| match code {
        Some(own) => compare(
            &format!("The app's version code {own}"),
            *own >= least,
            least,
            &remedy,
        ),
        None => ID.fail(format!("{package} is not installed."), &remedy),
    })
}

fn compare(subject: &str, is_met: bool, least: impl std::fmt::Display, remedy: &str) -> Check {
    match is_met {
        true => ID.pass(format!("{subject} meets the team's minimum of {least}.")),
        false => ID.fail(
            format!("{subject} is below the team's minimum of {least}."),
            remedy,
        ),
    }
}
