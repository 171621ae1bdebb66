//! Replaces what would identify people, handsets, networks and other apps.
//!
//! One name gets one stand-in throughout a bundle, so the story can still be followed. Some
//! names are known to the engine. Others, such as those in an old log, are found by their shape.

use std::{
    cell::RefCell,
    cmp::Reverse,
    collections::{HashMap, HashSet},
    net::{IpAddr, Ipv4Addr},
    sync::LazyLock,
};

use regex::{Captures, Regex};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Serial,
    Address,
    User,
    Computer,
    App,
}

/// Text that gives a name away by what stands around it.
static TELLTALES: LazyLock<[(Kind, Regex); 5]> = LazyLock::new(|| {
    [
        (Kind::Serial, r"serialno\]: \[([^\]\n]+)\]"),
        // The engine logs `SERIAL: adb shell ...`.
        (Kind::Serial, r"([^\s\]]+): adb (?:shell|push|pull) "),
        (Kind::Serial, r"\badb-(\w+)-\w{6}\b"),
        (Kind::Computer, r"\btcp:([A-Za-z][\w.-]*):\d"),
        (Kind::User, r"(?:/home/|/Users/|\\Users\\)([^/\\\n]+)[/\\]"),
    ]
    .map(|(kind, pattern)| (kind, compile(pattern)))
});

/// Anything that might be an address. The standard library decides.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b|\b[[:xdigit:]]{1,4}(?::[[:xdigit:]]{0,4}){2,7}\b")
});
static DOTTED_NAME: LazyLock<Regex> = LazyLock::new(|| compile(r"\w+(?:\.\w+)+"));

/// How package names start, besides with a country's two letters.
const DOMAINS: [&str; 7] = ["com", "org", "net", "app", "dev", "edu", "games"];
/// Names of that shape that belong to Android, Arm's tools or an engine, and that support needs.
const PUBLIC: [&str; 5] = [
    "ro",
    "com.android",
    "com.arm",
    "com.epicgames",
    "com.unity3d",
];

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

#[derive(Debug, Default)]
pub struct Redactor {
    /// The app under test, which keeps its name.
    own_app: Option<String>,
    other_apps: HashSet<String>,
    /// Longest first, so that a name is never replaced in part.
    known: Vec<(String, Kind)>,
    stand_ins: RefCell<HashMap<String, (Kind, usize)>>,
}

impl Redactor {
    pub fn new(own_app: Option<&str>) -> Self {
        Self {
            own_app: own_app.map(Into::into),
            ..Self::default()
        }
    }

    /// Replaces this name from now on, in any letter case, wherever it stands as a whole word.
    pub fn hide(&mut self, kind: Kind, name: &str) {
        let name = name.trim().to_ascii_lowercase();
        // A wireless serial is an address and a port.
        let is_address = ADDRESS.is_match(&name);
        let is_known = self.known.iter().any(|(known, _)| *known == name);
        if !(name.is_empty() || is_address || is_known) {
            self.known.push((name, kind));
            self.known.sort_by_key(|(name, _)| Reverse(name.len()));
        }
    }

    /// Replaces this app's name, whatever its shape.
    pub fn hide_app(&mut self, package: &str) {
        self.other_apps.insert(package.into());
    }

    /// Hides the names that this text gives away.
    pub fn study(&mut self, text: &str) {
        for (kind, telltale) in TELLTALES.iter() {
            for found in telltale.captures_iter(text) {
                self.hide(*kind, &found[1]);
            }
        }
    }

    pub fn redact(&self, text: &str) -> String {
        // Apps go first: a user's name may be a part of an app's.
        let text = DOTTED_NAME.replace_all(text, |found: &Captures| match &found[0] {
            name if self.is_other_app(name) => self.stand_in(Kind::App, name),
            name => name.to_owned(),
        });
        let text = ADDRESS.replace_all(&text, |found: &Captures| match &found[0] {
            address if is_private(address) => self.stand_in(Kind::Address, address),
            other => other.to_owned(),
        });
        self.replace_known(&text)
    }

