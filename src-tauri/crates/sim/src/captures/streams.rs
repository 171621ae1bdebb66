//! The two streams that gatord relays. Field numbers are those of Perfetto's `perfetto_trace.proto`
//! and of libGPULayers' `timeline.proto`.

use super::{
    Capture, Timeline, frames,
    work::{self, Frame, Job, Queue},
};
use crate::tools::perfetto::message::Message;

/// The handset's clocks when the capture begins.
pub const UPTIME_NS: u64 = 3600 * work::NS_PER_S;
const SERVICE_SEQUENCE: u64 = 1;
const DRIVER_SEQUENCE: u64 = 2;
/// Each queue has one stage, whose id is this much above its own.
const STAGE_OFFSET: u64 = 10;
const CHUNKS_LOST: u64 = 12;

pub fn trace_opening(capture: &Capture) -> Vec<u8> {
    let started = Message::default().bytes(69, Message::default().number(2, 1));
    let mut bytes = [
        b"PERFETTO\n\x0a\x00".to_vec(),
        packet(SERVICE_SEQUENCE, started),
    ]
    .concat();
    if capture.timeline > Timeline::Silent {
        let mut names = Message::default();
        for (queue, name) in Queue::NAMES {
            for iid in [queue as u64, queue as u64 + STAGE_OFFSET] {
                names = names.bytes(24, Message::default().number(1, iid).bytes(2, name));
            }
        }
        // The service marks a sequence's first packet as if others were lost before it.
        bytes.extend(packet(
            DRIVER_SEQUENCE,
            Message::default().bytes(12, names).number(42, 1),
        ));
    }
    bytes
}

pub fn trace_of(capture: &Capture, frame: &Frame) -> Vec<u8> {
    let halfway = u64::from(capture.seconds) * work::FRAMES_PER_SECOND / 2;
    let overflows = capture.loses_events && frame.number == halfway;
    if overflows {
        let gap = packet(DRIVER_SEQUENCE, Message::default().number(42, 1));
        return [gap, statistics(CHUNKS_LOST)].concat();
    }
    let jobs = frame
        .jobs
        .iter()
        .filter(|_| capture.timeline > Timeline::Silent);
    let events = jobs.flat_map(|job| render_stage(capture, frame, job));
    let first_report = (frame.number == 0).then(|| statistics(0));
    events.chain(first_report.into_iter().flatten()).collect()
}

fn render_stage(capture: &Capture, frame: &Frame, job: &Job) -> Vec<u8> {
    let mut event = Message::default()
        .number(1, job.tag)
        .number(2, job.ns.end - job.ns.start)
        .number(10, frame.number + 1)
        .number(13, job.queue as u64)
        .number(14, job.queue as u64 + STAGE_OFFSET);
    if capture.timeline == Timeline::Labelled {
        let labels = Message::default()
            .bytes(1, "Labels")
            .bytes(2, format!("t{}", job.tag));
        event = event.bytes(6, labels);
    }
    packet(
        DRIVER_SEQUENCE,
        Message::default()
            .number(8, UPTIME_NS + job.ns.start)
            .bytes(53, event),
    )
}

fn statistics(chunks_overwritten: u64) -> Vec<u8> {
    let buffers = Message::default().bytes(1, Message::default().number(3, chunks_overwritten));
    packet(SERVICE_SEQUENCE, Message::default().bytes(35, buffers))
}

fn packet(sequence: u64, packet: Message) -> Vec<u8> {
    Message::default()
        .bytes(1, packet.number(10, sequence))
        .as_ref()
        .to_vec()
}

pub fn layer_opening() -> Vec<u8> {
    let device = Message::default().number(2, 4242).bytes(6, "Made-up GPU");
    let header = layer_record(1, Message::default());
    [
        b"MALI_GPU_TIMELINE\n".to_vec(),
        header,
        layer_record(2, device),
    ]
    .concat()
}

/// A submission, its workloads, and the frame's end.
pub fn layer_of(frame: &Frame) -> Vec<u8> {
    let at = |number| UPTIME_NS + work::start_ns(number);
    let mut bytes = layer_record(4, Message::default().number(1, at(frame.number)));
    for job in &frame.jobs {
        let workload = Message::default().number(1, job.tag);
        bytes.extend(match job.queue {
            _ if job.is_graph => layer_record(13, workload.bytes(2, "Upscale")),
            Queue::Main => layer_record(5, workload.number(2, 960).number(3, 540)),
            Queue::Compute => layer_record(7, workload),
            Queue::Binning | Queue::Neural => continue,
        });
    }
    let end = Message::default()
        .number(1, frame.number + 1)
        .number(3, at(frame.number + 1));
    bytes.extend(layer_record(3, end));
    bytes
}

fn layer_record(field: u32, body: Message) -> Vec<u8> {
    frames::record(Message::default().bytes(field, body).as_ref())
}
