//! The chosen app as it runs: what several checks of a build read of the handset.

use serde::{Deserialize, Serialize};

use super::{Check, Finding, Inspected, Kind, Probe, Target};
use crate::{
    Result,
    android::{
        Device, gpu_stats,
        loaded::{self, Loaded},
        packages, processes, users,
    },
    build::LayerKind,
    text::list,
};

/// `workflow` reads it, as only that can date the record.
pub static RUNNING: Probe<RunningApp> = Probe {
    name: "running app",
    kind: Kind::App,
    read: |device, request| Box::pin(async move { read(device, request.target()?).await }),
};

#[derive(Debug, Clone, PartialEq)]
pub struct RunningApp {
    /// `None` unless it is running.
    pub loaded: Option<Loaded>,
    pub record: Result<GraphRecord>,
}

/// What Android has recorded of the app and `VK_ARM_data_graph`.
#[derive(Debug, Clone, PartialEq)]
pub struct GraphRecord {
    /// As in `GpuStats`.
    pub lists_extensions: Option<bool>,
    pub is_enabled: bool,
    pub origin: Origin,
    /// The path of its APK, which tells one install from the next.
    pub install: String,
}

/// Which build made the record, or will once there is one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    ThisBuild,
    Unknown,
    /// It was there before this build was installed, or launched from here.
    Earlier,
}

pub async fn read(device: &Device, app: &Target) -> Result<RunningApp> {
    let user = users::chosen_or_current(device, app.user).await?;
    let loaded = async {
        match processes::of_app(device, &app.package, app.user, app.activity.as_ref()).await? {
            Some(pid) => loaded::read(device, &app.package, user, pid)
                .await
                .map(Some),
            None => Ok(None),
        }
    };
    let (loaded, record) = tokio::join!(Box::pin(loaded), read_record(device, app, user));
    Ok(RunningApp {
        loaded: loaded?,
        record,
    })
}

pub async fn read_record(device: &Device, app: &Target, user: u32) -> Result<GraphRecord> {
    let package = app.package.as_str();
    let (stats, paths) = tokio::try_join!(
        gpu_stats::read(device, Some(package)),
        packages::apk_paths(device, &app.package, user)
    )?;
    Ok(GraphRecord {
        lists_extensions: stats.lists_extensions,
        is_enabled: stats.graph_users.contains(package),
        origin: Origin::Unknown,
        install: paths.into_iter().next().unwrap_or_default(),
    })
}

/// How one check knows a kind of layer, and what it says of it.
pub struct LayerCheck {
    pub kind: LayerKind,
    /// The end of its Vulkan name.
    pub name_ends: &'static str,
    pub none: Finding,
    pub bundled: Finding,
    pub active: Finding,
}

impl LayerCheck {
    pub fn judge(&self, inspected: Inspected) -> Option<Check> {
        let reading = match inspected.handset {
            Some(facts) => Some(facts.get(&RUNNING)?),
            None => None,
        };
        let loaded = reading.and_then(|it| it.known()?.loaded.as_ref());
        let layers = inspected.build.iter().flat_map(|build| &build.layers);
        let bundled: Vec<&str> = layers
            .filter(|it| it.kind == self.kind)
            .map(|it| it.file.name())
            .collect();
        let active = loaded
            .map(|it| self.active_in(it, inspected, &bundled))
            .unwrap_or_default();
        let naming = |finding: Finding, names: &[&str]| {
            format!(
                "{}: {}.",
                finding.sentence.trim_end_matches('.'),
                list(names)
            )
        };
        if !active.is_empty() {
            let evidence = reading.map_or(&[][..], |it| &it.evidence);
            return Some(
                self.active
                    .saying(naming(self.active, &active))
                    .with_evidence(evidence),
            );
        }
        let is_scanned = inspected.build?.is_scanned;
        let is_seen_unloaded = is_scanned && loaded.is_some_and(|it| it.code.is_some());
        match &bundled[..] {
            [] => is_scanned.then(|| self.none.found()),
            names if is_seen_unloaded => Some(
                self.bundled
                    .saying(naming(self.bundled, names) + " The running app has not loaded it."),
            ),
            names => Some(self.bundled.saying(naming(self.bundled, names))),
        }
    }

    fn active_in<'a>(
        &self,
        loaded: &'a Loaded,
        inspected: Inspected<'a>,
        bundled: &[&str],
    ) -> Vec<&'a str> {
        let mapped = loaded.code.iter().flatten().map(|it| {
            let stored = inspected
                .build
                .and_then(|build| build.library_at(&it.file_name, it.offset));
            stored.map_or(it.file_name.as_str(), |file| file.name())
        });
        let mut names: Vec<&str> = mapped
            .filter(|name| bundled.contains(name) || LayerKind::of_name(name) == Some(self.kind))
            .collect();
        if names.is_empty() {
            names.extend(
                loaded
                    .logged_layers()
                    .filter(|name| name.ends_with(self.name_ends)),
            );
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}
