//! Monitoring an app. This never writes to the handset.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::{Engine, Handset};
use crate::{
    Action, Error, ErrorKind, Result,
    android::{
        PackageName,
        run_as::{self, RunAs},
        users,
    },
    checks::Target,
    monitor::{self, Measured, MonitorSummary, Run, Sample},
    remedy,
};

impl Handset {
    pub(crate) fn empty_run(&self, package: &PackageName) -> Run {
        let own = self
            .known_identity()
            .map(|identity| identity.serial.clone());
        Run {
            package: package.to_string(),
            handset: self.model().unwrap_or_default(),
            serial: own.unwrap_or_default(),
            samples: Vec::new(),
        }
    }
}

impl Engine {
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
        // The identity has the model's real name. adb's turns all but ASCII letters into `_`.
        let (user, _) = tokio::join!(users::chosen_or_current(device, *user), handset.identity());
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
        monitor::watch(
            device,
            package,
            handset.empty_run(package),
            length,
            stop,
            report,
        )
        .await
    }
}
