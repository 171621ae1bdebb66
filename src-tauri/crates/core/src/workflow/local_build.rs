//! A build on this computer, from whatever a studio ships: APKs, an archive of them, or a folder.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use tempfile::TempDir;

use super::{Watch, watch::cancelled};
use crate::{
    Error, ErrorKind, Result,
    build::{self, ARM64, Apks, BadBuild, Build, Container, Fault, FileKind, Mismatch},
    text::first_few,
};

/// Cheap to clone. What was unpacked for it is deleted with the last clone.
#[derive(Debug, Clone, Default)]
pub struct LocalBuild {
    pub apks: Vec<PathBuf>,
    /// The game's data, to be copied with it.
    pub obbs: Vec<PathBuf>,
    unpacked: Vec<Arc<TempDir>>,
}

impl LocalBuild {
    /// Goes by what each file holds. It unpacks archives, and reads no APK beyond its directory.
    pub async fn gather(paths: &[PathBuf], watch: &Watch) -> Result<Self> {
        let paths = paths.to_vec();
        watch
            .blocking(move |watch| {
                let mut build = Self::default();
                paths.iter().try_for_each(|path| build.add(path, watch))?;
                Ok(build)
            })
            .await
    }

    /// What the manifest and the files' names say.
    pub async fn survey(&self) -> Result<Build> {
        let build = self.clone();
        Watch::default()
            .blocking(move |_| Ok(open(&build.apks)?.survey()))
            .await
    }

    pub async fn scan(&self, watch: &Watch) -> Result<Build> {
        let build = self.clone();
        watch
            .blocking(move |watch| Ok(open(&build.apks)?.scan(|at| watch.step(at.done, at.total))?))
            .await
    }

    /// This build's OBB files that lie beside its APK, and have not been named.
    pub fn obbs_beside(&self, build: &Build) -> Vec<PathBuf> {
        let folder = self
            .apks
            .first()
            .and_then(|apk| Some(std::path::absolute(apk).ok()?.parent()?.to_owned()));
        let found = folder
            .filter(|_| self.obbs.is_empty())
            .map(|folder| obbs_in(&folder, build));
        found.unwrap_or_default()
    }

    pub(super) fn add_obb(&mut self, path: &Path) -> Result<()> {
        open_file(path)?;
        self.obbs.push(path.into());
        Ok(())
    }

    fn add(&mut self, path: &Path, watch: &Watch) -> Result<()> {
        if path.is_dir() {
            return self.add_folder(path, watch);
        }
        if has_extension(path, "obb") {
            return self.add_obb(path);
        }
        let name = path.display().to_string();
        match build::identify(&name, open_file(path)?) {
            Ok(FileKind::Xapk | FileKind::UniversalApkSet | FileKind::ZipOfApks) => {
                self.unpack(path, watch)
            }
            Ok(kind @ (FileKind::AppBundle | FileKind::SplitApkSet | FileKind::Empty)) => {
                Err(BadBuild::File {
                    name,
                    fault: Fault::WrongKind(kind),
                }
                .into())
            }
            // Some stores encrypt their archives.
            Ok(kind)
                if kind != FileKind::Apk
                    && ["aab", "apks", "xapk", "apkm"]
                        .iter()
                        .any(|it| has_extension(path, it)) =>
            {
                Err(BadBuild::File {
                    name,
                    fault: Fault::WrongKind(kind),
                }
                .into())
            }
            _ => {
                self.apks.push(path.into());
                Ok(())
            }
        }
    }

    fn unpack(&mut self, path: &Path, watch: &Watch) -> Result<()> {
        let not_written = |cause| BadBuild::NotWritten {
            path: std::env::temp_dir(),
            cause,
        };
        let folder = tempfile::tempdir().map_err(not_written)?;
        let mut container = Container::open(&path.display().to_string(), open_file(path)?)?;
        let files = container.extract(folder.path(), |at| watch.step(at.done, at.total))?;
        let (obbs, apks): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|file| has_extension(file, "obb"));
        self.apks.extend(the_app_among(apks, path)?);
        self.obbs.extend(obbs);
        self.unpacked.push(Arc::new(folder));
        Ok(())
    }

    /// Unreal puts its output in a folder such as `Android_ASTC`, so one level down counts too.
    fn add_folder(&mut self, folder: &Path, watch: &Watch) -> Result<()> {
        let mut files = children(folder);
        if !files.iter().any(|file| has_extension(file, "apk")) {
            files.extend(
                files
                    .iter()
                    .flat_map(|child| children(child))
                    .collect::<Vec<_>>(),
            );
        }
        let with = |extensions: &[&str]| -> Vec<PathBuf> {
            files
                .iter()
                .filter(|file| extensions.iter().any(|it| has_extension(file, it)))
                .cloned()
                .collect()
        };
        match (with(&["apk"]), &with(&["aab", "apks", "xapk"])[..]) {
            (apks, _) if !apks.is_empty() => {
                let apks = the_app_among(apks, folder)?;
                if let (Ok(opened), Some(beside)) = (open(&apks), apks[0].parent()) {
                    self.obbs.extend(obbs_in(beside, &opened.survey()));
                }
                self.apks.extend(apks);
                Ok(())
            }
            (_, [archive]) => self.add(archive, watch),
            _ => Err(Error::bad_input(
                format!("There is no APK in {}.", folder.display()),
                "Choose the .apk file that your build made, or its folder.",
            )),
        }
    }
}

