//! The kernel's reports of the GPU's clock. It reports changes, so a steady clock gives none.

use std::collections::BTreeMap;

use super::proto::TracePacket;

pub const GPU_FREQUENCY_EVENT: &str = "power/gpu_frequency";
/// A governor changes the clock some tens of times a second, and our traces last about one.
const MAX_CHANGES: usize = 4096;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ClockChanges {
    /// The kernel lacks the event, policy keeps it from Perfetto, or ftrace did not run at all.
    pub is_unavailable: bool,
    /// The clock in kHz from each timestamp on. Each CPU has its own buffer, so they need sorting.
    pub khz: BTreeMap<u64, u32>,
}

impl ClockChanges {
    pub(super) fn add(&mut self, packet: &TracePacket) {
        if let Some(stats) = &packet.ftrace_stats {
            let mut lacking = stats
                .unknown_ftrace_events
                .iter()
                .chain(&stats.failed_ftrace_events);
            self.is_unavailable |= lacking.any(|name| name == GPU_FREQUENCY_EVENT.as_bytes());
        }
        for event in packet.ftrace_events.iter().flat_map(|bundle| &bundle.event) {
            // A GPU with several clocks reports each under an id of its own. We follow the first.
            if let Some(change) = event
                .gpu_frequency
                .as_ref()
                .filter(|change| change.gpu_id == 0)
            {
                self.khz.insert(event.timestamp, change.state);
            }
            if self.khz.len() > MAX_CHANGES {
                self.khz.pop_first();
            }
        }
    }
}
