//! The `app`, `activity` and `screen` checks.

use super::{Check, CheckId, Target, Workload};
use crate::{
    Error, ErrorKind,
    android::{Component, Reading, run_as::RunAs, screen::Screen, users::User},
    text::{list, shorten},
};

pub fn app(workload: &Workload, Target { package, .. }: &Target) -> Check {
    let id = CheckId::App;
    if let Some(error) = closed_profile(workload) {
        return id
            .from_error(error)
            .with_evidence(&workload.activities.evidence);
    }
    let quoted = |text: &str| format!("run-as says \"{}\"", shorten(text, 200));
    id.judge(&workload.run_as, |answer| match answer {
        RunAs::Works => id.pass(format!("{package} is installed and debuggable.")),
        RunAs::NotInstalled => id.fail(
            format!("{package} is not installed."),
            "Check the spelling against the debuggable apps (`nxready apps`), or install the app (`nxready install FILE.apk`).",
        ),
        RunAs::NotDebuggable => id.fail(
            format!("{package} is not debuggable, so Streamline cannot attach to it."),
            "Install a debuggable build; profileable is not enough. Gradle: set isDebuggable = true in the build type. Unreal: package Development with For Distribution off. Unity: tick Development Build.",
        ),
        RunAs::SystemApp => id.fail(
            format!("{package} runs as part of the system, so Streamline cannot attach to it."),
            "Build it as an ordinary app, without the system's sharedUserId, or choose another app.",
        ),
        RunAs::NoData { installed_for, has_secure_folder } => no_data(package.as_str(), workload.user, installed_for, *has_secure_folder),
        RunAs::DamagedInstall(text) => id.fail(
            format!("The installation of {package} is damaged: {}.", quoted(text)),
            "Restart the handset. If that doesn't help, uninstall the app, which deletes its data, and install it again.",
        ),
        RunAs::DamagedStorage(text) => id.fail(
            format!("The handset is at fault, not the app: {}.", quoted(text)),
            "Restart the handset, which often cures this. If it doesn't, use another handset.",
        ),
        RunAs::Disabled => id.fail("This handset's system has run-as switched off, so Streamline cannot attach to any app.", "Use another handset, or install the maker's standard system on this one."),
        RunAs::BadUser(text) => id.fail(
            format!("There is no user {} on the handset: {}.", workload.user, quoted(text)),
            "Leave the user out, or take its number from `adb shell pm list users`.",
        ),
        RunAs::BrokenSystem(text) => id.fail(
            format!("This handset's system cannot run tools inside an app, as Streamline must: {}.", quoted(text)),
            "Restart it and install its system updates. If that does not help, use another handset.",
        ),
    })
}

/// Only the package manager tells of it. Whatever `run-as` says there is beside the point.
fn closed_profile(workload: &Workload) -> Option<&Error> {
    let error = workload.activities.value.as_ref().err()?;
    (error.kind == ErrorKind::Blocked).then_some(error)
}

fn no_data(package: &str, user: u32, installed_for: &[User], has_secure_folder: bool) -> Check {
    let id = CheckId::App;
    let named: Vec<String> = installed_for
        .iter()
        .map(|other| format!("{} (user {})", other.name, other.id))
        .collect();
    match installed_for.first() {
        Some(other) => id.fail(
            format!("{package} is installed for {}, but not for user {user}.", list(&named)),
            format!("Choose that user (`--user {}`), or install the app for this one (`nxready install FILE.apk`).", other.id),
        ),
        None if has_secure_folder => id.fail(
            format!("{package} has no data for user {user}. It may be only in Secure Folder, which adb cannot enter."),
            "Unlock the handset if it has just restarted. Otherwise install the app outside Secure Folder (`nxready install FILE.apk`).",
        ),
        None => id.fail(
            format!("{package} has no data for user {user}: that user has not unlocked the handset since it started, or does not have the app."),
            "Unlock the handset, and turn its work profile on if the app is there. Otherwise install the app again (`nxready install FILE.apk`).",
        ),
    }
}

pub fn activity(
    workload: &Workload,
    Target {
        package,
        activity: wanted,
        ..
    }: &Target,
) -> Check {
    let id = CheckId::Activity;
    if closed_profile(workload).is_some() {
        return id.skip("This needs a user that is open to adb.");
    }
    if matches!(
        workload.run_as.known(),
        Some(RunAs::NotInstalled | RunAs::NoData { .. } | RunAs::BadUser(_))
    ) {
        return id.skip("This needs the app to be installed.");
    }
    id.judge(&workload.activities, |found| {
        let launchers: Vec<&str> = found.launchers.iter().map(Component::as_str).collect();
        match (&found.chosen, wanted) {
            (Some(chosen), None) if launchers.len() > 1 => id.warn(
                format!("The app has {} launchers: {}.", launchers.len(), list(&launchers)),
                format!("NX Ready uses {chosen} unless you choose another (`--activity`). Name it in Streamline too, which won't pick one itself."),
            ),
            (Some(chosen), None) if found.are_for_tv => id.warn(
                format!("The app starts at {chosen}, which is a launcher for TVs only."),
                "Name that activity in Streamline, which may not find it by itself.",
            ),
            (Some(chosen), _) => id.pass(format!("The app starts at {chosen}.")),
            (None, Some(wanted)) if !launchers.is_empty() => id.fail(
                format!("The app has no activity {wanted}."),
                format!("Correct the name, or use a launcher: {}.", launchers.join(", ")),
            ),
            (None, Some(wanted)) => id.fail(format!("The app has no activity {wanted}."), "Take the name from the app's AndroidManifest.xml."),
            (None, None) => id.fail(
                format!("{package} has no launcher activity, or is disabled."),
                "Name an exported activity to start (`--activity`), or enable the app in the handset's Settings.",
            ),
        }
    })
}

pub fn screen(screen: &Reading<Screen>) -> Check {
    const UNLOCK: &str = "Wake and unlock the handset before you capture. To stop it sleeping meanwhile, keep it awake (`nxready prepare --keep-awake`).";
    let id = CheckId::Screen;
    // The user can see the screen, so it decides no verdict. A handset that has gone still does.
    if let Err(error) = &screen.value
        && matches!(error.kind, ErrorKind::Unreadable | ErrorKind::Timeout)
    {
        let finding = format!("The screen's state could not be read. {}", error.message);
        return id
            .warn(
                finding,
                "Make sure that it is on and unlocked before you capture.",
            )
            .with_evidence(&screen.evidence);
    }
    id.judge(screen, |screen| match screen {
        Screen::Unlocked => id.pass("The screen is on and unlocked."),
        Screen::Asleep => id.warn("The screen is off, so the app would draw nothing.", UNLOCK),
        Screen::Locked => id.warn(
            "The screen is locked, so the app would stay behind the lock screen.",
            UNLOCK,
        ),
        Screen::Awake => id.warn(
            "The screen is on, but the handset doesn't say whether it is locked.",
            "Make sure that it is unlocked before you capture.",
        ),
    })
}
