//! Whether adb may write the settings that Streamline needs to.

use super::prelude::*;
use crate::checks::vendor::Vendor;

pub(super) static CHECK: Definition = Definition {
    buttons: |status| match status {
        Status::Pass => &[],
        _ => &[Action::TestSettings],
    },
    ..Definition::new(
        "Permissions",
        Step::Connect,
        FINDINGS,
        Judge::Handset(judge),
    )
};

findings! { Permissions:
    TESTED = Pass("tested", "A test showed that adb may write this device's settings, as Streamline must.");
    UNGUARDED = Pass("unguarded", "This brand is not known to keep Streamline from writing settings.");
    SWITCH_ON = Pass("switch-on", "Xiaomi's security switch is on, which lets Streamline write settings.");
    SWITCH_OFF = Warn("switch-off", "Xiaomi's security switch is off, so this device is likely to refuse the settings that Streamline writes.")
        => [Vendor::Xiaomi.settings_remedy()];
    GUARDED = Warn("guarded", "Xiaomi's, Oppo's and vivo's systems can refuse the settings that Streamline writes.")
        => ["Test it with a harmless write", Action::TestSettings, ". A refusal names the brand's switch."];
}

fn judge(Case { facts, .. }: Case) -> Option<Check> {
    // Any other check shows by itself that a refusal is over, but this one goes by the brand.
    if let Some(refusal) = facts.failed_fixes.get(&CheckId::Permissions) {
        return Some(refusal.clone());
    }
    Some(CheckId::Permissions.judge(facts.identity.as_ref()?, |identity| match (Vendor::of(identity), identity.xiaomi_security_switch) {
        _ if facts.are_settings_writable => TESTED.found(),
        (None, _) => UNGUARDED.found(),
        (Some(Vendor::Xiaomi), Some(true)) => SWITCH_ON.found(),
        (Some(Vendor::Xiaomi), Some(false)) => SWITCH_OFF.found(),
        _ if facts.has_passed_settings_test => TESTED.found(),
        (Some(vendor), _) => GUARDED
            .saying(format!("{} can pass every other check and still refuse the settings that Streamline writes.", vendor.handsets()))
            .advising(remedy![vendor.switch(), " To learn whether that is needed, test it with a harmless write", Action::TestSettings, "."]),
    }))
}
