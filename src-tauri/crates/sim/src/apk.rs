//! The made-up APK format that a simulated handset installs.
//!
//! An APK is any file that starts as a zip file does. Lines in its first 4 KB say what it holds:
//!
//! ```text
//! package=com.example.game
//! versionCode=7
//! debuggable=false
//! ```
//!
//! Each line may be left out. So a real APK installs too, as a debuggable [`DEFAULT_PACKAGE`].

use crate::Package;

pub const DEFAULT_PACKAGE: &str = "com.example.installed";

pub(crate) const HEADER_LENGTH: usize = 4096;
const ZIP_MAGIC: &str = "PK\x03\x04";

/// An APK with this package's name, version code and debuggable flag. Pad it to any size.
pub fn made_up(package: &Package) -> Vec<u8> {
    let Package {
        name,
        version_code,
        debuggable,
        ..
    } = package;
    format!("{ZIP_MAGIC}\npackage={name}\nversionCode={version_code}\ndebuggable={debuggable}\n")
        .into_bytes()
}

pub(crate) fn parse(header: &[u8]) -> Option<Package> {
    let text = String::from_utf8_lossy(header.strip_prefix(ZIP_MAGIC.as_bytes())?);
    let field = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
    Some(Package {
        version_code: field("versionCode=")
            .and_then(|code| code.parse().ok())
            .unwrap_or(1),
        debuggable: field("debuggable=") != Some("false"),
        ..Package::debuggable(field("package=").unwrap_or(DEFAULT_PACKAGE))
    })
}