/// Leaves out Unreal's helper, and the builds for other processors that it makes beside arm64's.
fn the_app_among(mut apks: Vec<PathBuf>, place: &Path) -> Result<Vec<PathBuf>> {
    if apks.iter().any(|apk| !name_of(apk).starts_with("AFS_")) {
        apks.retain(|apk| !name_of(apk).starts_with("AFS_"));
    }
    let opened = apks
        .iter()
        .map(|apk| Ok((name_of(apk), open_file(apk)?)))
        .collect::<Result<Vec<_>>>()?;
    if !matches!(
        Apks::open(opened),
        Err(BadBuild::Mismatch(
            Mismatch::TwoBases { .. } | Mismatch::Packages { .. }
        ))
    ) {
        return Ok(apks);
    }
    let is_arm64 = |apk: &&PathBuf| {
        open(std::slice::from_ref(apk))
            .is_ok_and(|it| it.survey().abis.iter().any(|abi| abi == ARM64))
    };
    match apks.iter().filter(is_arm64).collect::<Vec<_>>()[..] {
        [only] => Ok(vec![only.clone()]),
        _ => Err(Error::bad_input(
            format!(
                "{} holds several builds: {}.",
                place.display(),
                first_few(&apks.iter().map(|apk| name_of(apk)).collect::<Vec<_>>())
            ),
            "Choose one of them.",
        )),
    }
}

/// They are named `KIND.VERSION.PACKAGE.obb`. Of each kind, the latest that is no newer than the build.
fn obbs_in(folder: &Path, build: &Build) -> Vec<PathBuf> {
    let (ending, code) = (
        format!(".{}.obb", build.manifest.package).to_lowercase(),
        build.manifest.version_code,
    );
    let named = children(folder).into_iter().filter_map(|path| {
        let name = name_of(&path).to_lowercase();
        let (kind, version) = name.strip_suffix(&ending)?.split_once('.')?;
        let version = version
            .parse::<u32>()
            .ok()
            .filter(|version| code.is_none_or(|code| *version <= code))?;
        Some((kind.to_owned(), std::cmp::Reverse(version), path))
    });
    let mut named: Vec<_> = named.collect();
    named.sort();
    named.dedup_by(|later, first| later.0 == first.0);
    named.into_iter().map(|(.., path)| path).collect()
}

fn open(apks: &[PathBuf]) -> Result<Apks<File>> {
    let named = apks.iter().map(|apk| Ok((name_of(apk), open_file(apk)?)));
    Ok(Apks::open(named.collect::<Result<Vec<_>>>()?)?)
}

pub(super) fn open_file(path: &Path) -> Result<File> {
    // Asked before opening, as opening a pipe would wait for its writer.
    let opened = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a file")),
        _ => File::open(path),
    };
    opened.map_err(|cause| {
        Error::bad_input(
            format!("{} cannot be read: {cause}.", path.display()),
            "Check the path, and that you may read the file.",
        )
    })
}

/// Sorted, and without the twins that macOS writes on a memory stick.
fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| !name_of(path).starts_with("._"))
        .collect();
    paths.sort();
    paths
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

impl From<BadBuild> for Error {
    fn from(bad: BadBuild) -> Self {
        let remedy = match &bad {
            BadBuild::Cancelled => return cancelled(),
            BadBuild::NotWritten { .. } => {
                return Self::new(
                    ErrorKind::Storage,
                    format!("{bad}."),
                    "Free some space in this computer's folder for temporary files, or unpack the archive yourself.",
                );
            }
            BadBuild::Mismatch(_) => {
                "Give one app: its base APK, with any splits of the same build."
            }
            BadBuild::File { fault, .. } => match fault {
                Fault::Io(cause) => match cause
                    .get_ref()
                    .and_then(|inner| inner.downcast_ref::<Self>())
                {
                    Some(own) => return own.clone(),
                    None => "Check the disk, and that you may read the file.",
                },
                Fault::WrongKind(FileKind::AppBundle) => {
                    "Android cannot install a bundle. Make one APK of it with `bundletool build-apks --mode=universal`, and use the .apks file that this gives."
                }
                Fault::WrongKind(FileKind::SplitApkSet) => {
                    "Only bundletool can choose a device's splits: run `bundletool install-apks`, or make the set again with `--mode=universal`."
                }
                Fault::WrongKind(FileKind::GameData) => "Choose the APK that goes with it.",
                Fault::WrongKind(FileKind::NotZip | FileKind::OtherZip | FileKind::Empty) => {
                    "Choose the .apk file that your build made."
                }
                Fault::PastLimit(_) => {
                    "Use a build with less in it, such as one for arm64 alone or with stripped libraries."
                }
                _ => "Build or download it again.",
            },
        };
        Self::bad_input(format!("{bad}."), remedy)
    }
}
