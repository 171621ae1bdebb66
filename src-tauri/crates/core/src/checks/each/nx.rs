//! Whether the NX ran and, if not, which link broke.

use super::prelude::*;
use crate::{capture::Summary, text::count};

pub(super) static CHECK: Definition = Definition {
    counts_for: |goal| goal == Goal::Nx,
    ..Definition::new("NX", Step::Verify, FINDINGS, Judge::Capture(judge))
};

findings! { Nx:
    pub RAN = Pass("ran", "The NX ran.");
    pub IDLE = Fail("idle", "The NX did not run: its counters stayed at zero, and the app submitted no graph.")
        => ["Turn the ML effect on, reach it during the capture, and see that the build has one", Action::Inspect, "."];
    pub GRAPH_ELSEWHERE = Fail("graph-elsewhere", "The NX did not run, though the app submitted graphs: they ran on the shader cores, or under emulation.")
        => ["Look for an emulation layer in the app", Action::Inspect, ". If there is none, the Type column of Streamline's Dispatch Graph Workloads shows where each operator ran."];
    pub NOT_SELECTED = Fail("not-selected", "The capture cannot show the NX: none of its counters was selected.")
        => ["In Streamline, open Select counters, apply this GPU's template, save, and capture again", Action::WatchCapture, "."];
    pub NOT_OFFERED = Fail("not-offered", "The capture cannot show the NX: gatord offered none of its counters.")
        => ["Use Streamline 9.9 or later, on a device whose GPU has an NX", Action::Check, "."];
    pub NO_GPU = Fail("no-gpu", "The capture cannot show the NX: gatord could not open the GPU, or did not know it.")
        => ["Use Streamline 9.9 or later, on a device with a Mali GPU and Arm's driver", Action::Check, "."];
    NO_SAMPLES = Unknown("no-samples", "The NX's counters were selected, but the GPU was never sampled.")
        => ["Look at gatord's messages, keep the screen on, and capture for longer."];
}

fn judge(summary: &Summary) -> Check {
    let Some(samples) = &summary.samples else {
        return NO_SAMPLES.found();
    };
    let layer = summary.streams.as_ref().and_then(|streams| streams.layer);
    let busiest = samples
        .activity
        .as_ref()
        .and_then(|activity| activity.busiest_nx);
    match (samples.nx.nonzero.as_deref(), layer) {
        (Some([_, ..]), _) => busiest.map_or(RAN.found(), |it| RAN.saying(format!("The NX ran, above all from {:.1} s to {:.1} s.", it.start_s, it.end_s))),
        _ if summary.subject.gpu_count == Some(0) => NO_GPU.found(),
        _ if samples.nx.selected.is_empty() => match &summary.offered {
            Some(offered) if offered.nx_counters.is_empty() => NOT_OFFERED.found(),
            _ => NOT_SELECTED.found(),
        },
        (None, _) => NO_SAMPLES.found(),
        (_, Some(layer)) if layer.graph_dispatches > 0 => GRAPH_ELSEWHERE.saying(format!(
            "The NX did not run, though the app submitted {}: they ran on the shader cores, or under emulation.",
            count(layer.graph_dispatches, "graph")
        )),
        (_, Some(layer)) if !layer.is_damaged => IDLE.found(),
        _ => IDLE.saying("The NX did not run: its counters stayed at zero."),
    }
}
