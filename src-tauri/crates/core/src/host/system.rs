use serde::Serialize;
use specta::Type;

/// Passed as a value rather than tested with `cfg`, so every system's behaviour is tested on each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum HostSystem {
    Windows,
    Macos,
    Linux,
}

impl HostSystem {
    pub const ALL: [Self; 3] = [Self::Windows, Self::Macos, Self::Linux];

    pub const CURRENT: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Macos
    } else {
        Self::Linux
    };
}
