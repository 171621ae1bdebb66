//! Whether the app has an activity to start.

use super::{app::ACCESS, prelude::*};
use crate::{
    Error, ErrorKind,
    android::{
        Component, Reading,
        activities::{self, Activities},
        run_as::RunAs,
    },
    checks::Facts,
    text::list,
};

pub(super) static CHECK: Definition = Definition {
    needs: Needs::App,
    reads: &[Topic(&ACTIVITIES), Topic(&ACCESS)],
    ..Definition::new("Activity", Step::Workload, FINDINGS, Judge::Handset(judge))
};

pub(crate) static ACTIVITIES: Probe<Activities> = Probe {
    name: "activities",
    kind: Kind::App,
    read: |device, request| {
        Box::pin(async move {
            let app = request.target()?;
            activities::resolve(device, &app.package, app.user, app.activity.as_ref()).await
        })
    },
};

findings! { Activity:
    OK = Pass("ok", "The app has an activity to start.");
    NOT_INSTALLED = Skip("not-installed", "This needs the app to be installed.");
    CLOSED_USER = Skip("closed-user", "This needs a user that is open to adb.");
    SEVERAL = Warn("several", "The app has several launchers.") => ["Choose one", Action::ChooseActivity, ", and name it in Streamline too."];
    FOR_TV = Warn("for-tv", "The app's launcher is for TVs only.") => ["Name that activity in Streamline, which may not find it by itself."];
    NO_SUCH = Fail("no-such", "The app has no activity of that name.") => ["Take the name from the app's AndroidManifest.xml."];
    NO_LAUNCHER = Fail("no-launcher", "The app has no launcher activity, or is disabled.")
        => ["Name an exported activity to start", Action::ChooseActivity, ", or enable the app in the device's Settings."];
}

pub(crate) fn chosen(facts: &Facts) -> Option<Component> {
    facts.known(&ACTIVITIES)?.chosen.clone()
}

/// Only the package manager tells of it. Whatever `run-as` says there is beside the point.
pub(super) fn closed_user(activities: &Reading<Activities>) -> Option<&Error> {
    activities
        .value
        .as_ref()
        .err()
        .filter(|error| error.kind == ErrorKind::Blocked)
}

fn judge(Case { facts, request, .. }: Case) -> Option<Check> {
    let (app, activities) = (request.app.as_ref()?, facts.get(&ACTIVITIES)?);
    if closed_user(activities).is_some() {
        return Some(CLOSED_USER.found());
    }
    if let Some((_, RunAs::NotInstalled | RunAs::NoData { .. } | RunAs::BadUser(_))) =
        facts.get(&ACCESS)?.known()
    {
        return Some(NOT_INSTALLED.found());
    }
    Some(CheckId::Activity.judge(activities, |found| {
        let launchers: Vec<&str> = found.launchers.iter().map(Component::as_str).collect();
        match (&found.chosen, &app.activity) {
            (Some(chosen), None) if launchers.len() > 1 => SEVERAL
                .saying(format!(
                    "The app has {} launchers: {}.",
                    launchers.len(),
                    list(&launchers)
                ))
                .advising(remedy![
                    format!("NX Ready uses {chosen} unless you choose another"),
                    Action::ChooseActivity,
                    ". Name it in Streamline too, which won't pick one itself."
                ]),
            (Some(chosen), None) if found.are_for_tv => FOR_TV.saying(format!(
                "The app starts at {chosen}, which is a launcher for TVs only."
            )),
            (Some(chosen), _) => OK.saying(format!("The app starts at {chosen}.")),
            (None, Some(wanted)) if !launchers.is_empty() => NO_SUCH
                .saying(format!("The app has no activity {wanted}."))
                .advising(format!(
                    "Correct the name, or use a launcher: {}.",
                    launchers.join(", ")
                )),
            (None, Some(wanted)) => NO_SUCH.saying(format!("The app has no activity {wanted}.")),
            (None, None) => NO_LAUNCHER.saying(format!(
                "{} has no launcher activity, or is disabled.",
                app.package
            )),
        }
    }))
}
