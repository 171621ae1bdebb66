//! What the wizard costs this computer, as Linux accounts for it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::figures::megabytes;

/// The wizard and the two helpers of its webview, by the names to which Linux cuts them.
const NAMES: [&str; 3] = ["nxready-desktop", "WebKitWebProces", "WebKitNetworkPr"];
/// The unit of time in `/proc`.
const TICK: Duration = Duration::from_millis(10);

pub struct Processes(Vec<PathBuf>);

impl Processes {
    /// Those of the wizard that has this data folder.
    pub fn of_wizard(data: &Path) -> Result<Self> {
        let is_ours = |process: &PathBuf| {
            let name = fs::read_to_string(process.join("comm")).unwrap_or_default();
            NAMES.contains(&name.trim())
                && variable(process, "NXREADY_DATA_DIR").is_some_and(|it| data == Path::new(&it))
        };
        let all = fs::read_dir("/proc")?.flatten().map(|entry| entry.path());
        let ours: Vec<_> = all.filter(is_ours).collect();
        ensure!(
            ours.len() >= NAMES.len(),
            "found only {ours:?} of the wizard's processes"
        );
        Ok(Self(ours))
    }

    pub fn processor_time(&self) -> Result<Duration> {
        let ticks = |process: &PathBuf| {
            let stat = fs::read_to_string(process.join("stat"))?;
            let user_and_system = stat.split(' ').skip(13).take(2);
            user_and_system
                .map(|ticks| Ok(ticks.parse::<u32>()?))
                .sum::<Result<u32>>()
        };
        Ok(TICK * self.0.iter().map(ticks).sum::<Result<u32>>()?)
    }

    /// The memory that they have allocated and touched, in megabytes.
    pub fn memory(&self) -> Result<f64> {
        let kilobytes = |process: &PathBuf| {
            let status = fs::read_to_string(process.join("status"))?;
            let line = status
                .lines()
                .find_map(|line| line.strip_prefix("RssAnon:"));
            Ok(line
                .context("no RssAnon")?
                .trim_end_matches("kB")
                .trim()
                .parse::<u64>()?)
        };
        Ok(megabytes(
            self.0.iter().map(kilobytes).sum::<Result<u64>>()?,
        ))
    }

    /// Takes the window off the screen, as minimising it does.
    pub fn hide_window(&self) -> Result<()> {
        let mut xdotool = Command::new("xdotool");
        xdotool.args("search --onlyvisible --name ^NX.Ready$ windowunmap".split(' '));
        xdotool.env(
            "DISPLAY",
            variable(&self.0[0], "DISPLAY").context("no DISPLAY")?,
        );
        ensure!(xdotool.status()?.success(), "xdotool found no window");
        Ok(())
    }
}

fn variable(process: &Path, name: &str) -> Option<String> {
    let environment = fs::read_to_string(process.join("environ")).ok()?;
    environment
        .split('\0')
        .find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
}
