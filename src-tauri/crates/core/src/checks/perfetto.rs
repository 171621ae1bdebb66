//! The `perfetto` check: Streamline's timelines travel through the `traced` service.

use super::{Check, CheckId, vendor::Vendor};
use crate::android::{
    Identity, Reading,
    traced::{Service, Traced},
};

pub fn perfetto(traced: &Reading<Traced>, identity: Option<&Identity>) -> Check {
    let id = CheckId::Perfetto;
    id.judge(traced, |traced| match (traced.service, traced.enable.as_str()) {
        (Service::Running, _) => id.pass("The Perfetto service is running."),
        // Writing 1 again might start it, but "on and stopped" could then never be restored.
        (_, "1") => id.fail(
            "The Perfetto service is switched on but is not running: it has crashed, or the maker left it out.",
            "Restart the handset. If the service still doesn't run, use another handset, or capture hardware counters, which work without it.",
        ),
        // A build may keep the program elsewhere, so only trying can make this a failure.
        _ if traced.seems_removed => id.todo(
            "The Perfetto service is off and its program is not in the usual place, so the maker has probably left it out.",
            "Trying to start it settles that (`nxready prepare`). If it doesn't start, use another handset, or capture hardware counters, which work without it.",
        ),
        (_, enable) => {
            let why = match identity.and_then(Vendor::of) {
                _ if enable == "2" => " The handset is set to relay traces to another machine.",
                Some(Vendor::Vivo) => " vivo ships some handsets that way.",
                _ => "",
            };
            id.todo(
                format!("The Perfetto service is off, so Streamline's timeline would be empty.{why}"),
                "Start it (`nxready prepare`). Restore turns it off again.",
            )
        }
    })
}
