//! The `android` and `permissions` checks.

use super::{Check, CheckId, vendor::Vendor};
use crate::{
    android::{Identity, Reading},
    mali::{Capability, Goal, Judgement, min_android},
};

pub fn android(identity: &Reading<Identity>, goal: Goal) -> Check {
    let id = CheckId::Android;
    id.judge(identity, |identity| {
        let least = min_android(goal);
        let Some(major) = identity.android() else {
            return id.unknown(
                "The handset does not say which version of Android it runs.",
                format!(
                    "Look under About phone in its Settings: you need Android {least} or later."
                ),
            );
        };
        let Judgement { met, finding, .. } = Judgement::of_android(major, goal);
        let update =
            format!("the handset's system updates, or use one with Android {least} or later.");
        match met {
            Capability::Yes => id.pass(finding),
            Capability::Unknown => id.unknown(
                finding,
                format!("Try a capture. If it fails, install {update}"),
            ),
            Capability::No => id.fail(finding, format!("Install {update}")),
        }
    })
}

pub fn permissions(identity: &Reading<Identity>, are_settings_writable: bool) -> Check {
    let id = CheckId::Permissions;
    id.judge(identity, |identity| match (Vendor::of(identity), identity.xiaomi_security_switch) {
        _ if are_settings_writable => id.pass("A test showed that adb may write this handset's settings, as Streamline must."),
        (None, _) => id.pass("This brand is not known to keep Streamline from writing settings."),
        (Some(Vendor::Xiaomi), Some(true)) => id.pass("Xiaomi's security switch is on, which lets Streamline write settings."),
        (Some(Vendor::Xiaomi), Some(false)) => id.warn(
            "Xiaomi's security switch is off, so this handset is likely to refuse the settings that Streamline writes.",
            Vendor::Xiaomi.settings_remedy(),
        ),
        (Some(vendor), _) => id.warn(
            format!("{} can pass every other check and still refuse the settings that Streamline writes.", vendor.handsets()),
            format!("{} To learn whether that is needed, test it with a harmless write (`nxready prepare --test-settings`).", vendor.settings_remedy()),
        ),
    })
}
