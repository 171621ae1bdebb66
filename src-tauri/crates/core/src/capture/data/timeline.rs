//! Adds what one Perfetto stream held to the capture's Mali Timeline.

use crate::{
    capture::{Queue, Timeline, limits::MAX_QUEUES, names, plain},
    trace::{BadTrace, Decoder},
};

pub fn add_trace(timeline: &mut Timeline, trace: Decoder) {
    let (contents, flaw) = trace.salvage();
    // gatord ends a capture without waiting for the end of a packet.
    if let Some(flaw @ (BadTrace::Garbled { .. } | BadTrace::Zstandard)) = flaw {
        timeline.damage.get_or_insert_with(|| flaw.to_string());
    }
    timeline.events += contents.render_stage_events;
    timeline.labelled_events += contents.queues.labelled;
    for (name, events) in contents.queues.by_name {
        queue_named(&mut timeline.queues, plain::name(&name)).events += events;
    }

    let sum = |a: Option<u64>, b| a.into_iter().chain(b).reduce(u64::saturating_add);
    let lost = &mut timeline.lost;
    lost.gaps += contents.loss.gaps;
    lost.chunks = sum(lost.chunks, contents.loss.chunks);
    lost.writer_overruns = sum(lost.writer_overruns, contents.loss.writer_overruns);
}

fn queue_named(queues: &mut Vec<Queue>, name: String) -> &mut Queue {
    let search = |name: &String| queues.binary_search_by(|queue| queue.name.cmp(name));
    let has_room = queues.len() < MAX_QUEUES || search(&name).is_ok();
    let name = if has_room { name } else { "Other".into() };
    let index = search(&name).unwrap_or_else(|index| {
        let may_be_nx = names::may_be_nx_queue(&name);
        queues.insert(
            index,
            Queue {
                name,
                events: 0,
                may_be_nx,
            },
        );
        index
    });
    &mut queues[index]
}
