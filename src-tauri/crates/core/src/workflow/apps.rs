//! The apps that Streamline could attach to.

use futures_util::future::try_join_all;
use serde::Serialize;
use specta::Type;

use super::{Engine, Handset};
use crate::{
    ErrorKind, Result,
    android::{
        Component, Device, PackageName, activities, debuggable,
        gpu_stats::{self, GpuStats},
        packages, users,
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct App {
    pub package: PackageName,
    /// The likeliest launcher. Null if it has none.
    pub activity: Option<Component>,
    pub launchers: Vec<Component>,
    /// Android has recorded that some build of it switched ML for Vulkan on.
    pub has_used_ml: bool,
}

impl Engine {
    /// Debuggable apps, by name, but first those that have used ML for Vulkan. `user` defaults to the one in the foreground.
    pub async fn apps(&self, handset: &Handset, user: Option<u32>) -> Result<Vec<App>> {
        let device = handset.device()?;
        // The dump covers every user, so it need not wait to learn which one counts.
        let stats = async { Ok(gpu_stats::read(device, None).await.unwrap_or_default()) };
        let (stats, dump, counted, ()) = tokio::try_join!(
            stats,
            packages::dump(device),
            users::chosen_or_current(device, user),
            require_open(device, user)
        )?;
        let names = debuggable::list(device, dump, counted).await?;
        let mut apps = try_join_all(
            names
                .into_iter()
                .map(|name| app(device, name, user, &stats)),
        )
        .await?;
        apps.sort_by_key(|app| !app.has_used_ml);
        Ok(apps)
    }
}

/// The dump lists a profile that is closed to adb like any other, perhaps as empty.
async fn require_open(device: &Device, user: Option<u32>) -> Result<()> {
    let Some(user) = user.filter(|user| *user != users::OWNER) else {
        return Ok(());
    };
    match packages::installed(device, user).await {
        Err(error) if error.kind == ErrorKind::Blocked => Err(error),
        _ => Ok(()),
    }
}

async fn app(
    device: &Device,
    package: PackageName,
    user: Option<u32>,
    stats: &GpuStats,
) -> Result<App> {
    let found = activities::resolve(device, &package, user, None).await?;
    Ok(App {
        has_used_ml: stats.graph_users.contains(package.as_str()),
        package,
        activity: found.chosen,
        launchers: found.launchers,
    })
}
