//! Tells what a file is by what it holds. Its name is no guide: stores and users rename them.

use std::io::{Read, Seek};

use strum::Display;

use super::{
    BadBuild, Fault,
    archive::{Archive, Entry},
    binary_xml, manifest,
};

/// Each reads on from "is".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub enum FileKind {
    #[strum(to_string = "an APK")]
    Apk,
    #[strum(to_string = "an Android App Bundle (.aab)")]
    AppBundle,
    #[strum(to_string = "a bundletool set (.apks) with one universal APK")]
    UniversalApkSet,
    /// Only bundletool can choose a handset's own from among them.
    #[strum(to_string = "a bundletool set (.apks) of split APKs")]
    SplitApkSet,
    #[strum(to_string = "an XAPK archive")]
    Xapk,
    #[strum(to_string = "a zip with APKs in it")]
    ZipOfApks,
    /// Unreal's or Unity's. An OBB may also be of any other format.
    #[strum(to_string = "a zip of game data, like an OBB")]
    GameData,
    #[strum(to_string = "a zip with no Android app in it")]
    OtherZip,
    #[strum(to_string = "a zip that is cut short, or damaged at its end")]
    CutOffZip,
    #[strum(to_string = "not a zip, as every APK is")]
    NotZip,
    #[strum(to_string = "empty")]
    Empty,
}

/// `name` is only for errors.
pub fn identify(name: &str, reader: impl Read + Seek) -> Result<FileKind, BadBuild> {
    match Archive::open(name, reader) {
        Ok(mut archive) => kind_of(&mut archive),
        Err(BadBuild::File {
            fault: Fault::WrongKind(kind),
            ..
        }) => Ok(kind),
        Err(error) => Err(error),
    }
}

pub(super) fn kind_of<R: Read + Seek>(archive: &mut Archive<R>) -> Result<FileKind, BadBuild> {
    // An Android library (.aar) has a manifest too, but as text.
    if manifest::read(archive)?.is_some_and(|bytes| binary_xml::is_binary(&bytes)) {
        return Ok(FileKind::Apk);
    }
    let has = |path| archive.find(path).is_some();
    let has_apks = archive.files().any(|entry| entry.has_extension("apk"));
    Ok(if has("base/manifest/AndroidManifest.xml") {
        FileKind::AppBundle
    } else if has("toc.pb") && has(UNIVERSAL_APK) {
        FileKind::UniversalApkSet
    } else if has_apks && has("toc.pb") {
        FileKind::SplitApkSet
    } else if has_apks && has("manifest.json") {
        FileKind::Xapk
    } else if has_apks {
        FileKind::ZipOfApks
    } else if archive.files().any(|entry| is_game_data(&entry)) {
        FileKind::GameData
    } else {
        FileKind::OtherZip
    })
}

const UNIVERSAL_APK: &str = "universal.apk";

fn is_game_data(entry: &Entry) -> bool {
    entry.path.contains("/Content/Paks/") || entry.path.starts_with("assets/bin/Data/")
}