    fn is_other_app(&self, name: &str) -> bool {
        let is_under = |parent: &str| {
            name.strip_prefix(parent)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        // Classes start with a capital; `com.example.game.beta` is another app.
        let is_own = self
            .own_app
            .as_deref()
            .and_then(|own| name.strip_prefix(own))
            .is_some_and(|rest| {
                rest.is_empty() || rest.starts_with('.') && rest.contains(char::is_uppercase)
            });
        let top = name.split('.').next().unwrap_or_default();
        let is_country = top.len() == 2 && top.bytes().all(|byte| byte.is_ascii_lowercase());
        let has_the_shape = DOMAINS.contains(&top) || is_country && name.matches('.').count() > 1;
        let mut prefixes = name
            .match_indices('.')
            .map(|(end, _)| &name[..end])
            .chain([name]);
        let is_listed = prefixes.any(|prefix| self.other_apps.contains(prefix));
        !is_own && (is_listed || has_the_shape && !PUBLIC.into_iter().any(is_under))
    }

    /// In one pass, so that no stand-in is itself taken for a name.
    fn replace_known(&self, text: &str) -> String {
        let folded = text.to_ascii_lowercase();
        let is_word = |c: char| c.is_ascii_alphanumeric();
        let mut redacted = String::with_capacity(text.len());
        let mut at = 0;
        while let Some(next) = text[at..].chars().next() {
            let stands_here = |(name, _): &&(String, Kind)| {
                folded[at..]
                    .strip_prefix(name)
                    .is_some_and(|after| !after.starts_with(is_word))
            };
            let starts_word = !text[..at].ends_with(is_word);
            match self.known.iter().filter(|_| starts_word).find(stands_here) {
                Some((name, kind)) => {
                    redacted += &self.stand_in(*kind, name);
                    at += name.len();
                }
                None => {
                    redacted.push(next);
                    at += next.len_utf8();
                }
            }
        }
        redacted
    }

    fn stand_in(&self, kind: Kind, name: &str) -> String {
        let mut stand_ins = self.stand_ins.borrow_mut();
        let key = name.to_ascii_lowercase();
        let (kind, number) = stand_ins.get(&key).copied().unwrap_or_else(|| {
            let earlier = stand_ins
                .values()
                .filter(|(other, _)| *other == kind)
                .count();
            *stand_ins.entry(key).or_insert((kind, earlier + 1))
        });
        format!("{kind:?}{number}").to_uppercase()
    }
}

/// An IP or hardware address, other than those that every computer has.
fn is_private(text: &str) -> bool {
    let is_hardware = text.len() == 17 && text.split(':').all(|pair| pair.len() == 2);
    let is_common = |ip: IpAddr| ip.is_loopback() || ip == Ipv4Addr::UNSPECIFIED;
    is_hardware || text.parse().is_ok_and(|ip| !is_common(ip))
}

#[cfg(test)]
mod tests {
    //! Every name and address here is made up.

    use super::*;

    fn redacted(text: &str) -> String {
        let mut redactor = Redactor::new(Some("com.example.game"));
        redactor.hide(Kind::Serial, "R5CT 12");
        redactor.hide(Kind::User, "sam");
        redactor.hide(Kind::Computer, "sam-laptop");
        redactor.hide_app("leakcanary.sample");
        redactor.study(text);
        redactor.redact(text)
    }

    #[test]
    fn known_names_go_as_whole_words_in_any_case() {
        assert_eq!(
            redacted("Sam on SAM-LAPTOP has the same r5ct 12; ask sam_2 about leakcanary.sample."),
            "USER1 on COMPUTER1 has the same SERIAL1; ask USER1_2 about APP1."
        );
    }

    #[test]
    fn addresses_go_and_what_only_looks_like_one_stays() {
        assert_eq!(
            redacted("192.0.2.7:5555 [2001:db8::7]:1 192.0.2.7 02:00:5e:10:00:01"),
            "ADDRESS1:5555 [ADDRESS2]:1 ADDRESS1 ADDRESS3"
        );
        let kept = "tcp:127.0.0.1:5037 at 12:30:45, Streamline 9.9.0.v20260901, nxready::adb";
        assert_eq!(redacted(kept), kept);
    }

    #[test]
    fn other_apps_go_and_the_app_under_test_stays() {
        assert_eq!(
            redacted("com.bank.app de.firm.mail com.example.game.beta com.sam.notes com.bank.app"),
            "APP1 APP2 APP3 APP4 APP1"
        );
        let kept = "com.example.game/com.example.game.ui.Main com.android.shell ro.product.model \
                    debug.mali.statistics_mode v1.r56p0-15bet0.abc https://developer.android.com/";
        assert_eq!(redacted(kept), kept);
    }

    #[test]
    fn an_old_log_gives_away_names_that_the_engine_no_longer_knows() {
        assert_eq!(
            redacted(
                "[DEBUG] X9: adb shell getprop [ro.serialno]: [Y8]\n\
                 lost X9, adb-Z7-Ab12Cd._adb-tls-connect._tcp, Y8 at tcp:lab.example:5037\n\
                 C:\\Users\\Kim Lee\\adb.exe"
            ),
            "[DEBUG] SERIAL1: adb shell getprop [ro.serialno]: [SERIAL2]\n\
             lost SERIAL1, adb-SERIAL3-Ab12Cd._adb-tls-connect._tcp, SERIAL2 at tcp:COMPUTER1:5037\n\
             C:\\Users\\USER1\\adb.exe"
        );
    }
}
