//! GPU layers that some tool switched on and left.

use super::prelude::*;
use crate::{
    android::layers::{self, Leftover},
    text::{list, shorten},
};

pub(super) static CHECK: Definition = Definition {
    reads: &[Topic(&LEFTOVERS)],
    ..Definition::new(
        "GPU layers",
        Step::Statistics,
        FINDINGS,
        Judge::Handset(|case| {
            Some(CheckId::Layers.judge(case.facts.get(&LEFTOVERS)?, |it| judge(it)))
        }),
    )
};

pub(crate) static LEFTOVERS: Probe<Vec<Leftover>> = Probe {
    name: "layers",
    kind: Kind::Setting(SLOWLY),
    read: |device, _| Box::pin(layers::leftovers(device)),
};

findings! { Layers:
    NONE = Pass("none", "No GPU layers are left switched on.");
    LEFT_ON = Warn("left-on", "Some tool has left GPU layer settings switched on.")
        => ["Unless a capture is running or you want these layers, switch them off", Action::ClearLayers,
            ": they can slow the app or clash with Streamline's own. Restore brings them back."];
}

/// A part of a layer's or an app's name, and the tool that it gives away. The first match counts.
const OWNERS: [(&str, &str); 9] = [
    ("renderdoc", "RenderDoc"),
    ("lwi", "Streamline's Performance Advisor script"),
    ("gpu_timeline", "Streamline"),
    ("vk_layer_lgl_", "Arm's libGPULayers"),
    ("vk_layer_arm_mgd", "Mali Graphics Debugger"),
    ("vk_layer_arm_aga", "Graphics Analyzer"),
    ("emulation", "Arm's ML emulation layer"),
    ("gapid", "Android GPU Inspector"),
    ("validation", "Vulkan validation"),
];

fn judge(leftovers: &[Leftover]) -> Check {
    if leftovers.is_empty() {
        return NONE.found();
    }
    let describe =
        |Leftover { key, value }: &Leftover| format!("{key} is {}", shorten(value.trim(), 100));
    let settings: Vec<String> = leftovers.iter().map(describe).collect();
    let mut owners: Vec<&str> = leftovers.iter().flat_map(owners).collect();
    owners.sort_unstable();
    owners.dedup();
    let origin = match owners.is_empty() {
        true => String::new(),
        false => format!(", probably by {}", list(&owners)),
    };
    LEFT_ON.saying(format!(
        "GPU layer settings are switched on{origin}: {}.",
        list(&settings)
    ))
}

fn owners(leftover: &Leftover) -> Vec<&'static str> {
    let owner = |name: &str| {
        let name = name.trim().to_lowercase();
        // Streamline never uses the property. Its guide once told people to.
        if leftover.key == layers::PROPERTY && name.contains("gpu_timeline") {
            Some("an old edition of Arm's NX guide")
        } else if matches!(name.as_str(), "\"\"" | "''") {
            Some("a script that meant to clear the value and stored its quote marks")
        } else {
            OWNERS
                .iter()
                .find(|(mark, _)| name.contains(mark))
                .map(|(_, owner)| *owner)
        }
    };
    // The profiled app's own name says nothing of the tool.
    leftover
        .value
        .split(':')
        .filter(|_| leftover.key != layers::APP)
        .filter_map(owner)
        .collect()
}
