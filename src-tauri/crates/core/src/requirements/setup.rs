//! A named way to run an app. It is data only: nothing in it is ever run on this computer.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Result,
    android::{PackageName, arguments},
    mali::Mode,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Setup {
    pub name: String,
    pub package: PackageName,
    #[serde(default)]
    pub activity: Option<String>,
    /// Whatever `install` takes.
    #[serde(default)]
    pub apk: Option<PathBuf>,
    /// For `am start`, as typed.
    #[serde(default)]
    pub arguments: String,
    #[serde(default)]
    pub note: String,
    #[serde(default)]
    pub mode: Option<Mode>,
}

impl Setup {
    /// Named after the app, and saying nothing more.
    pub fn plain(package: PackageName) -> Self {
        Self {
            name: package.to_string(),
            package,
            activity: None,
            apk: None,
            arguments: String::new(),
            note: String::new(),
            mode: None,
        }
    }

    /// In any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.trim().to_lowercase()
    }

    /// As a team's file has it. The APK's path is relative to `folder` if it lies below that.
    pub fn to_toml(&self, folder: Option<&std::path::Path>) -> Result<String> {
        let words: Vec<_> = arguments::split(&self.arguments)?
            .iter()
            .map(|word| quoted(word))
            .collect();
        let apk = self.apk.as_ref().map(|apk| {
            folder
                .and_then(|folder| apk.strip_prefix(folder).ok())
                .unwrap_or(apk)
        });
        let keys = [
            ("name", Some(quoted(&self.name))),
            ("package", Some(quoted(self.package.as_str()))),
            ("activity", self.activity.as_deref().map(quoted)),
            (
                "apk",
                apk.map(|apk| quoted(&apk.to_string_lossy().replace('\\', "/"))),
            ),
            (
                "arguments",
                (!words.is_empty()).then(|| format!("[{}]", words.join(", "))),
            ),
            (
                "note",
                (!self.note.trim().is_empty()).then(|| quoted(&self.note)),
            ),
            ("mode", self.mode.map(|mode| mode.to_string())),
        ];
        let lines = keys
            .into_iter()
            .filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
        Ok(lines.fold("[[setups]]\n".into(), |all, line| all + &line))
    }
}

/// JSON's strings are TOML's too, but for the character DEL.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\x7f', "\\u007f")
}
