//! Makers whose Android keeps adb from writing settings until a developer option allows it.
//!
//! Sources: Shizuku's set-up guide, scrcpy's FAQ and Appium's issue 13802.

use crate::android::{Identity, identity::Skin};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Vendor {
    Xiaomi,
    Oppo,
    Vivo,
}

impl Vendor {
    /// By its system, which other brands run too (Black Shark has Xiaomi's), else by its brand.
    pub fn of(identity: &Identity) -> Option<Self> {
        match identity.skin {
            Some(Skin::Miui) => Some(Self::Xiaomi),
            Some(Skin::ColorOs) => Some(Self::Oppo),
            Some(Skin::Funtouch) => Some(Self::Vivo),
            None => Self::of_brand(identity),
        }
    }

    fn of_brand(identity: &Identity) -> Option<Self> {
        [&identity.brand, &identity.manufacturer]
            .into_iter()
            .find_map(|name| match name.to_lowercase().as_str() {
                "xiaomi" | "redmi" | "poco" => Some(Self::Xiaomi),
                "oppo" | "oneplus" | "realme" => Some(Self::Oppo),
                "vivo" | "iqoo" => Some(Self::Vivo),
                _ => None,
            })
    }

    pub fn handsets(self) -> &'static str {
        match self {
            Self::Xiaomi => "Devices with Xiaomi's MIUI or HyperOS",
            Self::Oppo => "Oppo, OnePlus and Realme devices",
            Self::Vivo => "vivo and iQOO devices",
        }
    }

    /// For a handset whose switch is known to be off.
    pub fn settings_remedy(self) -> String {
        let price = if self == Self::Xiaomi {
            " Xiaomi may ask for an account and a SIM card first."
        } else {
            ""
        };
        format!("{}{price}", self.switch())
    }

    pub fn switch(self) -> &'static str {
        match self {
            Self::Xiaomi => {
                "In Developer options, turn on \"USB debugging (Security settings)\", then restart the device."
            }
            Self::Oppo => {
                "In Developer options, turn on \"Disable permission monitoring\" (or turn off \"Permission monitoring\"). Newer systems call it \"Disable system optimization\", and may show it only while the language is English."
            }
            Self::Vivo => {
                "In Developer options, turn on the switch for simulated input over USB (\"USB模拟点击\"), which may also govern settings."
            }
        }
    }
}

/// The next step after any handset has refused a settings write.
pub fn settings_remedy(identity: &Identity) -> String {
    let unknown = "Look in Developer options for a second switch that lets USB debugging change settings. On a managed device, ask its administrator.";
    match (Vendor::of(identity), identity.xiaomi_security_switch) {
        (Some(Vendor::Xiaomi), Some(true)) => "Xiaomi's switch for this is on already, but may need a restart to take effect: restart the device. On a managed device, ask its administrator.",
        (Some(vendor), _) => return vendor.settings_remedy(),
        (None, _) => unknown,
    }
    .into()
}
