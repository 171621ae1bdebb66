//! Installing a build. Nothing here uninstalls unasked, as that deletes the app's data.

use std::path::{Path, PathBuf};

use serde::Serialize;
use specta::Type;

use super::{
    Engine, Handset, Inspection, LocalBuild, Watch,
    local_build::{name_of, open_file},
};
use crate::{
    Error, ErrorKind, Exit, Result,
    android::{
        Device, PackageName,
        install::{self, Failure, Outcome, Session},
        packages::{self, Installed},
        properties, users,
    },
    build::{self, Build, FileKind, GameEngine},
    checks::{Check, CheckId, Status, Target, install::advise},
    mali::Goal,
    text,
};

const MAX_WARNINGS: usize = 10;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct InstallReport {
    pub installed: bool,
    /// Null if the install failed, or nothing shows which app it was.
    pub package: Option<PackageName>,
    /// Android's code for a failure, like `INSTALL_FAILED_OLDER_SDK`, also where it is foreseen.
    pub code: Option<String>,
    pub finding: String,
    pub remedy: Option<String>,
    /// The installed app that stands in the way.
    pub obstacle: Option<PackageName>,
    pub notes: Vec<String>,
    /// The names of the OBB files that were copied.
    pub obbs: Vec<String>,
    /// The app's OBB files that lie beside its APK, and were not.
    pub obbs_beside: Vec<PathBuf>,
}

impl InstallReport {
    pub fn exit(&self) -> Exit {
        Exit::done_if(self.installed)
    }
}

impl LocalBuild {
    /// Why Streamline could not use it, if its manifest and its files' names show that.
    pub async fn objection(&self) -> Option<Check> {
        let checks = Inspection::new(Ok(&self.survey().await.ok()?), None, Goal::default()).checks;
        checks.into_iter().find(|check| {
            check.id == CheckId::Build && matches!(check.status, Status::Fail | Status::Warn)
        })
    }

    pub fn with_obbs(mut self, obbs: &[PathBuf]) -> Result<Self> {
        obbs.iter().try_for_each(|obb| self.add_obb(obb))?;
        Ok(self)
    }
}

impl Engine {
    /// Streams the files, so memory does not grow with their size. What Android would surely
    /// refuse is never sent.
    pub async fn install(
        &self,
        handset: &Handset,
        local: &LocalBuild,
        watch: &Watch,
    ) -> Result<InstallReport> {
        let device = handset.device()?;
        let build = match local.survey().await {
            Ok(build) => Some(build),
            Err(error) => match local
                .apks
                .iter()
                .map(|apk| is_no_apk(apk))
                .collect::<Result<Vec<_>>>()?[..]
            {
                // Android may take an APK that we can't read.
                [false] => None,
                ref kinds if kinds.contains(&true) => {
                    let code = Some("INSTALL_PARSE_FAILED_NOT_APK".into());
                    return Ok(InstallReport {
                        code,
                        finding: error.message,
                        remedy: Some(error.remedy.to_string()),
                        ..Default::default()
                    });
                }
                _ => return Err(error),
            },
        };
        if let Some(build) = &build
            && let Some(failure) = foreseen_failure(handset, build).await?
        {
            return Ok(refusal(handset, failure, "It was not sent, as Android would say").await);
        }
        let user = users::current(device).await?;
        let before = match build {
            Some(_) => None,
            None => packages::installed(device, user).await.ok(),
        };
        let mut transfer = Transfer::of(local.apks.iter().chain(&local.obbs), watch)?;
        let warnings = match Box::pin(send(device, &local.apks, &mut transfer)).await? {
            Ok(warnings) => warnings,
            Err(failure) => return Ok(refusal(handset, failure, "Android says").await),
        };
        let package = match (&build, before) {
            (Some(build), _) => build.manifest.package.parse().ok(),
            (_, Some(before)) => packages::installed(device, user)
                .await
                .ok()
                .and_then(|after| the_one_changed(&before, after)),
            _ => None,
        };
        let quoted =
            |warning: &String| format!("Android warns: \"{}\"", text::shorten(warning, 300));
        let mut report = InstallReport {
            installed: true,
            finding: format!(
                "{} is installed.",
                package.as_ref().map_or("The app", PackageName::as_str)
            ),
            notes: warnings.iter().take(MAX_WARNINGS).map(quoted).collect(),
            obbs_beside: build
                .as_ref()
                .map(|build| local.obbs_beside(build))
                .unwrap_or_default(),
            package: package.clone(),
            ..Default::default()
        };
        if let Some(package) = package {
            let app = Target {
                package,
                activity: None,
                user: None,
            };
            self.note_record_before_launch(handset, &app).await.ok();
            report.obbs = push(device, &app.package, &local.obbs, &mut transfer)
                .await
                .map_err(|error| Error {
                    message: format!(
                        "{} is installed, but not its data. {}",
                        app.package, error.message
                    ),
                    ..error
                })?;
        }
        report
            .notes
            .extend(data_notes(&report, local, build.as_ref()));
        Ok(report)
    }

