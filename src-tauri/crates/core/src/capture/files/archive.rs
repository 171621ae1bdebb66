//! Finds the capture in a zip, at any depth, and reads its files without unpacking them to disk.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

use zip::{ZipArchive, result::ZipError};

use super::{MARKERS, is_read};
use crate::capture::{Error, NotACapture, limits::MAX_ZIP_ENTRIES, plain};

/// Where macOS puts each file's attributes, in a copy of the tree.
const MACOS_ATTRIBUTES: &str = "__MACOSX";

pub struct Archive {
    zip: ZipArchive<BufReader<File>>,
    entries: BTreeMap<String, Entry>,
}

struct Entry {
    index: usize,
    size: u64,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let unreadable = |cause| Error::unreadable(path, cause);
        let mut file = File::open(path).map_err(unreadable)?;
        let mut signature = Vec::new();
        file.by_ref()
            .take(2)
            .read_to_end(&mut signature)
            .map_err(unreadable)?;
        if signature != b"PK" {
            return Err(NotACapture::OtherFile.at(path));
        }
        let damaged = |error| match error {
            ZipError::Io(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => {
                unreadable(cause)
            }
            _ => NotACapture::DamagedZip.at(path),
        };
        let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if zip.len() > MAX_ZIP_ENTRIES {
            return Err(NotACapture::CrowdedZip.at(path));
        }
        let mut captures = captures_in(&zip).map_err(damaged)?;
        if captures.len() > 1 {
            let names = captures.keys().map(|folder| plain::name(folder));
            return Err(NotACapture::Several(names.collect()).at(path));
        }
        let (_, entries) = captures
            .pop_first()
            .ok_or_else(|| NotACapture::OtherZip.at(path))?;
        Ok(Self { zip, entries })
    }

    pub fn sizes(&self) -> BTreeMap<String, u64> {
        self.entries
            .iter()
            .map(|(name, entry)| (name.clone(), entry.size))
            .collect()
    }

    pub fn file(&mut self, name: &str) -> io::Result<impl Read> {
        let entry = self.entries.get(name).ok_or(io::ErrorKind::NotFound)?;
        self.zip.by_index(entry.index).map_err(|error| match error {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                let cause = "the zip has a password or an unusual compression, so unpack it first";
                io::Error::new(io::ErrorKind::Unsupported, cause)
            }
            other => other.into(),
        })
    }
}

/// Each folder that is a capture, with its files.
fn captures_in(
    zip: &ZipArchive<BufReader<File>>,
) -> Result<BTreeMap<String, BTreeMap<String, Entry>>, ZipError> {
    let mut folders = BTreeMap::<_, BTreeMap<_, _>>::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index)?;
        // Windows PowerShell writes backslashes.
        let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", &path));
        if is_read(name) && !folder.split('/').any(|part| part == MACOS_ATTRIBUTES) {
            let files = folders.entry(folder.to_owned()).or_default();
            files.insert(
                name.to_owned(),
                Entry {
                    index,
                    size: entry.size(),
                },
            );
        }
    }
    folders.retain(|_, files| MARKERS.iter().any(|name| files.contains_key(*name)));
    Ok(folders)
}
