//! Names of apps and activities, checked once where they enter.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use specta::Type;

use crate::{Error, Result, text::shorten};

const MAX_NAME_BYTES: usize = 255;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Type, JsonSchema)]
pub struct PackageName(String);

impl PackageName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for PackageName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim();
        let is_part = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphabetic())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        if name.len() <= MAX_NAME_BYTES && name.split('.').all(is_part) {
            return Ok(Self(name.into()));
        }
        Err(Error::bad_input(
            format!("{:?} is not a package name.", shorten(text, 80)),
            "Use letters, digits and underscores, in parts joined by dots, such as com.example.game.",
        ))
    }
}

impl<'de> Deserialize<'de> for PackageName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for PackageName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// An app as Android's tools print it: `PKG`, `PKG/.Main`, `package:PKG` or `package:PATH=PKG`.
pub fn parse_app(text: &str) -> Result<(PackageName, Option<Component>)> {
    let text = text.trim();
    if let Some(entry) = text.strip_prefix("package:") {
        // `pm list packages` may add fields, such as ` versionCode:42`.
        let entry = entry.split_whitespace().next().unwrap_or(text);
        let name = entry.rsplit_once('=').map_or(entry, |(_, name)| name);
        return Ok((name.parse()?, None));
    }
    match text.split_once('/').and_then(|(name, _)| name.parse().ok()) {
        Some(package) => {
            let activity = Component::parse(&package, text)?;
            Ok((package, Some(activity)))
        }
        None => Ok((text.parse()?, None)),
    }
}

/// An activity as Android prints it: `PKG/.Main` inside the package's namespace, else in full.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type, JsonSchema)]
pub struct Component(String);

impl Component {
    /// The whole class name: `com.acme.Main` for `com.acme/.Main`.
    pub fn class(&self) -> String {
        match self.as_str().split_once('/') {
            Some((package, short)) if short.starts_with('.') => format!("{package}{short}"),
            Some((_, class)) => class.into(),
            None => self.to_string(),
        }
    }

    /// Takes `PKG/CLASS`, a full class name, `.Main` or `Main`.
    pub fn parse(package: &PackageName, text: &str) -> Result<Self> {
        let text = text.trim();
        let (owner, class) = text.split_once('/').unwrap_or((package.as_str(), text));
        let is_part = |part: &str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_$".contains(c))
        };
        let is_class = class
            .strip_prefix('.')
            .unwrap_or(class)
            .split('.')
            .all(is_part);
        if owner != package.as_str() || !is_class || class.len() > 4 * MAX_NAME_BYTES {
            return Err(Error::bad_input(
                format!(
                    "{:?} is not the name of an activity in {package}.",
                    shorten(text, 80)
                ),
                format!("Give its class, such as .MainActivity or {package}.MainActivity."),
            ));
        }
        Ok(Self(match class.strip_prefix(owner) {
            Some(short) if short.starts_with('.') => format!("{owner}/{short}"),
            _ if !class.contains('.') && !text.contains('/') => format!("{owner}/.{class}"),
            _ => format!("{owner}/{class}"),
        }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether the class is in the package's own namespace, rather than a library's.
    pub fn is_apps_own(&self) -> bool {
        self.0.contains("/.")
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capitals_underscores_and_pasted_spaces_are_fine_in_a_package() {
        assert_eq!(
            " Org.Example.NET_Tests2\n"
                .parse::<PackageName>()
                .unwrap()
                .as_str(),
            "Org.Example.NET_Tests2"
        );
    }

    #[test]
    fn shell_characters_options_and_empty_parts_are_not_a_package() {
        for text in [
            "",
            "a;reboot",
            "$(id)",
            "a b",
            "--user",
            "a..b",
            "a.",
            "1a.b",
            "a/b",
            &"a".repeat(256),
        ] {
            assert!(text.parse::<PackageName>().is_err(), "{text}");
        }
    }

    #[test]
    fn every_way_to_name_an_activity_gives_androids_spelling() {
        let package = "com.x".parse().unwrap();
        let spelt = |text| Component::parse(&package, text).map(|c| c.0).ok();
        for text in [
            "Main",
            ".Main",
            "com.x.Main",
            "com.x/.Main",
            "com.x/com.x.Main",
        ] {
            assert_eq!(spelt(text).unwrap(), "com.x/.Main");
        }
        assert_eq!(spelt("com.xy.A$B").unwrap(), "com.x/com.xy.A$B");
        for text in ["", "com.y/.Main", ".A;id", "com.x/"] {
            assert_eq!(spelt(text), None);
        }
    }

    #[test]
    fn an_app_is_taken_as_androids_tools_print_it() {
        let read =
            |text| parse_app(text).map(|(package, activity)| (package.0, activity.map(|it| it.0)));
        for text in [
            "com.x ",
            "package:com.x\r",
            "package:com.x versionCode:42",
            "package:/data/app/~~a==/com.x-b==/base.apk=com.x",
        ] {
            assert_eq!(read(text), Ok(("com.x".into(), None)), "{text}");
        }
        assert_eq!(
            read("com.x/com.x.Main"),
            Ok(("com.x".into(), Some("com.x/.Main".into())))
        );
        for text in [
            "package:",
            "com.x/",
            "/data/app/base.apk",
            "com.x/.A;id",
            "com.x y",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
