use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;

/// What the user wants to capture. Each goal is also a capability of a GPU and its driver.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Type,
    JsonSchema,
    strum::EnumString,
)]
#[strum(ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    #[default]
    Nx,
    Timeline,
    Opencl,
    Counters,
}

impl Goal {
    pub const ALL: [Self; 4] = [Self::Nx, Self::Timeline, Self::Opencl, Self::Counters];

    /// The word for flags, files and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nx => "nx",
            Self::Timeline => "timeline",
            Self::Opencl => "opencl",
            Self::Counters => "counters",
        }
    }

    /// The name as it stands inside a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Nx => "NX statistics",
            Self::Timeline => "Mali Timeline",
            Self::Opencl => "the OpenCL timeline",
            Self::Counters => "hardware counters",
        }
    }

    /// The name as a heading.
    pub fn label(self) -> &'static str {
        match self {
            Self::Opencl => "OpenCL timeline",
            Self::Counters => "Hardware counters",
            _ => self.title(),
        }
    }

    /// Counters come straight from the driver; everything else travels through Perfetto.
    pub fn needs_perfetto(self) -> bool {
        self != Self::Counters
    }
}