    /// Copies an installed app's OBB files.
    pub async fn push_obbs(
        &self,
        handset: &Handset,
        package: &PackageName,
        obbs: &[PathBuf],
        watch: &Watch,
    ) -> Result<()> {
        push(
            handset.device()?,
            package,
            obbs,
            &mut Transfer::of(obbs.iter(), watch)?,
        )
        .await
        .map(drop)
    }

    /// Deletes the app and all its data. Call it only once the user has agreed to that.
    pub async fn uninstall(&self, handset: &Handset, package: &PackageName) -> Result<()> {
        install::uninstall(handset.device()?, package)
            .await?
            .map(drop)
            .map_err(|failure| {
                let message = format!(
                    "The device would not uninstall {package} ({}).",
                    failure.code
                );
                Error::new(
                    ErrorKind::Refused,
                    message,
                    "Uninstall it under Apps in the device's Settings.",
                )
            })
    }
}

/// Several files, sent as one stretch of progress.
struct Transfer<'a> {
    watch: &'a Watch,
    sent: u64,
    total: u64,
}

impl<'a> Transfer<'a> {
    fn of<'p>(files: impl Iterator<Item = &'p PathBuf>, watch: &'a Watch) -> Result<Self> {
        let total = files.map(|file| Ok(sized(file)?.1)).sum::<Result<u64>>()?;
        Ok(Self {
            watch,
            sent: 0,
            total,
        })
    }

    /// The next file, its size, and whom to tell how much of it has gone.
    fn next(&mut self, path: &Path) -> Result<(tokio::fs::File, u64, impl FnMut(u64) + use<'a>)> {
        let (file, size) = sized(path)?;
        let Self { watch, sent, total } = *self;
        self.sent += size;
        Ok((file.into(), size, move |more| {
            watch.tell(sent + more, total)
        }))
    }
}

fn sized(path: &Path) -> Result<(std::fs::File, u64)> {
    let file = open_file(path)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    Ok((file, size))
}

async fn send(device: &Device, apks: &[PathBuf], transfer: &mut Transfer<'_>) -> Result<Outcome> {
    let watch = transfer.watch;
    if let [apk] = apks {
        let (file, size, tell) = transfer.next(apk)?;
        return watch
            .unless_cancelled(install::install(device, file, size, tell))
            .await;
    }
    let session = match Session::create(device, Transfer::of(apks.iter(), watch)?.total).await? {
        Ok(session) => session,
        Err(failure) => return Ok(Err(failure)),
    };
    let fill_and_commit = async {
        for (number, apk) in apks.iter().enumerate() {
            let (file, size, tell) = transfer.next(apk)?;
            if let Err(failure) = session.write(number, file, size, tell).await? {
                return Ok(Err(failure));
            }
        }
        session.commit().await
    };
    let outcome = watch.unless_cancelled(fill_and_commit).await;
    if !matches!(outcome, Ok(Ok(_))) {
        session.abandon().await;
    }
    outcome
}

