//! The points at which a test can watch a handset, or break it.

use std::fmt;

/// One thing that a client asked of a handset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// A whole command line, as it was sent.
    Command(String),
    /// A file sent to this path.
    Push(String),
    /// A file asked for from this path.
    Pull(String),
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(line) => f.write_str(line),
            Self::Push(path) => write!(f, "push {path}"),
            Self::Pull(path) => write!(f, "pull {path}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// The request has arrived and has had no effect yet.
    Before,
    /// The request has had its effect and no byte of the reply has left. For a command that
    /// goes on running, such as one that holds a lock, this is just before its first output.
    After,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub when: When,
    pub request: Request,
}

/// What happens at a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Proceed,
    /// This request goes no further and is never answered.
    Hang,
    /// As [`Handset::unplug`](crate::Handset::unplug).
    Unplug,
    /// As [`Handset::reboot`](crate::Handset::reboot).
    Reboot,
}
