//! Whether the GPU's own counters were sampled.

use super::prelude::*;
use crate::capture::Summary;

pub(super) static CHECK: Definition = Definition {
    counts_for: |goal| goal == Goal::Counters,
    ..Definition::new(
        "GPU counters",
        Step::Verify,
        FINDINGS,
        Judge::Capture(judge),
    )
};

findings! { Counters:
    SAMPLED = Pass("sampled", "The GPU's counters were recorded.");
    pub NONE = Fail("none", "No counter of the GPU was recorded.")
        => ["In Streamline, open Select counters, apply this GPU's template, save, and capture again."];
    pub NO_GPU = Fail("no-gpu", "gatord could not open the GPU, or did not know it.")
        => ["Use the latest Streamline, on a device with a Mali GPU and Arm's driver", Action::Check, "."];
}

fn judge(summary: &Summary) -> Check {
    match summary
        .samples
        .as_ref()
        .and_then(|samples| samples.activity.as_ref())
    {
        Some(_) => SAMPLED.found(),
        None if summary.subject.gpu_count == Some(0) => NO_GPU.found(),
        None => NONE.found(),
    }
}
