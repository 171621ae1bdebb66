//! What the checks of a recording read once it is under way. All of it only looks.

use std::time::Duration;

use jiff::Timestamp;

use super::{Kind, Probe, Request, SLOWLY};
use crate::{
    Result,
    android::{
        Device, PackageName, gatord,
        loaded::{self, Loaded},
        perfetto, processes,
        thermal::{self, Thermal},
        users,
    },
    trace,
};

/// `workflow` reads it, by the journal's clock.
pub static SESSION: Probe<Session> = Probe {
    name: "session",
    kind: Kind::Passing(SLOWLY),
    read: |device, request| Box::pin(read(device, request, Timestamp::now())),
};

#[derive(Debug, Clone, PartialEq)]
pub struct Session {
    /// How many sources feed gatord's trace. `None` if Perfetto doesn't say.
    pub feeding: Option<u32>,
    /// The app that gatord names, or else the chosen one.
    pub package: Option<PackageName>,
    /// `None` unless that app is running.
    pub loaded: Option<Loaded>,
    pub start: Option<AppStart>,
    pub thermal: Thermal,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AppStart {
    pub at: Timestamp,
    /// How long before gatord's session it was, if at all.
    pub before_recording: Duration,
}

pub async fn read(device: &Device, request: &Request, now: Timestamp) -> Result<Session> {
    let gatord = gatord::read(device).await?;
    let package = gatord
        .app
        .or(request.app.as_ref().map(|app| app.package.clone()));
    let chosen = request
        .app
        .as_ref()
        .filter(|app| Some(&app.package) == package.as_ref());
    let app = async {
        let (user, activity) = (
            chosen.and_then(|app| app.user),
            chosen.and_then(|app| app.activity.as_ref()),
        );
        let Some(package) = &package else {
            return Ok((None, None));
        };
        let Some(pid) = processes::of_app(device, package, user, activity).await? else {
            return Ok((None, None));
        };
        let ages = gatord::ages(device, [pid, gatord.sender.unwrap_or(pid)]).await?;
        let start = ages.and_then(|[app, recording]| {
            Some(AppStart {
                at: now.checked_sub(app).ok()?,
                before_recording: app.saturating_sub(recording),
            })
        });
        let user = users::chosen_or_current(device, user).await?;
        Ok((Some(loaded::read(device, package, user, pid).await?), start))
    };
    let ((loaded, start), service, thermal) = tokio::try_join!(
        Box::pin(app),
        Box::pin(perfetto::query(device)),
        thermal::read(device)
    )?;
    let feeding = service
        .ok()
        .and_then(|state| trace::sources_feeding_gatord(&state));
    Ok(Session {
        feeding,
        package,
        loaded,
        start,
        thermal,
    })
}
