//! What an APK's manifest declares.

use std::io::{Read, Seek};

use serde::{Deserialize, Serialize};

use super::{
    BadBuild, Limit, Unreal,
    archive::Archive,
    binary_xml::{self, Element, Value},
};

/// From AOSP's `public.xml`.
mod id {
    pub const NAME: u32 = 0x0101_0003;
    pub const ENABLED: u32 = 0x0101_000e;
    pub const DEBUGGABLE: u32 = 0x0101_000f;
    pub const VALUE: u32 = 0x0101_0024;
    pub const MIN_SDK_VERSION: u32 = 0x0101_020c;
    pub const VERSION_CODE: u32 = 0x0101_021b;
    pub const VERSION_NAME: u32 = 0x0101_021c;
    pub const TEST_ONLY: u32 = 0x0101_0272;
    pub const IS_SPLIT_REQUIRED: u32 = 0x0101_0591;
    pub const SHELL: u32 = 0x0101_0594;
    pub const REQUIRED_SPLIT_TYPES: u32 = 0x0101_064e;
}

const UNREAL_PREFIXES: [&str; 2] = [
    "com.epicgames.unreal.GameActivity.",
    "com.epicgames.ue4.GameActivity.",
];

/// A flag that is left out is false. One that refers to a resource is null, for "unknown".
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// Only letters, digits, dots and underscores.
    pub package: String,
    /// Null in a base APK.
    pub split: Option<String>,
    /// This and the next two are null if left out, or given by a resource.
    pub version_code: Option<u32>,
    pub version_name: Option<String>,
    pub min_sdk: Option<u32>,
    pub debuggable: Option<bool>,
    pub test_only: Option<bool>,
    /// By the shell.
    pub profileable: Option<bool>,
    /// Android will not install it without its splits.
    pub split_required: Option<bool>,
    /// Given out as the build's `engine`.
    #[serde(skip)]
    pub(super) unreal: Option<Unreal>,
}

/// Each reads on from "The manifest".
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadManifest {
    #[error("is garbled")]
    Garbled,
    #[error("names no valid package")]
    NoPackage,
}

/// The manifest's bytes, if the zip has one.
pub(super) fn read<R: Read + Seek>(archive: &mut Archive<R>) -> Result<Option<Vec<u8>>, BadBuild> {
    let Some(entry) = archive.find("AndroidManifest.xml") else {
        return Ok(None);
    };
    Limit::ManifestBytes
        .check(entry.cost())
        .map_err(|fault| fault.of(&archive.name))?;
    archive.head(&entry, entry.size).map(Some)
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Self, BadManifest> {
        let mut manifest = Self {
            debuggable: Some(false),
            test_only: Some(false),
            profileable: Some(false),
            ..Self::default()
        };
        let mut applications = 0;
        let mut has_unreadable_split = false;
        binary_xml::walk(bytes, 3, |path, element| match path {
            ["manifest"] => {
                manifest.read_root(element);
                has_unreadable_split = element.plain("split") == Some(Value::Unknown);
            }
            ["manifest", "uses-sdk"] => {
                let level = element.android(id::MIN_SDK_VERSION);
                manifest.min_sdk = level.and_then(Value::integer);
            }
            ["manifest", "application", inner @ ..] => {
                applications += usize::from(inner.is_empty());
                // Android passes over any but the first.
                if applications == 1 {
                    manifest.read_application(inner, element);
                }
            }
            _ => {}
        })
        .ok_or(BadManifest::Garbled)?;

        if has_unreadable_split {
            return Err(BadManifest::Garbled);
        }
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '_');
        let package = &manifest.package;
        if !package.starts_with(|c: char| c.is_ascii_alphabetic())
            || !package.chars().all(is_allowed)
        {
            return Err(BadManifest::NoPackage);
        }
        Ok(manifest)
    }

    fn read_root(&mut self, root: &Element) {
        let filled = |value: Option<Value>| value?.text().filter(|text| !text.is_empty());
        self.package = filled(root.plain("package")).unwrap_or_default();
        self.split = filled(root.plain("split"));
        self.version_code = root.android(id::VERSION_CODE).and_then(Value::integer);
        self.version_name = filled(root.android(id::VERSION_NAME));
        self.split_required = match filled(root.android(id::REQUIRED_SPLIT_TYPES)) {
            Some(_) => Some(true),
            None => flag(root, id::IS_SPLIT_REQUIRED, false),
        };
    }

    fn read_application(&mut self, path: &[&str], element: &Element) {
        match path {
            [] => {
                self.debuggable = flag(element, id::DEBUGGABLE, false);
                self.test_only = flag(element, id::TEST_ONLY, false);
            }
            ["profileable"] => {
                let is_enabled = flag(element, id::ENABLED, true);
                self.profileable = match flag(element, id::SHELL, false) {
                    Some(true) => is_enabled,
                    otherwise => otherwise,
                };
            }
            ["meta-data"] => self.read_meta_data(element),
            _ => {}
        }
    }

    fn read_meta_data(&mut self, element: &Element) {
        let name = element.android(id::NAME).and_then(Value::text);
        let key = UNREAL_PREFIXES
            .iter()
            .find_map(|prefix| name.as_ref()?.strip_prefix(prefix));
        let Some(key) = key else { return };
        let unreal = self.unreal.get_or_insert_default();
        let value = element.android(id::VALUE).unwrap_or(Value::Unknown);
        match key {
            "BuildConfiguration" => unreal.configuration = value.text(),
            "EngineVersion" => unreal.version = value.text(),
            "bSupportsVulkan" => unreal.supports_vulkan = value.boolean(),
            "bHasOBBFiles" => unreal.has_obb_files = value.boolean(),
            "bPackageDataInsideApk" => unreal.has_data_inside_apk = value.boolean(),
            _ => {}
        }
    }
}

fn flag(element: &Element, id: u32, default: bool) -> Option<bool> {
    element.android(id).map_or(Some(default), Value::boolean)
}
