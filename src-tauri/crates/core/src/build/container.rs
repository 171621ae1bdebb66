//! Unpacks the APKs and OBBs of an `.xapk`, a universal `.apks` or a plain zip of APKs.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{Read, Seek, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use super::{
    BadBuild, Fault, FileKind, Limit, ScanProgress,
    archive::{Archive, Entry},
    kind::kind_of,
    progress::Meter,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Packed {
    /// With no folders, so it cannot lead out of the one that it is unpacked into.
    pub file_name: String,
    pub kind: PackedKind,
    pub size: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PackedKind {
    Apk,
    Obb,
}

pub struct Container<R> {
    archive: Archive<R>,
    files: Vec<(Entry, Packed)>,
}

impl<R: Read + Seek> Container<R> {
    pub fn open(name: &str, reader: R) -> Result<Self, BadBuild> {
        let mut archive = Archive::open(name, reader)?;
        let files = match kind_of(&mut archive)? {
            FileKind::Xapk | FileKind::UniversalApkSet | FileKind::ZipOfApks => list(&archive),
            other => Err(Fault::WrongKind(other)),
        };
        let files = files.map_err(|fault| fault.of(name))?;
        Ok(Self { archive, files })
    }

    pub fn files(&self) -> impl Iterator<Item = &Packed> {
        self.files.iter().map(|(_, packed)| packed)
    }

    /// Writes each of [`Self::files`] into `folder`, which must exist, and returns their paths in
    /// that order. It replaces nothing, and after an error it leaves nothing.
    pub fn extract(
        &mut self,
        folder: &Path,
        mut on_progress: impl FnMut(ScanProgress) -> ControlFlow<()>,
    ) -> Result<Vec<PathBuf>, BadBuild> {
        let total = self.files().map(|packed| packed.size).sum();
        let mut meter = Meter::start(total, &mut on_progress)?;
        let mut created = Vec::new();
        let outcome = self.files.iter().try_for_each(|(entry, packed)| {
            let path = folder.join(&packed.file_name);
            let not_written = |cause| BadBuild::NotWritten {
                path: path.clone(),
                cause,
            };
            let mut file = File::create_new(&path).map_err(not_written)?;
            created.push(path.clone());
            self.archive.stream(entry, entry.size, |piece| {
                file.write_all(piece).map_err(not_written)?;
                meter.advance(piece.len() as u64)
            })?;
            Ok(())
        });
        if outcome.is_err() {
            for path in &created {
                // The first error is the one to report.
                fs::remove_file(path).ok();
            }
        }
        outcome.map(|()| created)
    }
}

fn list<R: Read + Seek>(archive: &Archive<R>) -> Result<Vec<(Entry, Packed)>, Fault> {
    if archive.has_duplicate_names() {
        return Err(Fault::GarbledDirectory);
    }
    let mut files = Vec::new();
    let mut taken = HashSet::new();
    let mut cost = 0_u64;
    for entry in archive.files() {
        let file_name = entry.path.rsplit(['/', '\\']).next().unwrap_or_default();
        let kind = match file_name {
            // macOS puts such a twin beside each file that it zips.
            twin if twin.starts_with("._") => continue,
            _ if entry.has_extension("apk") => PackedKind::Apk,
            _ if entry.has_extension("obb") => PackedKind::Obb,
            _ => continue,
        };
        // On Windows a colon names a drive or a stream, and letter case tells no two files apart.
        let is_plain = !file_name.contains(|c: char| c == ':' || c.is_control());
        if !is_plain || !taken.insert(file_name.to_lowercase()) {
            return Err(Fault::UnusableName { path: entry.path });
        }
        cost = cost.saturating_add(entry.cost());
        Limit::ExtractedBytes.check(cost)?;
        Limit::OpenedFiles.check(taken.len() as u64)?;
        let packed = Packed {
            file_name: file_name.to_owned(),
            kind,
            size: entry.size,
        };
        files.push((entry, packed));
    }
    Ok(files)
}
