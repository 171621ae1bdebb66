//! The modes of `debug.mali.statistics_mode`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{Display, EnumString};

/// Its text is the property's value. The driver is not known to forgive spaces.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Type,
    JsonSchema,
    Display,
    EnumString,
)]
pub enum Mode {
    #[serde(rename = "0")]
    #[strum(to_string = "0")]
    Off,
    #[serde(rename = "1")]
    #[strum(to_string = "1")]
    Cycles,
    #[default]
    #[serde(rename = "2")]
    #[strum(to_string = "2")]
    Counters,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Off, Self::Cycles, Self::Counters];

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Off => "no NX statistics",
            Self::Cycles => "cycles for each section of a graph",
            Self::Counters => "counters for each unit of the neural accelerator",
        }
    }
}
