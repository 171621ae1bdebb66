//! Reads what a package manager needs of an APK. It shares no code with the engine's reader.

use std::{
    collections::BTreeSet,
    io::{Cursor, Read},
};

use zip::ZipArchive;

use super::manifest::{ANDROID_ATTRIBUTES, NONE, RESOURCE_MAP, START_ELEMENT, STRING_POOL};

const MAX_MANIFEST_BYTES: u64 = 8 << 20;
const TYPE_INTEGERS: std::ops::RangeInclusive<u32> = 0x10..=0x12;

/// A value that refers to a resource counts as left out.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    pub package: String,
    pub split: Option<String>,
    pub version_code: u32,
    pub debuggable: bool,
    pub test_only: bool,
    pub split_required: bool,
    pub abis: BTreeSet<String>,
}

impl Summary {
    /// `None` if it is no APK.
    pub fn of(apk: &[u8]) -> Option<Self> {
        let mut zip = ZipArchive::new(Cursor::new(apk)).ok()?;
        let mut summary = Self::default();
        for path in zip.file_names().flatten() {
            if let ["lib", abi, name] = path.split('/').collect::<Vec<_>>()[..]
                && !name.is_empty()
            {
                summary.abis.insert(abi.to_owned());
            }
        }
        let mut xml = Vec::new();
        let manifest = zip.by_name("AndroidManifest.xml").ok()?;
        manifest
            .take(MAX_MANIFEST_BYTES)
            .read_to_end(&mut xml)
            .ok()?;

        let (mut pool, mut ids): (&[u8], &[u8]) = (&[], &[]);
        let mut rest = xml.get(8..)?;
        while !rest.is_empty() {
            let chunk;
            (chunk, rest) = rest.split_at_checked(word(rest, 1)?.max(8) as usize)?;
            match word(chunk, 0)? as u16 {
                STRING_POOL => pool = chunk,
                RESOURCE_MAP => ids = &chunk[8..],
                START_ELEMENT => summary.read_element(chunk, pool, ids)?,
                _ => {}
            }
        }
        (!summary.package.is_empty()).then_some(summary)
    }

    fn read_element(&mut self, chunk: &[u8], pool: &[u8], ids: &[u8]) -> Option<()> {
        let element = string(pool, word(chunk, 5)?)?;
        for attribute in chunk.get(36..)?.chunks_exact(20) {
            let name = word(attribute, 1)?;
            let id = word(ids, name as usize);
            let known = ANDROID_ATTRIBUTES.iter().find(|(_, it)| Some(*it) == id);
            let name = match known {
                Some((name, _)) => (*name).to_owned(),
                None if word(attribute, 0)? == NONE => string(pool, name)?,
                None => continue,
            };
            let text = || string(pool, word(attribute, 2)?);
            let is_number = TYPE_INTEGERS.contains(&(word(attribute, 3)? >> 24));
            let number = if is_number { word(attribute, 4)? } else { 0 };
            match (element.as_str(), name.as_str()) {
                ("manifest", "package") => self.package = text()?,
                ("manifest", "split") => self.split = text().filter(|name| !name.is_empty()),
                ("manifest", "versionCode") => self.version_code = number,
                ("manifest", "isSplitRequired") => self.split_required = number != 0,
                ("application", "debuggable") => self.debuggable = number != 0,
                ("application", "testOnly") => self.test_only = number != 0,
                _ => {}
            }
        }
        Some(())
    }
}

/// Each string that is asked for is a name: plain ASCII, and ended by a NUL.
fn string(pool: &[u8], index: u32) -> Option<String> {
    let start = word(pool, 5)? as usize + word(pool, 7 + index as usize)? as usize;
    let bytes = pool.get(start..)?;
    let is_utf8 = word(pool, 4)? & 0x100 != 0;
    // The length comes first. In UTF-8 it comes twice, in two bytes each from 128 up.
    let (skip, step) = match (is_utf8, bytes.first()?) {
        (true, 0x80..) => (4, 1),
        (true, _) => (2, 1),
        (false, _) => (2, 2),
    };
    let letters = bytes.iter().skip(skip).step_by(step);
    Some(
        letters
            .take_while(|it| **it != 0)
            .map(|it| char::from(*it))
            .collect(),
    )
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    bytes
        .as_chunks()
        .0
        .get(index)
        .copied()
        .map(u32::from_le_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builds::{Apk, Library, zip_of};

    #[test]
    fn it_reads_what_was_written() {
        let apk = Apk::new("com.example.game").version(7, "2.1").split("one");
        let apk = apk
            .test_only()
            .split_required()
            .library(Library::new("libgame.so"));
        let expected = Summary {
            package: "com.example.game".into(),
            split: Some("one".into()),
            version_code: 7,
            debuggable: true,
            test_only: true,
            split_required: true,
            abis: ["arm64-v8a".into()].into(),
        };
        assert_eq!(Summary::of(&apk.to_bytes()), Some(expected));
    }

    #[test]
    fn a_cut_off_file_or_a_manifest_in_text_is_no_apk() {
        let bytes = Apk::new("com.example.game").to_bytes();
        for length in 0..bytes.len() {
            assert_eq!(Summary::of(&bytes[..length]), None);
        }
        let text = zip_of(&[("AndroidManifest.xml", b"<manifest package='a.b'/>")]);
        assert_eq!(Summary::of(&text), None);
    }
}
