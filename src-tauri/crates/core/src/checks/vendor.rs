//! Brands whose Android keeps adb from writing settings until a developer option allows it.
//!
//! Sources: Shizuku's set-up guide, scrcpy's FAQ and Appium's issue 13802.

use crate::android::Identity;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Vendor {
    Xiaomi,
    Oppo,
    Vivo,
}

impl Vendor {
    pub fn of(identity: &Identity) -> Option<Self> {
        [&identity.brand, &identity.manufacturer]
            .into_iter()
            .find_map(|name| match name.to_lowercase().as_str() {
                "xiaomi" | "redmi" | "poco" => Some(Self::Xiaomi),
                "oppo" | "oneplus" | "realme" => Some(Self::Oppo),
                "vivo" | "iqoo" => Some(Self::Vivo),
                _ => None,
            })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Xiaomi => "Xiaomi, Redmi and POCO",
            Self::Oppo => "Oppo, OnePlus and Realme",
            Self::Vivo => "vivo and iQOO",
        }
    }

    pub fn settings_remedy(self) -> &'static str {
        match self {
            Self::Xiaomi => {
                "In Developer options, turn on \"USB debugging (Security settings)\", then restart the handset. Xiaomi may ask for an account and a SIM card first."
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
    let unknown = "Look in Developer options for a second switch that lets USB debugging change settings. On a managed handset, ask its administrator.";
    Vendor::of(identity)
        .map_or(unknown, Vendor::settings_remedy)
        .into()
}
