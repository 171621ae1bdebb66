//! The commands that we suggest, such as `nxready prepare`, completed with what this call said.
//!
//! Typed as printed, a suggestion must reach the same handset for the same goal. Above all, one
//! from the demo must not reach a real handset.

use nxready_core::host;

const ON_ONE_HANDSET: [&str; 10] = [
    "apps",
    "changes",
    "check",
    "install",
    "launch",
    "monitor",
    "prepare",
    "rehearse",
    "restore",
    "statistics",
];

#[derive(Debug, Clone, Default)]
pub struct Hints {
    pub is_demo: bool,
    /// The bundle that is being replayed.
    pub replay: Option<String>,
    /// The call is about every handset, so each suggestion names its own.
    pub is_about_all: bool,
    pub handset: Option<String>,
    /// The options that `check` and `prepare` share, as they were given.
    pub request: Vec<(&'static str, String)>,
}

impl Hints {
    pub fn complete(&self, text: &str) -> String {
        let mut spans: Vec<String> = text.split('`').map(Into::into).collect();
        for command in spans.iter_mut().skip(1).step_by(2) {
            *command += &self.lacking(command);
        }
        spans.join("`")
    }

    fn lacking(&self, command: &str) -> String {
        let words: Vec<&str> = command.split(' ').collect();
        let ["nxready", name, given @ ..] = words.as_slice() else {
            return String::new();
        };
        let request = self.request.iter().map(|(flag, value)| (*flag, value));
        let request = request.filter(|_| matches!(*name, "check" | "prepare"));
        let handset = self.handset.iter().map(|id| ("-s", id));
        let handset =
            handset.filter(|_| ON_ONE_HANDSET.contains(name) && !given.contains(&"--all"));
        let mut lacking = String::new();
        for (flag, value) in request
            .chain(handset)
            .filter(|(flag, _)| !given.contains(flag))
        {
            lacking += &format!(" {}", host::command_line([flag, value]));
        }
        if self.is_demo && *name != "explain" && !given.contains(&"--demo") {
            lacking += " --demo";
        }
        if let Some(bundle) = self.replay.as_ref().filter(|_| *name != "explain") {
            lacking += &format!(" {}", host::command_line(["--replay", bundle]));
        }
        lacking
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggestion_gets_what_it_lacks_and_no_more() {
        let hints = Hints {
            is_demo: true,
            replay: None,
            is_about_all: false,
            handset: Some("A 1;b".into()),
            request: vec![("--for", "timeline".into())],
        };
        for (said, shown) in [
            (
                "Run `nxready prepare`.",
                "Run `nxready prepare --for timeline -s 'A 1;b' --demo`.",
            ),
            (
                "`nxready check --for counters`",
                "`nxready check --for counters -s 'A 1;b' --demo`",
            ),
            (
                "`nxready restore --all`, `nxready devices`",
                "`nxready restore --all --demo`, `nxready devices --demo`",
            ),
            (
                "`nxready explain` or `adb shell id`",
                "`nxready explain` or `adb shell id`",
            ),
        ] {
            let quote = if cfg!(windows) { "\"" } else { "'" };
            assert_eq!(hints.complete(said), shown.replace('\'', quote));
            assert_eq!(Hints::default().complete(said), said);
        }
    }
}
