//! What Streamline's daemon is doing, as `ps` shows it.
//!
//! Nothing here may connect to gatord: it would start a session for us, and lock Streamline out.

use std::time::Duration;

use serde::Serialize;
use specta::Type;

use super::{Device, PackageName, Reply, processes};
use crate::Result;

/// gatord tells what each of its processes does by the name of its main thread, which is `CMD`.
const PS: [&str; 4] = ["ps", "-A", "-o", "PID,PPID,USER,CMD,ARGS"];
const USUAL_FOLDER: &str = "/data/local/tmp";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum RecordingState {
    #[default]
    None,
    Waiting,
    Recording,
    /// Parts of it have outlived the main process.
    Stale,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gatord {
    pub state: RecordingState,
    /// The process that records.
    pub sender: Option<u32>,
    /// It runs only if the Mali Timeline was selected, and accepted.
    pub has_timeline_agent: bool,
    pub app: Option<PackageName>,
    /// The one that its program is in.
    folder: Option<String>,
}

pub async fn read(device: &Device) -> Result<Gatord> {
    let reply = device
        .run_keeping(&PS, |line| line.contains("PPID") || part(line).is_some())
        .await?;
    match parse(&reply) {
        Some(gatord) => Ok(gatord),
        // An old `ps` has no such columns, but can still show that there is no gatord.
        None if processes::of_gatord(device).await?.is_empty() => Ok(Gatord::default()),
        None => Err(reply.unreadable()),
    }
}

/// The counters that Streamline last sent, as XML. Blank if it has sent none.
pub async fn configuration(device: &Device, gatord: &Gatord) -> Result<String> {
    let path = format!(
        "{}/configuration.xml",
        gatord.folder.as_deref().unwrap_or(USUAL_FOLDER)
    );
    let matters = |line: &str| line.contains("_NE_") || line.contains("MaliTimeline");
    Ok(device.run_keeping(&["cat", &path], matters).await?.stdout)
}

/// How long each process has run.
pub async fn ages(device: &Device, pids: [u32; 2]) -> Result<Option<[Duration; 2]>> {
    let [first, second] = pids.map(|pid| format!("/proc/{pid}/stat"));
    Ok(parse_ages(
        &device
            .run(&["cat", "/proc/uptime", &first, &second])
            .await?,
    ))
}

fn parse_ages(reply: &Reply) -> Option<[Duration; 2]> {
    let mut lines = reply.stdout.lines();
    let uptime =
        Duration::try_from_secs_f64(lines.next()?.split(' ').next()?.parse().ok()?).ok()?;
    let mut age = || {
        // The name, in brackets, may hold anything. The 22nd field is in hundredths of a second.
        let ticks: u64 = lines
            .next()?
            .rsplit_once(") ")?
            .1
            .split(' ')
            .nth(19)?
            .parse()
            .ok()?;
        Some(uptime.saturating_sub(Duration::from_millis(ticks.checked_mul(10)?)))
    };
    Some([age()?, age()?])
}

struct Part<'a> {
    pid: u32,
    thread: &'a str,
    words: Vec<&'a str>,
}

fn part(line: &str) -> Option<Part<'_>> {
    let mut fields = line.split_whitespace();
    let (pid, thread) = (fields.next()?.parse().ok()?, fields.nth(2)?);
    let words: Vec<&str> = fields.collect();
    // A process that has ended shows its name in brackets.
    let is_alive = words
        .first()
        .is_some_and(|program| !program.starts_with('['));
    (is_alive && (thread.starts_with("gatord") || thread.starts_with("gator-agent")))
        .then_some(Part { pid, thread, words })
}

fn parse(reply: &Reply) -> Option<Gatord> {
    let mut lines = reply.stdout.lines();
    lines.find(|line| line.split_whitespace().eq(PS[3].split(',')))?;
    let parts: Vec<Part> = lines.filter_map(part).collect();
    let named = |thread| parts.iter().find(|it| it.thread == thread);
    // It has its program's name until it has read its options.
    let main = named("gatord-main").or(named("gatord"));
    let sender = named("gatord-sender").map(|it| it.pid);
    let words = parts.iter().flat_map(|it| &it.words);
    let option = words
        .clone()
        .skip_while(|word| **word != "--android-pkg")
        .nth(1)
        .copied();
    let of_agent = || {
        words
            .clone()
            .find_map(|word| word.strip_prefix("/data/data/")?.strip_suffix("/gatord"))
    };
    Some(Gatord {
        state: match (main, sender) {
            _ if parts.is_empty() => RecordingState::None,
            (None, _) => RecordingState::Stale,
            (_, Some(_)) => RecordingState::Recording,
            (_, None) => RecordingState::Waiting,
        },
        sender,
        has_timeline_agent: named("gator-agent-pft").is_some(),
        app: option.or_else(of_agent).and_then(|name| name.parse().ok()),
        folder: main
            .and_then(|it| it.words[0].rsplit_once('/'))
            .map(|(folder, _)| folder.to_owned())
            .filter(|it| it.starts_with('/')),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: &str = "900 1 shell gatord-main /data/local/tmp/a/gatord -p uds\n";
    const SENDER: &str = "901 900 shell gatord-sender /data/local/tmp/a/gatord -p uds\n";
    const CPU_AGENT: &str = "902 901 u0_a1 gator-agent-per /data/data/a.b/gatord agent-perf\n";

    fn read(rows: &[&str]) -> Gatord {
        let table = format!(
            "PID PPID USER CMD ARGS\n1 0 root init init\n{}",
            rows.concat()
        );
        parse(&Reply::made_up(&table, "", 0)).unwrap()
    }

    #[test]
    fn the_state_follows_the_threads_names() {
        use RecordingState as State;
        for (rows, state) in [
            (
                &["7 1 u0_a2 navigatord.maps com.navigatord.maps\n"][..],
                State::None,
            ),
            (
                &["901 1 shell gatord-sender [gatord-sender]\n"],
                State::None,
            ),
            (&[MAIN], State::Waiting),
            (
                &[MAIN, "901 900 shell gatord-child gatord\n"],
                State::Waiting,
            ),
            (&[MAIN, SENDER], State::Recording),
            (&[SENDER], State::Stale),
            (&[CPU_AGENT], State::Stale),
        ] {
            assert_eq!(read(rows).state, state, "{rows:?}");
        }
    }

    #[test]
    fn the_cpus_agent_names_the_app_and_is_not_the_timelines() {
        let gatord = read(&[MAIN, SENDER, CPU_AGENT]);
        assert_eq!(
            (gatord.app.unwrap().as_str(), gatord.has_timeline_agent),
            ("a.b", false)
        );
        assert_eq!(gatord.folder.unwrap(), "/data/local/tmp/a");
    }

    #[test]
    fn a_ps_that_ignores_the_columns_is_not_read() {
        let table = "USER PID PPID VSZ RSS WCHAN ADDR S NAME\nshell 9 1 1 1 0 0 S gatord\n";
        assert_eq!(parse(&Reply::made_up(table, "", 0)), None);
    }

    #[test]
    fn ages_need_both_processes() {
        let stat = |ticks| format!("7 (a) b) S{} {ticks} 1\n", " 0".repeat(18));
        let ages =
            |text: String| parse_ages(&Reply::made_up(&format!("100.50 0.00\n{text}"), "", 0));
        assert_eq!(
            ages(stat(50) + &stat(9050)),
            Some([100, 10].map(Duration::from_secs))
        );
        assert_eq!(ages(stat(50)), None);
    }
}
