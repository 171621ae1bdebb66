//! The `perfetto` command, after Perfetto's `src/perfetto_cmd/perfetto_cmd.cc`.

pub(crate) mod message;
mod packets;

use std::time::Duration;

use self::message::Message;
use super::options::Options;
use crate::shell::Io;
use crate::{Reply, State, TraceFault};

/// A producer of `traced`, with the data sources that it has registered.
struct Producer<'a> {
    name: &'a str,
    uid: u32,
    pid: u32,
    sources: Vec<&'a str>,
}

pub async fn run(io: &Io, args: &[&str]) -> Reply {
    let options = Options::parse(args, &["-c", "-o"]);
    let android = io.handset.read(|state| state.android);
    let too_new = [("--txt", 10), ("--query", 11), ("--query-raw", 11)];
    if let Some((option, _)) = too_new
        .iter()
        .find(|(name, since)| options.has(name) && android < *since)
    {
        return Reply::error(
            1,
            format!("perfetto: unrecognized option `{option}'\nUsage: perfetto"),
        );
    }
    if options.has("--query") || options.has("--query-raw") {
        return io.handset.read(|state| {
            match (state.traced_running(), options.has("--query-raw")) {
                (false, _) => no_service(state),
                (true, true) => query_raw(state),
                (true, false) => query(state),
            }
        });
    }
    match (
        options.has("--txt"),
        options.value("-c"),
        options.value("-o"),
    ) {
        (true, Some("-"), Some("-")) => record(io).await,
        _ => Reply::error(
            1,
            "perfetto: only queries and --txt -c - -o - are simulated",
        ),
    }
}

fn log(exit: u8, text: &str) -> Reply {
    Reply::error(exit, format!("[512.204] perfetto_cmd.cc:1046    {text}"))
}

fn no_service(state: &State) -> Reply {
    match state.android {
        ..=12 => log(1, "Disconnected from the Perfetto traced service"),
        _ => log(
            1,
            "Could not connect to the traced socket /dev/socket/traced_consumer. Ensure traced is running or use tracebox.",
        ),
    }
}

fn producers(state: &State) -> Vec<Producer<'_>> {
    let probes = state.process("traced_probes").map(|probes| Producer {
        name: "perfetto.traced_probes",
        uid: probes.uid,
        pid: probes.pid,
        sources: vec!["linux.ftrace", "linux.process_stats", "linux.sys_stats"],
    });
    let apps = state
        .render_stage_producers()
        .into_iter()
        .map(|(app, source)| Producer {
            name: &app.name,
            uid: app.uid,
            pid: app.pid,
            sources: vec![source],
        });
    probes.into_iter().chain(apps).collect()
}

/// A `TracingServiceState`.
fn query_raw(state: &State) -> Reply {
    let (mut listed, mut sources) = (Message::default(), Message::default());
    for (id, producer) in (1..).zip(producers(state)) {
        let entry = Message::default()
            .number(1, id)
            .bytes(2, producer.name)
            .number(3, producer.uid.into());
        listed = listed.bytes(
            1,
            if state.android >= 13 {
                entry.number(5, producer.pid.into())
            } else {
                entry
            },
        );
        for name in producer.sources {
            let descriptor = Message::default().bytes(1, name);
            sources = sources.bytes(2, Message::default().bytes(1, descriptor).number(2, id));
        }
    }
    // With no producers, the reply starts with `supports_tracing_sessions` or `num_sessions`.
    if state.android >= 13 {
        sources = sources.number(7, 1);
        if state.has_thread("gator-agent-pft") {
            let attached = state.render_stage_producers().len() as u64;
            let session = Message::default()
                .number(2, crate::SHELL_UID.into())
                .number(5, 2048);
            sources = sources.bytes(6, session.number(7, attached).number(11, 1));
        }
    }
    Reply::bytes([listed.as_ref(), sources.number(3, 0).as_ref()].concat())
}

fn query(state: &State) -> Reply {
    let mut lines =
        vec!["Not meant for machine consumption. Use --query-raw for scripts.".to_owned()];
    if state.android >= 13 {
        lines.push("\n\x1b[1;32mDATA SOURCES REGISTERED:\x1b[0m\n".to_owned());
        lines.push(format!("{:40} PRODUCER", "NAME"));
    }
    for (id, producer) in (1..).zip(producers(state)) {
        lines.extend(producer.sources.iter().map(|name| match state.android {
            ..=12 => format!("data_sources: {{\n  producer_id: {id}\n  descriptor: {{\n    name: \"{name}\"\n  }}\n}}"),
            _ => format!("{name:40} {} ({id})", producer.name),
        }));
    }
    Reply::lines(lines)
}

async fn record(io: &Io) -> Reply {
    let config = String::from_utf8_lossy(&io.read(u64::MAX).await).into_owned();
    let Some(duration) = duration_of(&config) else {
        return log(1, "The trace config is invalid, bailing out.");
    };
    let refusal = io.handset.read(|state| match state.quirks.trace {
        _ if !state.traced_running() => Some(no_service(state)),
        Some(TraceFault::ServiceError) => Some(log(
            0,
            "Service error: Too many concurrent tracing sesions (5) for uid 2000 limit is 5",
        )),
        _ => None,
    });
    if let Some(refusal) = refusal {
        return refusal;
    }
    tokio::time::sleep(duration).await;

    let quoted: Vec<&str> = config.split('"').skip(1).step_by(2).collect();
    io.handset.read(|state| {
        let mut trace = packets::trace(state, &quoted, duration);
        // It asks its output for its size, and adbd's socket has none.
        let wrote = log(0, "Wrote 0 bytes into stdout");
        match state.quirks.trace {
            _ if !state.traced_running() => return no_service(state),
            Some(TraceFault::Empty) => return log(0, "Trace written into the output file"),
            Some(TraceFault::Cut) => trace.truncate(trace.len() - 1),
            Some(TraceFault::Garbled) => trace.extend([0xff; 64]),
            Some(TraceFault::ServiceError) | None => {}
        }
        Reply::bytes(trace).and(wrote)
    })
}

fn duration_of(config: &str) -> Option<Duration> {
    let (_, rest) = config.split_once("duration_ms:")?;
    let millis = rest.split_whitespace().next()?.parse().ok()?;
    Some(Duration::from_millis(millis))
}
