//! Whether the handset is slowing itself down during the capture.

use super::prelude::*;
use crate::{
    android::thermal::{self, Thermal},
    checks::session::SESSION,
};

pub(super) static CHECK: Definition = Definition {
    needs: Needs::Recording,
    reads: &[Topic(&SESSION)],
    ..Definition::new("Heat", Step::Capture, FINDINGS, Judge::Recording(judge))
};

findings! { Heat:
    COOL = Pass("cool", "The device is not throttling.");
    UNTOLD = Skip("untold", "The device doesn't say whether it is throttling.");
    THROTTLING = Warn("throttling", "The device is throttling, so the timings will be slower than usual.")
        => ["Let it cool, out of its case, and capture again."];
}

fn judge(case: Case) -> Option<Check> {
    Some(
        CheckId::Heat.judge(case.facts.get(&SESSION)?, |session| match session.thermal {
            Thermal::Status(0) => COOL.found(),
            Thermal::Status(status) => THROTTLING.saying(format!(
                "The device is throttling ({}), so the timings will be slower than usual.",
                thermal::name(status)
            )),
            Thermal::Pinned | Thermal::Unknown => UNTOLD.found(),
        }),
    )
}
