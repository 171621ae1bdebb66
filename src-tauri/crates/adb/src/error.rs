use std::{io, time::Duration};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("no adb server answers at {address} ({cause})")]
    NoServer { address: String, cause: String },
    /// The server's `FAIL`, in its own words.
    #[error("adb says: {0}")]
    Refused(String),
    /// The stream ended early, so a command may or may not have run.
    #[error("the connection closed before the reply was complete")]
    Disconnected,
    /// The server that listed the handset has gone, and its successor numbers handsets afresh.
    #[error("the adb server has restarted")]
    ServerRestarted,
    /// `heard` is the start of whatever arrived before the deadline, such as a password prompt.
    #[error("no reply within {} s", after.as_secs_f32())]
    Timeout { after: Duration, heard: String },
    #[error("the reply is larger than the limit of {limit} bytes")]
    TooLarge { limit: usize },
    #[error("the reply is not adb's protocol: {0}")]
    Protocol(String),
    /// The handset's reason for failing a push or a pull.
    #[error("{0}")]
    File(String),
    #[error("the request cannot be sent: {0}")]
    BadRequest(String),
    #[error("the data to send could not be read: {0}")]
    Source(String),
}

/// Whatever breaks an open stream, the meaning for the caller is the same.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        log::debug!("adb stream broke: {error}");
        Self::Disconnected
    }
}
