//! The one result type that feeds the wizard, the terminal and every report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::EnumIter;
use ts_rs::TS;

use crate::{
    Error, ErrorKind,
    android::{Evidence, Reading},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS, JsonSchema)]
pub struct Check {
    pub id: CheckId,
    pub status: Status,
    pub finding: String,
    /// Null only when nothing needs doing.
    pub remedy: Option<String>,
    pub evidence: Vec<Evidence>,
}

/// In the order of the wizard's steps.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    TS,
    JsonSchema,
    EnumIter,
)]
#[serde(rename_all = "snake_case")]
pub enum CheckId {
    Streamline,
    Adb,
    Connection,
    Android,
    Permissions,
    Perfetto,
    Gpu,
    Driver,
    App,
    Activity,
    Screen,
    Statistics,
    Layers,
    Requirements,
}

/// From the least to the most pressing, so the worst of several is their maximum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Not asked for, or an earlier check blocks it.
    Skip,
    Pass,
    /// Met or not required, but worth a look.
    Warn,
    /// Not met, and `prepare` can try to fix it.
    Todo,
    /// Could not tell.
    Unknown,
    /// Not met, and the user must act.
    Fail,
}

/// From the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ready,
    Preparable,
    Unknown,
    Blocked,
}

impl CheckId {
    pub fn title(self) -> &'static str {
        match self {
            Self::Streamline => "Streamline",
            Self::Adb => "adb",
            Self::Connection => "Connection",
            Self::Android => "Android",
            Self::Permissions => "Permissions",
            Self::Perfetto => "Perfetto",
            Self::Gpu => "GPU",
            Self::Driver => "Driver",
            Self::App => "App",
            Self::Activity => "Activity",
            Self::Screen => "Screen",
            Self::Statistics => "NX statistics",
            Self::Layers => "GPU layers",
            Self::Requirements => "Requirements",
        }
    }

    pub fn pass(self, finding: impl Into<String>) -> Check {
        self.check(Status::Pass, finding.into(), None)
    }

    pub fn skip(self, finding: impl Into<String>) -> Check {
        self.check(Status::Skip, finding.into(), None)
    }

    pub fn warn(self, finding: impl Into<String>, remedy: impl Into<String>) -> Check {
        self.check(Status::Warn, finding.into(), Some(remedy.into()))
    }

    pub fn todo(self, finding: impl Into<String>, remedy: impl Into<String>) -> Check {
        self.check(Status::Todo, finding.into(), Some(remedy.into()))
    }

    pub fn unknown(self, finding: impl Into<String>, remedy: impl Into<String>) -> Check {
        self.check(Status::Unknown, finding.into(), Some(remedy.into()))
    }

    pub fn fail(self, finding: impl Into<String>, remedy: impl Into<String>) -> Check {
        self.check(Status::Fail, finding.into(), Some(remedy.into()))
    }

    /// A refusal fails the check; anything else only means that we could not tell.
    pub fn from_error(self, error: &Error) -> Check {
        let status = match error.kind {
            ErrorKind::Blocked | ErrorKind::Refused => Status::Fail,
            _ => Status::Unknown,
        };
        self.check(status, error.message.clone(), Some(error.remedy.clone()))
    }

    /// Judges a fact and attaches its evidence. A fact that could not be had is `unknown`.
    pub fn judge<T>(self, reading: &Reading<T>, judge: impl FnOnce(&T) -> Check) -> Check {
        let check = match &reading.value {
            Ok(fact) => judge(fact),
            Err(error) => self.unknown(&error.message, &error.remedy),
        };
        check.with_evidence(&reading.evidence)
    }

    fn check(self, status: Status, finding: String, remedy: Option<String>) -> Check {
        Check {
            id: self,
            status,
            finding,
            remedy,
            evidence: Vec::new(),
        }
    }
}

impl Check {
    /// The first of the worst, unless all is well.
    pub fn most_pressing(checks: &[Self]) -> Option<&Self> {
        checks
            .iter()
            .rev()
            .max_by_key(|check| check.status)
            .filter(|check| check.status > Status::Pass)
    }

    /// Stops work that can't go on past a failed check.
    pub fn require(&self) -> Result<(), Error> {
        match self.status {
            Status::Fail => Err(self.to_error()),
            _ => Ok(()),
        }
    }

    pub fn to_error(&self) -> Error {
        Error::new(
            ErrorKind::Blocked,
            &self.finding,
            self.remedy.clone().unwrap_or_default(),
        )
    }

    pub fn with_evidence(mut self, evidence: &[Evidence]) -> Self {
        self.evidence.extend_from_slice(evidence);
        self
    }
}

impl Verdict {
    /// Of a handset's checks. The host's never count: QA's computers often lack Streamline.
    pub fn of(checks: &[Check]) -> Self {
        match checks.iter().map(|check| check.status).max() {
            Some(Status::Fail) => Self::Blocked,
            Some(Status::Unknown) | None => Self::Unknown,
            Some(Status::Todo) => Self::Preparable,
            Some(Status::Warn | Status::Pass | Status::Skip) => Self::Ready,
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Ready => 0,
            Self::Blocked => 1,
            Self::Unknown => 3,
            Self::Preparable => 4,
        }
    }
}
