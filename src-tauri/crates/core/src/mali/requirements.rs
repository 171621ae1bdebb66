//! The capability table: what each goal needs, and who says so. `docs/capabilities.md` shows it.

use super::{Architecture, Ddk, Goal};

#[derive(Debug)]
pub struct GoalNeeds {
    pub android: Floor<u32>,
    pub gpu: GpuNeed,
    /// `None` where any version of Arm's driver will do.
    pub ddk: Option<Ddk>,
    /// A higher minimum that another of Arm's sources gives.
    pub disputed_ddk: Option<(Ddk, &'static str)>,
    /// The oldest Streamline, as major and minor, where one is documented.
    pub streamline: Option<(u32, u32)>,
    pub source: &'static str,
}

#[derive(Debug, Clone, Copy)]
pub enum GpuNeed {
    NeuralAccelerator,
    Architecture(Floor<Architecture>),
}

/// The least that a goal needs.
#[derive(Debug, Clone, Copy)]
pub enum Floor<T> {
    /// Anything older is known not to work.
    Required(T),
    /// Arm supports nothing older, but doesn't say that it fails.
    Supported(T),
}

impl<T: Copy> Floor<T> {
    pub fn least(self) -> T {
        match self {
            Self::Required(least) | Self::Supported(least) => least,
        }
    }
}

const USER_GUIDE: &str = "Streamline User Guide (Arm Performance Studio 2024.2)";

pub const fn requirements(goal: Goal) -> GoalNeeds {
    use Floor::{Required, Supported};
    match goal {
        Goal::Nx => GoalNeeds {
            android: Required(11),
            gpu: GpuNeed::NeuralAccelerator,
            ddk: Some(Ddk::r(56, 0)),
            disputed_ddk: None,
            streamline: Some((9, 9)),
            source: "Arm Learning Path streamline-nx",
        },
        Goal::Timeline => GoalNeeds {
            android: Required(10),
            gpu: GpuNeed::Architecture(Required(Architecture::Bifrost)),
            ddk: Some(Ddk::r(40, 0)),
            disputed_ddk: Some((Ddk::r(47, 0), "libGPULayers")),
            streamline: None,
            source: USER_GUIDE,
        },
        Goal::Opencl => GoalNeeds {
            android: Required(10),
            gpu: GpuNeed::Architecture(Required(Architecture::ValhallCsf)),
            ddk: Some(Ddk::r(43, 0)),
            disputed_ddk: None,
            streamline: None,
            source: USER_GUIDE,
        },
        Goal::Counters => GoalNeeds {
            android: Supported(11),
            gpu: GpuNeed::Architecture(Supported(Architecture::Bifrost)),
            ddk: None,
            disputed_ddk: None,
            streamline: None,
            source: "ARM-software/gator and ARM-software/libGPUCounters",
        },
    }
}

/// The oldest Android version on which Arm supports `goal`.
pub fn min_android(goal: Goal) -> u32 {
    requirements(goal).android.least()
}

#[cfg(test)]
mod tests {
    use std::fmt::Display;

    use super::*;
    use crate::mali::products::PRODUCTS;

    const PAGE: &str = include_str!("../../../../../docs/capabilities.md");

    #[track_caller]
    fn assert_documented(cells: &[String]) {
        let row = format!("| {} |", cells.join(" | "));
        assert!(
            PAGE.lines().any(|line| line == row),
            "docs/capabilities.md lacks the row\n{row}"
        );
    }

    fn floor(floor: Floor<impl Display>) -> String {
        match floor {
            Floor::Required(least) => least.to_string(),
            Floor::Supported(least) => format!("{least} (supported)"),
        }
    }

    #[test]
    fn the_docs_show_each_goal() {
        for goal in Goal::ALL {
            let needs = requirements(goal);
            let gpu = match needs.gpu {
                GpuNeed::NeuralAccelerator => "with NX".into(),
                GpuNeed::Architecture(least) => floor(least),
            };
            let ddk = match (needs.ddk, needs.disputed_ddk) {
                (None, _) => "any".into(),
                (Some(least), None) => least.to_string(),
                (Some(least), Some((higher, source))) => format!("{least} ({source}: {higher})"),
            };
            let streamline = needs
                .streamline
                .map_or("any".into(), |(a, b)| format!("{a}.{b}"));
            let name = format!("`{}`", goal.name());
            assert_documented(&[
                name,
                floor(needs.android),
                gpu,
                ddk,
                streamline,
                needs.source.into(),
            ]);
        }
    }

    #[test]
    fn the_docs_show_each_product() {
        for (architecture, products) in PRODUCTS {
            assert_documented(&[architecture.to_string(), products.join(", ")]);
        }
    }
}
