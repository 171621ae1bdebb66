//! What the user asks about, and what has been read of a handset so far.

use std::{collections::BTreeMap, sync::Arc};

use super::{Check, CheckId};
use crate::{
    Error, Result,
    android::{
        Component, Identity, PackageName, Reading,
        activities::Activities,
        gpu::GpuReport,
        layers::Leftover,
        parse_app,
        run_as::RunAs,
        screen::{Screen, Timeout},
        traced::Traced,
    },
    mali::Goal,
    requirements::Requirements,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    pub goal: Goal,
    pub app: Option<Target>,
    /// Only its minimums and its roster count here: `goal` and `app` have the last word.
    pub requirements: Option<Arc<Requirements>>,
    /// Why the chosen requirements file can no longer be used. No handset is ready meanwhile.
    pub requirements_error: Option<Error>,
}

impl Request {
    /// A `goal` that is given overrides the team's.
    pub fn new(
        goal: Option<Goal>,
        app: Option<Target>,
        team: Option<Requirements>,
    ) -> Result<Self> {
        if app.is_none()
            && team
                .as_ref()
                .is_some_and(|team| team.min_version_code.is_some())
        {
            return Err(Error::bad_input(
                "The requirements set min_version_code, but no app is named.",
                "Add package = \"...\" to the file, or name the app with -p PACKAGE.",
            ));
        }
        Ok(Self {
            goal: goal.or_else(|| team.as_ref()?.goal).unwrap_or_default(),
            app,
            requirements: team.map(Arc::new),
            requirements_error: None,
        })
    }
}

/// The app to profile.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub package: PackageName,
    /// `None` is the app's launcher.
    pub activity: Option<Component>,
    /// `None` is the user in the foreground.
    pub user: Option<u32>,
}

impl Target {
    /// `app` is in any form that [`parse_app`] takes.
    pub fn parse(app: &str, activity: Option<&str>, user: Option<u32>) -> Result<Self> {
        let (package, pasted) = parse_app(app)?;
        let activity = activity
            .map(|text| Component::parse(&package, text))
            .transpose()?;
        if let (Some(pasted), Some(named)) = (&pasted, &activity)
            && pasted != named
        {
            return Err(Error::bad_input(
                format!("Two activities are named: {pasted} and {named}."),
                "Leave out one of them.",
            ));
        }
        Ok(Self {
            package,
            activity: activity.or(pasted),
            user,
        })
    }
}

/// `None` is a fact that has not been read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Facts {
    pub identity: Option<Reading<Identity>>,
    pub gpu: Option<Reading<GpuReport>>,
    pub traced: Option<Reading<Traced>>,
    pub statistics: Option<Reading<String>>,
    pub layers: Option<Reading<Vec<Leftover>>>,
    pub workload: Option<Workload>,
    pub screen: Option<Reading<Screen>>,
    pub screen_timeout: Option<Reading<Timeout>>,
    /// A settings write has been seen to work.
    pub are_settings_writable: bool,
    /// What the handset has refused since it started. Each stands in for its check until that is met.
    pub failed_fixes: BTreeMap<CheckId, Check>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Workload {
    pub user: u32,
    pub run_as: Reading<RunAs>,
    pub activities: Reading<Activities>,
    /// Read only where the requirements ask. Its value is `None` if the app is not installed.
    pub version_code: Option<Reading<Option<u64>>>,
}

impl Facts {
    pub fn identity(&self) -> Option<&Identity> {
        self.identity.as_ref()?.known()
    }

    pub fn android(&self) -> Option<u32> {
        self.identity()?.android()
    }

    pub fn activities(&self) -> Option<&Activities> {
        self.workload.as_ref()?.activities.known()
    }

    pub fn activity(&self) -> Option<&Component> {
        self.activities()?.chosen.as_ref()
    }
}
