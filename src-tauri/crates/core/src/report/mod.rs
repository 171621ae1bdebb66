//! A run's results in the forms that people hand on: HTML, JUnit, Markdown and JSON.
//!
//! Each says what was checked, when, by which version and with which evidence. The three that
//! people read are drawn from one `Sheet`, so they agree and all their text has been made harmless.

mod html;
pub mod json;
mod junit;
mod markdown;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::Path;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use self::sheet::Sheet;
use crate::{
    Error, ErrorKind, Result,
    android::PackageName,
    checks::{Check, Request},
    host::write_atomically,
    mali::Goal,
    requirements::Requirements,
    workflow::HandsetReport,
};

/// What `nxready check` and `nxready prepare` found.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Report {
    /// NX Ready's own version.
    pub version: &'static str,
    /// RFC 3339, in UTC.
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// Whether the handsets are the demo's simulated ones.
    pub demo: bool,
    pub goal: Goal,
    pub package: Option<PackageName>,
    /// What the requirements file said, if one was given.
    pub requirements: Option<Requirements>,
    /// This computer's checks. They never change a verdict.
    pub host: Vec<Check>,
    pub handsets: Vec<HandsetReport>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Html,
    Json,
    Markdown,
    /// A check that `prepare` could mend is a failure, unless `allow_preparable` lets it off.
    Junit {
        allow_preparable: bool,
    },
}

impl Report {
    /// A report made now.
    pub fn new(
        request: &Request,
        host: Vec<Check>,
        handsets: Vec<HandsetReport>,
        demo: bool,
    ) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            at: Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default(),
            demo,
            goal: request.goal,
            package: request.app.as_ref().map(|app| app.package.clone()),
            requirements: request.requirements.as_deref().cloned(),
            host,
            handsets,
        }
    }

    pub fn render(&self, format: Format) -> Result<String> {
        let sheet = || Sheet::new(self, &str::to_owned);
        match format {
            Format::Html => Ok(sheet().html()),
            Format::Markdown => Ok(markdown::render(&sheet())),
            Format::Json => json::line(self).map_err(not_rendered),
            Format::Junit { allow_preparable } => {
                junit::render(&sheet(), allow_preparable).map_err(not_rendered)
            }
        }
    }

    /// Writes the file whole or not at all.
    pub fn save(&self, format: Format, path: &Path) -> Result<()> {
        save(path, self.render(format)?.as_bytes())
    }
}

/// Fails if `path` plainly can't take a report, so that the user learns it before the work is done.
pub fn check_destination(path: &Path) -> Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let why = match folder {
        _ if path.is_dir() => "it is a folder".to_owned(),
        // Replacing a device such as /dev/null would break the computer.
        _ if path.exists() && !path.is_file() => "it is not an ordinary file".to_owned(),
        Some(folder) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
        _ => return Ok(()),
    };
    Err(unwritable(ErrorKind::BadInput, path, &why))
}

pub(crate) fn save(path: &Path, contents: &[u8]) -> Result<()> {
    check_destination(path)?;
    // A link is followed, not replaced.
    let file = path.canonicalize().unwrap_or_else(|_| path.into());
    write_atomically(&file, contents)
        .map_err(|cause| unwritable(ErrorKind::Storage, path, &cause.to_string()))
}

fn unwritable(kind: ErrorKind, path: &Path, why: &str) -> Error {
    Error::new(
        kind,
        format!("Could not write {}: {why}.", path.display()),
        "Name a file in a folder that you can write to, on a disk with room.",
    )
}

pub(crate) fn not_rendered(cause: impl std::error::Error) -> Error {
    let message = format!("The report could not be put together: {cause}.");
    Error::new(
        ErrorKind::Storage,
        message,
        "Try another format, and report this fault.",
    )
}
