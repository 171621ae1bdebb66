//! Whether the capture is whole, and in a format that we know.

use super::prelude::*;
use crate::capture::{Condition, Summary};

pub(super) static CHECK: Definition =
    Definition::new("File", Step::Verify, FINDINGS, Judge::Capture(judge));

findings! { File:
    OK = Pass("ok", "The capture is finished, and in a format that NX Ready knows.");
    UNFINISHED = Unknown("unfinished", "The capture is unfinished: it is still being recorded, or gatord was killed.")
        => ["Stop the capture in Streamline, and check it again. If gatord was killed, its counters are lost: capture again."];
    UNRECOGNISED = Unknown("unrecognised", "The capture's format is not one that NX Ready recognises.")
        => ["Open it in Streamline, which has the last word. If it opens there, report the difference with a support bundle that includes the capture."];
}

fn judge(summary: &Summary) -> Check {
    match &summary.condition {
        Condition::Finished => OK.found(),
        Condition::Unfinished => UNFINISHED.found(),
        Condition::Unrecognised { reason } => UNRECOGNISED.saying(format!("NX Ready does not recognise the capture's format, because {reason}.")),
        Condition::LineEndsConverted => UNRECOGNISED
            .saying("The capture's data is spoilt: something has converted its line ends, as Git or FTP may.")
            .advising("Copy it again from where it was recorded, as a zip or as binary files."),
    }
}
