//! The `gpu` and `driver` checks, and what the two are good for.

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use super::{Check, CheckId};
use crate::{
    android::{
        Reading,
        gpu::{GpuReport, GpuSource},
    },
    mali::{
        Assessment, Capabilities, Capability, Ddk, Driver, Goal, Graphics, Judgement, requirements,
    },
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS, JsonSchema)]
pub struct GpuSummary {
    /// One spelling, with no core count: `Mali-G610`, `Immortalis-G715`.
    pub gpu: Option<String>,
    /// Like `r56p0` or `g11p0`.
    pub ddk: Option<Ddk>,
    pub capabilities: Capabilities,
    /// The reasons behind `capabilities`, one for each goal.
    pub assessments: Vec<Assessment>,
    pub source: Option<GpuSource>,
    /// Streamline's counter template for this GPU, where its name is known.
    pub template: Option<String>,
}

impl GpuSummary {
    /// `None` stands for a handset that could not be asked.
    pub fn of(report: Option<&GpuReport>, android_major: Option<u32>) -> Self {
        let graphics = report
            .map(|report| report.graphics.clone())
            .unwrap_or_default();
        Self {
            gpu: graphics.gpu.as_ref().map(ToString::to_string),
            ddk: graphics.ddk(),
            capabilities: Capabilities::new(&graphics, android_major),
            assessments: Assessment::of_every_goal(&graphics, android_major),
            source: report.map(|report| report.source),
            template: graphics
                .mali()
                .and_then(|mali| mali.template())
                .map(Into::into),
        }
    }
}

pub fn gpu(reading: &Reading<GpuReport>, goal: Goal) -> Check {
    let id = CheckId::Gpu;
    id.judge(reading, |GpuReport { graphics, .. }| {
        let Judgement { met, finding, .. } = Judgement::of_gpu(graphics, goal);
        match met {
            Capability::Yes => id.pass(finding),
            Capability::Unknown => id.unknown(finding, TRY_IT),
            Capability::No => {
                let other = match (goal, graphics.is_other_maker()) {
                    (Goal::Nx, _) => "a Mali NX GPU, such as the Mali-G2-Ultra-NX",
                    (_, true) => "a Mali or Immortalis GPU",
                    (_, false) => "a newer Mali GPU",
                };
                let (title, instead) = (goal.title(), alternatives(graphics, goal));
                id.fail(
                    finding,
                    format!("For {title}, use a handset with {other}. {instead}"),
                )
            }
        }
    })
}

pub fn driver(reading: &Reading<GpuReport>, goal: Goal) -> Check {
    let id = CheckId::Driver;
    if reading
        .known()
        .is_some_and(|report| report.graphics.is_other_maker())
    {
        return id.skip("Only a Mali GPU has a Mali driver.");
    }
    id.judge(reading, |GpuReport { graphics, source }| {
        let judgement = Judgement::of_driver(graphics, goal);
        let finding = judgement.sentences() + provenance(*source, graphics);
        match (judgement.met, graphics.driver) {
            (Capability::Yes, _) if judgement.caution.is_some() => id.warn(
                finding,
                "Go ahead. If the capture comes out empty, install the handset's system updates, \
                 which is how a newer driver arrives.",
            ),
            (Capability::Yes, _) => id.pass(finding),
            (Capability::Unknown, None) => id.unknown(
                finding,
                "Open chrome://gpu in Chrome on the handset, and paste its GL_VERSION line into \
                 Explain (`nxready explain`). You can still prepare the handset and try a capture.",
            ),
            (Capability::Unknown, Some(_)) => id.unknown(finding, TRY_IT),
            (Capability::No, _) => id.fail(finding, how_to_get_a_driver(graphics, goal)),
        }
    })
}

const TRY_IT: &str = "Only trying can tell. For a timeline, rehearse the capture (`nxready rehearse -p PACKAGE`). Otherwise prepare the handset and make one.";

fn provenance(source: GpuSource, graphics: &Graphics) -> &'static str {
    match source {
        _ if graphics.driver.is_none() => "",
        GpuSource::Vkjson => "",
        GpuSource::SurfaceFlinger => " SurfaceFlinger named the driver, as vkjson did not.",
        GpuSource::DriverVersion => {
            " The version is worked out from Vulkan's driverVersion number, as the handset gives no version text."
        }
    }
}

fn how_to_get_a_driver(graphics: &Graphics, goal: Goal) -> String {
    if Judgement::of_gpu(graphics, goal).met == Capability::No {
        return "A newer driver would not be enough, as the GPU falls short too. See the GPU check.".into();
    }
    let how = match (graphics.driver, requirements(goal).ddk) {
        (Some(Driver::Arm(_)), Some(least)) => format!(
            "The driver comes with the system software: install the handset's system updates, or \
             ask its maker for a build with {least} or later."
        ),
        _ => "Use a system image with Arm's Mali driver (libmali), from the maker of the handset or board.".into(),
    };
    format!("{how} {}", alternatives(graphics, goal))
}

fn alternatives(graphics: &Graphics, goal: Goal) -> String {
    Capabilities::new(graphics, None).alternatives_to(goal)
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::mali::Gpu;

    #[test]
    fn every_finding_and_remedy() {
        use {Goal::*, GpuSource::*};
        let mut page = String::new();
        for (name, version, lists_nx_statistics, source, goal) in [
            ("Mali-G2-Ultra-NX", "v1.r56p0", Some(true), Vkjson, Nx),
            ("Mali-G2-Ultra-NX", "v1.r56p0", Some(false), Vkjson, Nx),
            ("Mali-G2-Ultra-NX", "v1.r55p0", None, SurfaceFlinger, Nx),
            ("Mali-G3-Pro", "v1.r60p0", None, DriverVersion, Nx),
            ("Mali-G3-Pro", "v1.r60p0", Some(false), Vkjson, Nx),
            ("Mali-G78", "v1.r47p0", Some(false), Vkjson, Nx),
            ("Mali-G78", "v1.r47p0", Some(false), Vkjson, Opencl),
            ("Mali-G710", "v1.r44p1", None, Vkjson, Timeline),
            ("Mali-G610", "v1.r32p1", None, Vkjson, Opencl),
            ("Mali-G610", "v1.g11p0", None, Vkjson, Opencl),
            ("Mali-G610", "Mesa 26.2.4", None, Vkjson, Counters),
            ("Mali-G615", "v1.r44p1-malisx2", None, Vkjson, Timeline),
            ("Mali-G57", "", None, Vkjson, Timeline),
            ("Mali-T880", "v1.r28p0", None, SurfaceFlinger, Counters),
            ("Adreno (TM) 750", "", None, Vkjson, Timeline),
        ] {
            let graphics = Graphics {
                gpu: Gpu::from_reported_name(name),
                driver: Driver::from_reported(version),
                lists_nx_statistics,
            };
            let reading = Reading {
                value: Ok(GpuReport { graphics, source }),
                evidence: vec![],
            };
            writeln!(page, "\n{name}, {version:?}, for {}", goal.name()).unwrap();
            for check in [gpu(&reading, goal), driver(&reading, goal)] {
                writeln!(page, "  {:?}: {}", check.status, check.finding).unwrap();
                check
                    .remedy
                    .inspect(|remedy| writeln!(page, "    -> {remedy}").unwrap());
            }
        }
        insta::assert_snapshot!(page);
    }
}
