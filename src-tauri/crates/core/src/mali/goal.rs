use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Error;

/// What the user wants to capture. Each goal is also a capability of a GPU and its driver.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS, JsonSchema,
)]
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

    /// Counters come straight from the driver; everything else travels through Perfetto.
    pub fn needs_perfetto(self) -> bool {
        self != Self::Counters
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL
            .into_iter()
            .find(|goal| goal.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| {
            Error::bad_input(
                format!("{text:?} is not a goal."),
                "Use nx, timeline, opencl or counters.",
            )
        })
    }
}