async fn push(
    device: &Device,
    package: &PackageName,
    obbs: &[PathBuf],
    transfer: &mut Transfer<'_>,
) -> Result<Vec<String>> {
    let names: Vec<String> = obbs.iter().map(|obb| name_of(obb)).collect();
    for (obb, name) in obbs.iter().zip(&names) {
        let (file, _, tell) = transfer.next(obb)?;
        transfer
            .watch
            .unless_cancelled(install::push_obb(device, package, name, file, tell))
            .await?;
    }
    Ok(names)
}

fn is_no_apk(path: &Path) -> Result<bool> {
    Ok(build::identify("", open_file(path)?).is_ok_and(|kind| kind != FileKind::Apk))
}

async fn foreseen_failure(handset: &Handset, build: &Build) -> Result<Option<Failure>> {
    let failure = |code: &str, detail| {
        Ok(Some(Failure {
            code: format!("INSTALL_FAILED_{code}"),
            detail,
        }))
    };
    if let (Some(needed), Some(own)) = (build.manifest.min_sdk, handset.identity().await?.sdk)
        && needed > own
    {
        return failure(
            "OLDER_SDK",
            format!("it needs API level {needed}, and the device has {own}"),
        );
    }
    let own = properties::get(handset.device()?, "ro.product.cpu.abilist")
        .await
        .unwrap_or_default();
    if !build.abis.is_empty()
        && !own.is_empty()
        && !own
            .split(',')
            .any(|abi| build.abis.iter().any(|it| it == abi.trim()))
    {
        return failure(
            "NO_MATCHING_ABIS",
            format!(
                "it has {}, and the device runs {own}",
                text::list(&build.abis)
            ),
        );
    }
    Ok(None)
}

async fn refusal(handset: &Handset, failure: Failure, who_says: &str) -> InstallReport {
    let advice = advise(&failure, handset.identity().await.ok());
    let detail = Some(text::shorten(&failure.detail, 300)).filter(|detail| !detail.is_empty());
    let detail = detail
        .map(|detail| format!(": \"{detail}\""))
        .unwrap_or_default();
    InstallReport {
        finding: format!("{} {who_says} {}{detail}.", advice.cause, failure.code),
        code: Some(failure.code),
        remedy: Some(advice.remedy),
        obstacle: advice.obstacle,
        ..Default::default()
    }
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

fn data_notes(report: &InstallReport, local: &LocalBuild, build: Option<&Build>) -> Option<String> {
    let needs_obbs = matches!(build.and_then(|it| it.engine.as_ref()), Some(GameEngine::Unreal(it)) if it.has_obb_files == Some(true) && it.has_data_inside_apk != Some(true));
    let names =
        |paths: &[PathBuf]| text::list(&paths.iter().map(|path| name_of(path)).collect::<Vec<_>>());
    let ending = format!(
        ".{}.obb",
        report.package.as_ref().map_or("", PackageName::as_str)
    );
    if !report.obbs_beside.is_empty() {
        Some(format!(
            "The game's data lies beside the APK, and was not copied: {}.",
            names(&report.obbs_beside)
        ))
    } else if report.obbs.len() < local.obbs.len() {
        Some(format!(
            "{} was not copied, as nothing shows which app this is.",
            names(&local.obbs)
        ))
    } else if let Some(odd) = report.obbs.iter().find(|name| !name.ends_with(&ending)) {
        Some(format!(
            "The app may not find {odd}: Android's OBB files are named like main.1{ending}."
        ))
    } else {
        (needs_obbs && report.obbs.is_empty()).then(|| "This Unreal build keeps its data in an OBB file, and none came with it. Unless the device has that file already, install the whole folder that Unreal made.".into())
    }
}
