//! How long a simulated handset takes to answer. The figures are modelled, not measured.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The delays that add up to the time of a command. The default is no delay at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Costs {
    /// Once for each command line and each file transfer.
    pub round_trip: Duration,
    /// For each program that the shell starts.
    pub start: Duration,
    /// For the tools that call into a system service.
    pub service_call: Duration,
    pub run_as: Duration,
    pub vkjson: Duration,
    pub package_dump: Duration,
}

impl Costs {
    /// A phone on a USB cable, as the benchmark and the demo model it.
    pub const MODELLED: Self = Self {
        round_trip: Duration::from_millis(10),
        start: Duration::from_millis(15),
        service_call: Duration::from_millis(40),
        run_as: Duration::from_millis(20),
        vkjson: Duration::from_millis(300),
        package_dump: Duration::from_millis(600),
    };

    pub(crate) fn of(&self, argv: &[&str]) -> Duration {
        let extra = match argv {
            ["cmd", "gpu", "vkjson"] => self.service_call + self.vkjson,
            ["dumpsys", .., "package"] | ["dumpsys", .., "package", "packages"] => {
                self.service_call + self.package_dump
            }
            ["cmd" | "pm" | "am" | "settings" | "dumpsys", ..] => self.service_call,
            ["run-as", ..] => self.run_as,
            _ => Duration::ZERO,
        };
        self.start + extra
    }
}

/// Waits, but not for the timer's next tick when there is nothing to wait for.
pub(crate) async fn pay(cost: Duration) {
    if !cost.is_zero() {
        tokio::time::sleep(cost).await;
    }
}
