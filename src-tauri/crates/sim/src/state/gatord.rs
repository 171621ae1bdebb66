//! Streamline's daemon, as far as adb can see it (ARM-software/gator 9.7.2, `daemon/`).

use serde::{Deserialize, Serialize};

use super::{SHELL_UID, State, TMP, vulkan::TIMELINE_LAYER};

const PROPS: [(&str, &str); 4] = [
    ("persist.traced.enable", "1"),
    ("security.perf_harden", "0"),
    ("debug.perf_event_mlock_kb", "8196"),
    ("debug.graphics.gpu.profiler.perfetto", "1"),
];

/// The names and values that `gatord` found when it started.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Found {
    props: Vec<(String, String)>,
    settings: Vec<(String, String)>,
}

/// The counters that Streamline has selected, beside the GPU's usual ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub nx: bool,
    pub timeline: bool,
}

impl Selection {
    pub const TEMPLATE: Self = Self {
        nx: true,
        timeline: true,
    };
    pub const DEFAULT: Self = Self {
        nx: false,
        timeline: false,
    };

    /// `configuration.xml`. The NX's ids are guesses.
    pub(crate) fn to_xml(self) -> String {
        let counters = [
            ("ARM_Mali-G2_GPU_ACTIVE", true),
            ("ARM_Mali-G2_NE_ACTIVE", self.nx),
            ("ARM_Mali-G2_NE_PROCESSING", self.nx),
            ("MaliTimeline_Perfetto", self.timeline),
        ];
        let rows = counters
            .iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(id, _)| format!("  <configuration counter=\"{id}\"/>\n"));
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<configurations revision=\"3\">\n{}</configurations>\n",
            rows.collect::<String>()
        )
    }
}

impl State {
    /// Does what Streamline's Start does. An app that is running already is left as it is.
    pub fn start_recording(&mut self, package: &str, selection: Selection) {
        self.finish_gatord();
        let main = format!("{TMP}/gatord -p uds --android-pkg {package}");
        let mut parts = vec![
            ("gatord-main", main.clone(), SHELL_UID),
            ("gatord-sender", main, SHELL_UID),
        ];
        let uid = self.package(package).map_or(SHELL_UID, |app| app.app_id);
        parts.push((
            "gator-agent-xs",
            format!("/data/data/{package}/gatord agent-external"),
            uid,
        ));
        // With the layer on Auto, it is set up only for a timeline.
        let first = match selection.timeline {
            true => {
                parts.push((
                    "gator-agent-pft",
                    format!("{TMP}/gatord agent-perfetto"),
                    SHELL_UID,
                ));
                self.start_gatord_for(package)
            }
            false => self.start_gatord(),
        };
        self.processes.retain(|process| process.pid != first);
        for (thread, line, uid) in parts {
            self.spawn("gatord", uid);
            if let Some(process) = self.processes.last_mut() {
                process.title = Some((thread.into(), line));
            }
        }
        self.selection = Some(selection);
        if self.process(package).is_none() {
            self.start_app(package);
        }
    }

    /// The app that `gatord` has been told to record.
    pub fn recorded_app(&self) -> Option<&str> {
        let mut titles = self.processes.iter().flat_map(|process| &process.title);
        titles.find_map(|(_, line)| Some(line.split_once("--android-pkg ")?.1))
    }

    pub fn has_thread(&self, name: &str) -> bool {
        self.processes
            .iter()
            .any(|process| process.thread() == name)
    }

    /// Ends the process whose main thread has this name, with no chance to clean up.
    pub fn kill_thread(&mut self, name: &str) {
        self.processes.retain(|process| process.thread() != name);
    }

    /// Starts a system-wide capture: `gatord` runs as the shell and sets its properties.
    /// Returns its pid. Killing it leaves them set; see [`Self::finish_gatord`].
    pub fn start_gatord(&mut self) -> u32 {
        self.start_gatord_as(SHELL_UID)
    }

    /// Starts a capture of one app: `gatord` runs as that app, and also sets the layer settings.
    pub fn start_gatord_for(&mut self, package: &str) -> u32 {
        let pid = self.start_gatord_as(self.package(package).map_or(SHELL_UID, |app| app.app_id));
        // It has no way to put back "absent".
        for (name, value, for_absent) in [
            ("global/enable_gpu_debug_layers", "1", "0"),
            ("global/gpu_debug_app", package, ""),
            ("global/gpu_debug_layers", TIMELINE_LAYER, ""),
        ] {
            let found = self.setting(name).unwrap_or(for_absent).to_owned();
            self.gatord_found.settings.push((name.to_owned(), found));
            self.set_setting(name, Some(value));
        }
        pid
    }

    /// Ends the capture cleanly: `gatord` puts back what it found, and exits.
    pub fn finish_gatord(&mut self) {
        self.processes.retain(|process| process.name != "gatord");
        let Found { props, settings } = std::mem::take(&mut self.gatord_found);
        for (name, value) in props {
            self.set_prop(&name, &value);
        }
        self.settings.extend(settings);
    }

    fn start_gatord_as(&mut self, uid: u32) -> u32 {
        let props = PROPS
            .map(|(name, _)| (name.to_owned(), self.prop(name).to_owned()))
            .into();
        self.gatord_found = Found {
            props,
            settings: Vec::new(),
        };
        for (name, value) in PROPS {
            self.set_prop(name, value);
        }
        self.spawn("gatord", uid)
    }
}
