//! `logcat -d`, in its default `threadtime` form. It has crashes, and apps' Vulkan layers.

use super::options::Options;
use crate::{LogLine, Reply, State};

pub fn run(state: &mut State, args: &[&str]) -> Reply {
    let options = Options::parse(args, &["-b", "-t", "-v"]);
    if let Some(pid) = args.iter().find_map(|arg| arg.strip_prefix("--pid=")) {
        return Reply::lines(
            state
                .app_log
                .iter()
                .filter(|line| line.pid.to_string() == pid)
                .map(row),
        );
    }
    if options.has("-c") {
        state.crash_log.clear();
    }
    let count = options
        .value("-t")
        .and_then(|count| count.parse().ok())
        .unwrap_or(usize::MAX);
    match &state.crash_log[state.crash_log.len().saturating_sub(count)..] {
        [] => Reply::default(),
        lines => {
            Reply::line("--------- beginning of crash").and(Reply::lines(lines.iter().map(row)))
        }
    }
}

/// Every handset boots at midnight on the first of March.
fn row(
    LogLine {
        uptime,
        pid,
        level,
        tag,
        text,
    }: &LogLine,
) -> String {
    let (seconds, millis) = (uptime.as_secs(), uptime.subsec_millis());
    let (day, hour, minute) = (
        seconds / 86_400 % 31 + 1,
        seconds / 3600 % 24,
        seconds / 60 % 60,
    );
    let time = format!(
        "03-{day:02} {hour:02}:{minute:02}:{:02}.{millis:03}",
        seconds % 60
    );
    format!("{time} {pid:>5} {pid:>5} {level} {tag}: {text}")
}
