//! Streamline's daemon, as far as it touches settings (ARM-software/gator 9.7.2, `daemon/`).

use serde::{Deserialize, Serialize};

use super::{SHELL_UID, State};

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

impl State {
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
            ("global/gpu_debug_layers", "VK_LAYER_LGL_gpu_timeline", ""),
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
