//! What a device tool prints, and how it exits.

use serde::{Deserialize, Serialize};

/// One of a command's two outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Stdout,
    Stderr,
}

/// The whole answer of one tool. The default is silence and exit 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub exit: u8,
}

impl Reply {
    /// Exactly these bytes on stdout.
    pub fn bytes(stdout: impl Into<Vec<u8>>) -> Self {
        Self {
            stdout: stdout.into(),
            ..Self::default()
        }
    }

    /// This text and a newline on stdout.
    pub fn line(text: impl AsRef<str>) -> Self {
        Self::lines([text])
    }

    /// Each of these and a newline on stdout.
    pub fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::bytes(
            lines
                .into_iter()
                .fold(String::new(), |all, line| all + line.as_ref() + "\n"),
        )
    }

    /// This text and a newline on stderr.
    pub fn error(exit: u8, text: impl AsRef<str>) -> Self {
        Self {
            stdout: Vec::new(),
            stderr: Self::line(text).stdout,
            exit,
        }
    }

    #[must_use]
    pub fn with_exit(self, exit: u8) -> Self {
        Self { exit, ..self }
    }

    /// Both outputs joined, failing if either did.
    #[must_use]
    pub fn and(mut self, next: Self) -> Self {
        self.stdout.extend(next.stdout);
        self.stderr.extend(next.stderr);
        self.exit = self.exit.max(next.exit);
        self
    }
}

impl FromIterator<Reply> for Reply {
    fn from_iter<I: IntoIterator<Item = Reply>>(replies: I) -> Self {
        replies.into_iter().fold(Self::default(), Self::and)
    }
}
