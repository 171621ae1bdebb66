//! Which apps are debuggable.

use futures_util::future::try_join_all;

use super::{
    Device, PackageName,
    packages::{Package, installed},
    run_as::{self, RunAs},
};
use crate::Result;

/// Sorted by name. A dump answers for all apps at once; `run-as` on each is the fallback.
pub async fn list(
    device: &Device,
    dump: Option<Vec<Package>>,
    user: u32,
) -> Result<Vec<PackageName>> {
    let mut names: Vec<PackageName> = match dump {
        Some(packages) => {
            let is_offered =
                |package: &Package| package.is_debuggable && !package.absent_for.contains(&user);
            packages
                .into_iter()
                .filter(is_offered)
                .map(|package| package.name)
                .collect()
        }
        None => by_run_as(device, user).await?,
    };
    names.sort();
    names.dedup();
    Ok(names)
}

async fn by_run_as(device: &Device, user: u32) -> Result<Vec<PackageName>> {
    let names: Vec<PackageName> = installed(device, user).await?.into_keys().collect();
    let answers = try_join_all(
        names
            .iter()
            .map(|name| run_as::try_once(device, name, user)),
    )
    .await?;
    let works = names
        .into_iter()
        .zip(answers)
        .filter(|(_, answer)| *answer == RunAs::Works);
    Ok(works.map(|(name, _)| name).collect())
}
