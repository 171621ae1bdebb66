//! Monitoring an app. This never writes to the handset.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::{Engine, Handset};
use crate::{
    Action, Error, ErrorKind, Result,
    android::{
        PackageName, packages,
        properties::{self, STATISTICS_MODE},
        run_as::{self, RunAs},
        users,
    },
    checks::Target,
    monitor::{self, Measured, MonitorSummary, Run, Sample},
    remedy,
};

impl Engine {
    /// A run with no seconds yet, that says what it is of. What can't be read stays blank.
    pub(crate) async fn empty_run(&self, handset: &Handset, package: &PackageName) -> Result<Run> {
        let device = handset.device()?;
        // The identity has the model's real name. adb's turns all but ASCII letters into `_`.
        let (identity, version, mode) = tokio::join!(
            handset.identity(),
            packages::version(device, package),
            properties::get(device, STATISTICS_MODE)
        );
        let build = version.map(|it| {
            it.installed_at.iter().fold(it.version, |version, at| {
                format!("{version}, installed {at}")
            })
        });
        Ok(Run {
            package: package.to_string(),
            handset: handset.model().unwrap_or_default(),
            serial: identity.map(|it| it.serial.clone()).unwrap_or_default(),
            build: build.unwrap_or_default(),
            mode: mode
                .map(|mode| if mode.is_empty() { "0".into() } else { mode })
                .unwrap_or_default(),
            ..Run::default()
        })
    }

    /// See [`monitor::watch`]. The app need not be debuggable.
    pub async fn monitor(
        &self,
        handset: &Handset,
        Target { package, user, .. }: &Target,
        length: Duration,
        stop: &CancellationToken,
        report: impl FnMut(&[Sample], &MonitorSummary),
    ) -> Result<Measured> {
        self.refuse_in_replay()?;
        let device = handset.device()?;
        let (user, run) = tokio::join!(
            users::chosen_or_current(device, *user),
            self.empty_run(handset, package)
        );
        // The monitor waits for an app to appear, so a misspelt name would wait for nothing.
        if run_as::try_once(device, package, user?).await == Ok(RunAs::NotInstalled) {
            return Err(Error::new(
                ErrorKind::Blocked,
                format!("{package} is not installed, so there is nothing to monitor."),
                remedy![
                    "Check the spelling",
                    Action::ListApps,
                    ", or install the app",
                    Action::Install,
                    "."
                ],
            ));
        }
        monitor::watch(device, package, run?, length, stop, report).await
    }
}
