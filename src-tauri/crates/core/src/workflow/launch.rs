//! Starting the app afresh, and watching whether it survives its first seconds.

use std::time::Duration;

use serde::Serialize;
use tokio::time::{Instant, sleep};
use ts_rs::TS;

use super::{Engine, Handset, read::read_workload};
use crate::{
    Error, ErrorKind, Result,
    android::{Component, Device, Evidence, PackageName, activities, launch, processes},
    checks::{Status, Target, workload},
};

/// Most crashes at start, such as a missing library or Vulkan extension, come within this time.
const WATCH: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct LaunchReport {
    pub package: PackageName,
    pub activity: Component,
    /// The app was still alive, and had not crashed, when the watch ended.
    pub running: bool,
    pub pid: Option<u32>,
    pub finding: String,
    pub remedy: Option<String>,
    pub crash_log: Option<String>,
    pub evidence: Vec<Evidence>,
}

impl LaunchReport {
    /// Why the app is not running, for a caller to which the launch was only one step.
    pub fn error(&self) -> Option<Error> {
        let remedy = self.remedy.as_ref()?;
        Some(Error::new(ErrorKind::Blocked, &self.finding, remedy))
    }

    pub fn exit_code(&self) -> u8 {
        if self.running {
            0
        } else {
            ErrorKind::Blocked.exit_code()
        }
    }
}

impl Engine {
    /// Stops the app if it runs, then starts it with `arguments` for `am start`.
    pub async fn launch(
        &self,
        handset: &Handset,
        target: &Target,
        arguments: &[String],
    ) -> Result<LaunchReport> {
        let device = &handset.device()?.recorded();
        let package = &target.package;
        let (activity, old_log) =
            tokio::try_join!(activity_to_start(device, target), launch::crash_log(device))?;
        let process =
            activities::process_name(device, package, target.user, Some(&activity)).await?;
        launch::start(device, &activity, target.user, arguments).await?;

        let deadline = Instant::now() + WATCH;
        let mut pid = processes::of_app_in(device, package, &process).await?;
        while pid.is_some() && Instant::now() < deadline {
            sleep(POLL).await;
            pid = processes::of_app_in(device, package, &process).await?;
        }
        // A crashed process lives on behind its "keeps stopping" dialog, so the log is read anyway.
        let crash_log = launch::new_crash(&old_log, &launch::crash_log(device).await?, package);
        let (finding, remedy) = match (&crash_log, pid) {
            (None, Some(_)) => (format!("{package} started and is running."), None),
            (Some(log), _) => (
                format!("{package} crashed within seconds of starting."),
                Some(match mentions_a_gpu_layer(log) {
                    true => {
                        "Its crash log mentions a layer, which may be one that another GPU tool left behind. Set leftover layers aside (`nxready prepare --clear-layers`), then launch it again."
                    }
                    false => "Its crash log names the cause. Mend that, and install the new build.",
                }),
            ),
            (None, None) => (
                format!("{package} closed within seconds of starting, and left no crash log."),
                Some(
                    "Check its launch arguments and that its data files are installed. `adb logcat` shows its last words.",
                ),
            ),
        };
        Ok(LaunchReport {
            package: package.clone(),
            activity,
            running: remedy.is_none(),
            pid: pid.filter(|_| remedy.is_none()),
            finding,
            remedy: remedy.map(Into::into),
            crash_log,
            evidence: device.take_evidence(),
        })
    }
}

/// As in `libVkLayer_x.so`, `VK_LAYER_X` and `libGLES_layer_x.so`, but not `UnityPlayer`.
fn mentions_a_gpu_layer(log: &str) -> bool {
    let log = log.to_lowercase();
    ["vklayer", "_layer_"].iter().any(|mark| log.contains(mark))
}

/// An app need not be debuggable to be launched, but the checks say best why it has no activity.
async fn activity_to_start(device: &Device, target: &Target) -> Result<Component> {
    let found = read_workload(&device.recorded(), target).await;
    if let Some(activity) = found.activities.value.clone()?.chosen {
        return Ok(activity);
    }
    let check =
        Some(workload::activity(&found, target)).filter(|check| check.status != Status::Skip);
    Err(check
        .unwrap_or_else(|| workload::app(&found, target))
        .to_error())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_gpu_layer_counts_as_one() {
        assert!(mentions_a_gpu_layer(
            "#00 pc 01 /data/local/libVkLayerGPUTimeline.so"
        ));
        assert!(!mentions_a_gpu_layer(
            "at com.unity3d.player.UnityPlayer.start"
        ));
    }
}
