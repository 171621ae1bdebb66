//! What a handset can capture: all the requirements of a goal, taken together.

use schemars::JsonSchema;
use serde::Serialize;
use specta::Type;

use super::{Capability, Goal, Graphics, Judgement, requirements};

/// Whether one goal is within reach, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type, JsonSchema)]
pub struct Assessment {
    pub goal: Goal,
    pub capability: Capability,
    /// The requirements that decide it: for a `no`, each one that fails and by how much.
    pub reason: String,
    /// A doubt about a `yes`.
    pub caution: Option<String>,
    /// Who states the requirements.
    pub source: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type, JsonSchema)]
pub struct Capabilities {
    pub nx: Capability,
    pub timeline: Capability,
    pub opencl: Capability,
    pub counters: Capability,
}

impl Assessment {
    /// The Android version counts only where it is known.
    pub fn new(graphics: &Graphics, android_major: Option<u32>, goal: Goal) -> Self {
        let mut judgements = vec![Judgement::of_gpu(graphics, goal)];
        if !graphics.is_other_maker() {
            judgements.push(Judgement::of_driver(graphics, goal));
        }
        let android = android_major.map(|major| Judgement::of_android(major, goal));
        judgements.extend(android.filter(|android| android.met != Capability::Yes));

        let capability = judgements
            .iter()
            .map(|j| j.met)
            .fold(Capability::Yes, Ord::max);
        judgements.retain(|judgement| judgement.met == capability);
        let findings: Vec<&str> = judgements.iter().map(|j| j.finding.as_str()).collect();
        Self {
            goal,
            capability,
            reason: findings.join(" "),
            caution: judgements
                .iter()
                .find_map(|judgement| judgement.caution.clone()),
            source: requirements(goal).source.into(),
        }
    }

    pub fn of_every_goal(graphics: &Graphics, android_major: Option<u32>) -> Vec<Self> {
        Goal::ALL
            .map(|goal| Self::new(graphics, android_major, goal))
            .into()
    }
}

impl Capabilities {
    pub fn new(graphics: &Graphics, android_major: Option<u32>) -> Self {
        let [nx, timeline, opencl, counters] =
            Goal::ALL.map(|goal| Assessment::new(graphics, android_major, goal).capability);
        Self {
            nx,
            timeline,
            opencl,
            counters,
        }
    }

    pub fn get(self, goal: Goal) -> Capability {
        match goal {
            Goal::Nx => self.nx,
            Goal::Timeline => self.timeline,
            Goal::Opencl => self.opencl,
            Goal::Counters => self.counters,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mali::{Driver, Gpu};

    /// The four answers as letters, in the order nx, timeline, opencl, counters.
    fn answers(gpu: &str, driver: &str, extension: Option<bool>, android: Option<u32>) -> String {
        let graphics = Graphics {
            gpu: Gpu::from_reported_name(gpu),
            driver: Driver::from_reported(driver),
            lists_nx_statistics: extension,
        };
        let capabilities = Capabilities::new(&graphics, android);
        let letter = |goal| match capabilities.get(goal) {
            Capability::Yes => 'y',
            Capability::No => 'n',
            Capability::Unknown => '?',
        };
        Goal::ALL.into_iter().map(letter).collect()
    }

    #[test]
    fn each_minimum_holds_at_its_edge() {
        for (gpu, driver, expected) in [
            ("Mali-G2-Ultra-NX", "v1.r56p0", "yyyy"),
            ("Mali-G2-Ultra-NX", "v1.r55p9", "nyyy"),
            ("Mali-G2-Pro", "v1.r56p0", "nyyy"),
            ("Mali-G715", "v1.r56p0", "nyyy"),
            ("Mali-G610", "v1.r43p0", "nyyy"),
            ("Mali-G610", "v1.r42p1", "nyny"),
            ("Mali-G78", "v1.r47p0", "nyny"),
            ("Mali-G52", "v1.r40p0", "nyny"),
            ("Mali-G52", "v1.r39p1", "nnny"),
            ("Mali-T880", "v1.r40p0", "nnn?"),
        ] {
            assert_eq!(answers(gpu, driver, None, None), expected, "{gpu} {driver}");
        }
    }

    #[test]
    fn a_known_failure_outweighs_what_is_unknown() {
        assert_eq!(answers("", "", None, None), "????");
        assert_eq!(answers("", "v1.r32p1", None, None), "nnn?");
        assert_eq!(answers("Mali-G78", "", None, None), "n?n?");
        assert_eq!(answers("Adreno (TM) 750", "", None, None), "nnnn");
        assert_eq!(answers("", "", None, Some(9)), "nnn?");
    }

    #[test]
    fn only_arms_r_series_is_compared() {
        assert_eq!(answers("Mali-G610", "v1.g11p0", None, None), "n??y");
        assert_eq!(answers("Mali-G610", "v1.g99p0", None, None), "n??y");
        assert_eq!(answers("Mali-G610", "Mesa 26.2.4", None, None), "nnnn");
        assert_eq!(
            answers("Mali-G615", "v1.r44p1-malisx2.0", None, None),
            "n???"
        );
    }

    #[test]
    fn a_newer_gpu_is_judged_by_what_it_reports() {
        assert_eq!(answers("Mali-G3-Pro-NX", "v1.r60p0", None, None), "yyyy");
        assert_eq!(answers("Mali-G3-Pro", "v1.r60p0", Some(true), None), "yyyy");
        assert_eq!(
            answers("Mali-G3-Pro", "v1.r60p0", Some(false), None),
            "nyyy"
        );
        assert_eq!(answers("Mali-G3-Pro", "v1.r60p0", None, None), "?yyy");
        assert_eq!(answers("Mali-G2-Pro", "v1.r56p0", Some(true), None), "yyyy");
        assert_eq!(answers("Mali-G715", "v1.r56p0", Some(true), None), "nyyy");
    }

    #[test]
    fn android_counts_where_it_is_known() {
        assert_eq!(
            answers("Mali-G2-Ultra-NX", "v1.r56p0", None, Some(11)),
            "yyyy"
        );
        assert_eq!(
            answers("Mali-G2-Ultra-NX", "v1.r56p0", None, Some(10)),
            "nyy?"
        );
    }
}
