//! The contents of a trace. The field numbers are those of Perfetto's `perfetto_trace.proto`.

use std::time::Duration;

use super::message::Message;
use crate::{GpuClock, Process, RenderStages, State};

const GPU_FREQUENCY: &str = "power/gpu_frequency";

/// The GPU's work for one frame: the stage, its start and its length, in microseconds.
const FRAME: [(&str, u64, u64); 6] = [
    ("Vertex", 0, 1400),
    ("Fragment", 1500, 4200),
    ("Compute", 5800, 2600),
    ("Vertex", 8000, 400),
    ("Fragment", 8500, 2100),
    ("Transfer", 10_700, 500),
];
const STAGES: [&str; 4] = ["Vertex", "Fragment", "Compute", "Transfer"];

/// A trace of the last `duration`. `wanted` holds the config's strings, which match exactly.
pub fn trace(state: &State, wanted: &[&str], duration: Duration) -> Vec<u8> {
    let start = state.uptime.saturating_sub(duration);
    let service_event = |field| Message::default().bytes(69, Message::default().number(field, 1));
    let mut packets = vec![service_event(2)];
    for (app, source) in state.render_stage_producers() {
        if wanted.contains(&source) {
            packets.extend(render_stages(state, app, start));
        }
    }
    if wanted.contains(&GPU_FREQUENCY) && state.process("traced_probes").is_some() {
        packets.extend(gpu_frequency(state, start));
    }
    packets.push(service_event(5));
    let trace = packets
        .into_iter()
        .fold(Message::default(), |trace, packet| trace.bytes(1, packet));
    trace.as_ref().to_vec()
}

/// The stages are described first, whether or not any work follows.
fn render_stages(state: &State, app: &Process, start: Duration) -> Vec<Message> {
    let describe = |all: Message, name| all.bytes(3, Message::default().bytes(1, name));
    let specifications = STAGES.into_iter().fold(Message::default(), describe);
    let mut packets =
        vec![Message::default().bytes(53, Message::default().bytes(7, specifications))];
    if state.rendering.render_stages == RenderStages::Silent || state.app_in_front() != Some(app) {
        return packets;
    }
    let frames: Vec<u64> = state
        .presented(app)
        .take_while(|at| *at > start.as_nanos() as u64)
        .collect();
    for presented in frames.into_iter().rev() {
        for (name, offset, length) in FRAME {
            let stage = STAGES
                .iter()
                .position(|stage| *stage == name)
                .unwrap_or_default();
            let event = Message::default()
                .number(1, packets.len() as u64)
                .number(2, length * 1000)
                .number(4, stage as u64);
            let began = presented - 16_000_000 + offset * 1000;
            packets.push(Message::default().number(8, began).bytes(53, event));
        }
    }
    packets
}

/// The kernel reports only changes. The statistics always come, and name an event that it lacks.
fn gpu_frequency(state: &State, start: Duration) -> Vec<Message> {
    if state.rendering.clock == GpuClock::Hidden {
        return vec![Message::default().bytes(34, Message::default().bytes(6, GPU_FREQUENCY))];
    }
    let mhz = |second| state.gpu_mhz_at(Duration::from_secs(second));
    let change = |second: u64| {
        let frequency = Message::default()
            .number(1, 0)
            .number(2, mhz(second) * 1000);
        let event = Message::default()
            .number(1, second * 1_000_000_000)
            .bytes(332, frequency);
        Message::default().bytes(1, Message::default().bytes(2, event))
    };
    let seconds = start.as_secs() + 1..=state.uptime.as_secs();
    seconds
        .filter(|second| mhz(*second) != mhz(second - 1))
        .map(change)
        .chain([Message::default().bytes(34, Message::default())])
        .collect()
}
