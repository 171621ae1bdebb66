//! The `statistics` check, and the modes of `debug.mali.statistics_mode`.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Check, CheckId};
use crate::{Error, android::Reading, text::shorten};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Mode {
    #[serde(rename = "0")]
    Off,
    #[serde(rename = "1")]
    Cycles,
    #[default]
    #[serde(rename = "2")]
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

    /// The mode that a property's value selects. The driver is not known to forgive spaces.
    pub fn of_value(value: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.to_string() == value)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", *self as u8)
    }
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bad = || {
            Error::bad_input(
                format!("{text:?} is not a statistics mode."),
                "Use 0 (off), 1 (cycles) or 2 (counters).",
            )
        };
        Self::of_value(text.trim()).ok_or_else(bad)
    }
}

pub fn statistics(value: &Reading<String>) -> Check {
    const FIX: &str =
        "Set mode 2 (`nxready prepare`), then restart the app. Restore puts the old value back.";
    let id = CheckId::Statistics;
    id.judge(value, |value| match Mode::of_value(value) {
        Some(mode @ Mode::Counters) => id.pass(format!("NX statistics are in mode 2: {}.", mode.meaning())),
        Some(mode @ Mode::Cycles) => id.warn(
            format!("NX statistics are in mode 1, which gives only {}.", mode.meaning()),
            "For the accelerator's counters, set mode 2 (`nxready statistics 2`) and restart the app.",
        ),
        Some(Mode::Off) => id.todo("NX statistics are off (mode 0).", FIX),
        None if value.is_empty() => id.todo("NX statistics are not switched on: the mode is blank.", FIX),
        None => id.todo(format!("The statistics mode is {:?}, which is none of 0, 1 and 2.", shorten(value, 40)), FIX),
    })
}
