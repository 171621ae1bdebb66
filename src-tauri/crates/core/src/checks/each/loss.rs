//! Whether any of what was recorded went missing.

use super::prelude::*;
use crate::{capture::Summary, text::list};

pub(super) static CHECK: Definition =
    Definition::new("Lost data", Step::Verify, FINDINGS, Judge::Capture(judge));

findings! { Loss:
    NONE = Pass("none", "The capture shows no sign of lost data.");
    SOME = Warn("some", "Some data was lost, so the counts may be too low.")
        => ["Capture for less time, over USB, with fewer counters or at a lower sample rate."];
}

fn judge(summary: &Summary) -> Check {
    let streams = summary.streams.clone().unwrap_or_default();
    let timeline = streams.timeline.unwrap_or_default();
    let signs = [
        (timeline.lost.any(), "Perfetto dropped events"),
        (timeline.damage.is_some(), "the trace is garbled"),
        (
            streams.layer.is_some_and(|layer| layer.is_damaged),
            "the layer's records are garbled",
        ),
        (
            streams.cut_record_bytes.is_some(),
            "the data ends in the middle of a record",
        ),
    ];
    match &signs
        .iter()
        .filter(|(is_seen, _)| *is_seen)
        .map(|(_, sign)| sign)
        .collect::<Vec<_>>()[..]
    {
        [] => NONE.found(),
        seen => SOME.saying(format!(
            "Some data was lost, so the counts may be too low: {}.",
            list(seen)
        )),
    }
}
