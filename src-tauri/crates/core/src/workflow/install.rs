//! Installing a build. Nothing here uninstalls unasked, as that deletes the app's data.

use std::{fs, path::Path};

use serde::Serialize;
use specta::Type;

use super::{Engine, Handset};
use crate::{
    Error, ErrorKind, Exit, Result,
    android::{
        PackageName, install,
        packages::{self, Installed},
        users,
    },
    checks::install::advise,
    text,
};

const MAX_WARNINGS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct InstallProgress {
    pub sent: u64,
    pub total: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct InstallReport {
    pub installed: bool,
    /// Null if the install failed, or the handset's list doesn't show which app changed.
    pub package: Option<PackageName>,
    /// Android's code for a failure, like `INSTALL_FAILED_OLDER_SDK`.
    pub code: Option<String>,
    pub finding: String,
    pub remedy: Option<String>,
    /// The installed app that stands in the way.
    pub obstacle: Option<PackageName>,
    pub notes: Vec<String>,
}

impl InstallReport {
    fn of_success(apk: &Path, package: Option<PackageName>, warnings: &[String]) -> Self {
        let quoted =
            |warning: &String| format!("Android warns: \"{}\"", text::shorten(warning, 300));
        let warnings = warnings.iter().take(MAX_WARNINGS).map(quoted);
        Self {
            installed: true,
            finding: format!(
                "{} is installed.",
                package.as_ref().map_or("The app", PackageName::as_str)
            ),
            notes: warnings
                .chain(unreal_data_note(apk, package.as_ref()))
                .collect(),
            package,
            code: None,
            remedy: None,
            obstacle: None,
        }
    }

    pub fn exit(&self) -> Exit {
        Exit::done_if(self.installed)
    }
}

impl Engine {
    /// Streams the file, so memory does not grow with its size.
    pub async fn install(
        &self,
        handset: &Handset,
        apk: &Path,
        mut on_progress: impl FnMut(InstallProgress),
    ) -> Result<InstallReport> {
        let (file, total) = open_apk(apk).await?;
        let device = handset.device()?;
        let user = users::current(device).await?;
        let before = packages::installed(device, user).await.ok();
        let outcome = install::install(device, file, total, |sent| {
            on_progress(InstallProgress { sent, total })
        })
        .await?;

        let failure = match outcome {
            Ok(warnings) => {
                let after = packages::installed(device, user).await.ok();
                let package = before
                    .zip(after)
                    .and_then(|(before, after)| the_one_changed(&before, after));
                return Ok(InstallReport::of_success(apk, package, &warnings));
            }
            Err(failure) => failure,
        };
        let advice = advise(&failure, handset.identity().await.ok());
        let detail = Some(text::shorten(&failure.detail, 300)).filter(|detail| !detail.is_empty());
        Ok(InstallReport {
            installed: false,
            package: None,
            finding: format!(
                "{} Android says {}{}.",
                advice.cause,
                failure.code,
                detail
                    .map(|detail| format!(": \"{detail}\""))
                    .unwrap_or_default()
            ),
            code: Some(failure.code),
            remedy: Some(advice.remedy),
            obstacle: advice.obstacle,
            notes: Vec::new(),
        })
    }

    /// Deletes the app and all its data. Call it only once the user has agreed to that.
    pub async fn uninstall(&self, handset: &Handset, package: &PackageName) -> Result<()> {
        install::uninstall(handset.device()?, package)
            .await?
            .map(drop)
            .map_err(|failure| {
                let message = format!(
                    "The handset would not uninstall {package} ({}).",
                    failure.code
                );
                Error::new(
                    ErrorKind::Refused,
                    message,
                    "Uninstall it under Apps in the handset's Settings.",
                )
            })
    }
}

async fn open_apk(path: &Path) -> Result<(tokio::fs::File, u64)> {
    let bad =
        |why: &str, remedy: &str| Error::bad_input(format!("{} {why}.", path.display()), remedy);
    let unreadable = |error| {
        bad(
            &format!("cannot be read: {error}"),
            "Check the path, and that you may read the file.",
        )
    };
    if ["aab", "apks", "xapk", "apkm"]
        .iter()
        .any(|extension| has_extension(path, extension))
    {
        return Err(bad(
            "is a bundle, not an APK",
            "Build one APK instead, for example with `bundletool build-apks --mode=universal`.",
        ));
    }
    // Asked before opening, as opening a pipe would wait for its writer.
    let metadata = tokio::fs::metadata(path).await.map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() == 0 {
        return Err(bad(
            "is empty, or is not a file",
            "Choose the .apk file that your build made.",
        ));
    }
    Ok((
        tokio::fs::File::open(path).await.map_err(unreadable)?,
        metadata.len(),
    ))
}

/// Android's reply doesn't name the app, but every install gives the app a new path.
fn the_one_changed(before: &Installed, after: Installed) -> Option<PackageName> {
    let mut changed = after
        .into_iter()
        .filter(|(name, path)| before.get(name) != Some(path));
    changed
        .next()
        .filter(|_| changed.next().is_none())
        .map(|(name, _)| name)
}

/// Unreal often packs a game's data apart, as `main.N.PKG.obb`, with a script that installs both.
fn unreal_data_note(apk: &Path, package: Option<&PackageName>) -> Option<String> {
    let folder = std::path::absolute(apk).ok()?.parent()?.to_owned();
    let mut names: Vec<String> = fs::read_dir(folder)
        .ok()?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into())
        .collect();
    names.sort();
    let is_data = |name: &&String| has_extension(Path::new(name), "obb");
    let names_app = |name: &&String| package.is_some_and(|package| name.contains(package.as_str()));
    let data = names
        .iter()
        .filter(is_data)
        .find(names_app)
        .or_else(|| names.iter().find(is_data))?;
    let scripts: Vec<&String> = names
        .iter()
        .filter(|name| name.to_lowercase().starts_with("install_"))
        .collect();
    let script = match scripts.as_slice() {
        [only] => format!("{only}, in the same folder"),
        _ => "the Install_ script that Unreal made with the build".into(),
    };
    Some(format!(
        "{data} lies beside the APK and was not installed. The game needs that data: run {script}."
    ))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
