//! Perfetto's own word on what a trace lacks.

use std::collections::HashSet;

use super::proto::{BufferStats, TracePacket};

/// A sequence is a writing thread. Gaps in any past this many go uncounted.
const MAX_SEQUENCES: usize = 4096;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Loss {
    /// Places where packets are missing.
    pub gaps: u64,
    /// This and the next are `None` in a trace without statistics.
    pub chunks: Option<u64>,
    pub writer_overruns: Option<u64>,
    sequences: HashSet<u32>,
}

impl Loss {
    pub(super) fn add(&mut self, packet: &TracePacket) {
        // The first packet of a sequence is marked too, as nothing came before it.
        let sequence = packet.trusted_packet_sequence_id;
        if self.sequences.contains(&sequence) {
            self.gaps += u64::from(packet.previous_packet_dropped);
        } else if self.sequences.len() < MAX_SEQUENCES {
            self.sequences.insert(sequence);
        }
        // Each has the totals so far.
        if let Some(stats) = &packet.trace_stats {
            let sum = |count: fn(&BufferStats) -> u64| {
                stats
                    .buffer_stats
                    .iter()
                    .map(count)
                    .reduce(u64::saturating_add)
            };
            self.chunks = sum(|it| it.chunks_overwritten.saturating_add(it.chunks_discarded));
            self.writer_overruns = sum(|it| it.trace_writer_packet_loss);
        }
    }
}
