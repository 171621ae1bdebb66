//! What is said of a journal file that can't be used.

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use super::Fault;
use crate::{Error, ErrorKind};

/// A journal file that can't be used. It is never overwritten or guessed at.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS, JsonSchema)]
pub struct Damage {
    pub path: String,
    pub is_on_handset: bool,
    pub finding: String,
    pub remedy: String,
    /// Whether the other copy is whole, so that a forced restore can use it.
    pub has_other_copy: bool,
}

impl Damage {
    pub(super) fn new(
        path: String,
        is_on_handset: bool,
        fault: &Fault,
        has_other_copy: bool,
    ) -> Self {
        let (this, other) = match is_on_handset {
            true => ("on the handset", "This computer's backup"),
            false => ("on this computer", "The handset's own copy"),
        };
        let update = if matches!(fault, Fault::Newer(_)) {
            "Update NX Ready if you can. "
        } else {
            ""
        };
        let remedy = match has_other_copy {
            true => format!(
                "{update}{other} is whole: restore from it (`nxready restore --force`), or set both aside and restore nothing (`nxready changes --forget`)."
            ),
            false => format!(
                "{update}There is no other copy here. Restore from the computer that prepared the handset, or by hand from what the file still shows, then set the file aside (`nxready changes --forget`)."
            ),
        };
        Self {
            finding: format!("The journal {this}, {path}, {fault}."),
            path,
            is_on_handset,
            remedy,
            has_other_copy,
        }
    }

    pub fn to_error(&self) -> Error {
        let message = format!(
            "{} The file is untouched, and NX Ready changes nothing on this handset until that is settled.",
            self.finding
        );
        Error::new(ErrorKind::DamagedJournal, message, &self.remedy)
    }
}
