//! Two runs side by side: did the clock differ, or the work?

use serde::Serialize;
use specta::Type;

use super::{
    Run, Sample,
    pacing::{WHY_NO_FRAMES, settled, swing},
    run::{mean, to_hundredths},
};

/// Two runs of one build differ by a few per cent.
const SAME: f64 = 0.05;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Comparison {
    pub first: RunAverages,
    pub second: RunAverages,
    pub finding: String,
    /// Why the two may not be comparable.
    pub cautions: Vec<String>,
}

/// After the warm-up, and without gaps.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct RunAverages {
    pub fps: Option<f64>,
    pub frame_ms: Option<f64>,
    pub gpu_mhz: Option<f64>,
    pub was_throttled: bool,
}

impl RunAverages {
    pub(super) fn of(samples: &[Sample]) -> Self {
        let watched = || {
            settled(samples)
                .iter()
                .filter(|sample| sample.fps.is_some() || sample.is_unreported)
        };
        let average = |value: fn(&Sample) -> Option<f64>| {
            mean(watched().filter_map(value)).map(to_hundredths)
        };
        Self {
            fps: average(|sample| sample.fps).filter(|_| !shows_no_frame(samples)),
            frame_ms: average(|sample| sample.frame_ms),
            gpu_mhz: average(|sample| sample.gpu_mhz),
            was_throttled: watched().any(|sample| sample.thermal_status > Some(0)),
        }
    }
}

/// The app was there, and no frame was counted. The first release saved such seconds with a rate
/// of 0, whether or not the handset lists frames, so a saved 0 proves no more than that.
fn shows_no_frame(samples: &[Sample]) -> bool {
    let was_there = |sample: &Sample| sample.fps.is_some() || sample.is_unreported;
    let has_frames = |sample: &Sample| sample.frames > 0 || sample.fps > Some(0.0);
    samples.iter().any(was_there) && !samples.iter().any(has_frames)
}

/// The finding calls them A and B.
pub fn compare(first: &Run, second: &Run) -> Comparison {
    let without_frames = match (
        shows_no_frame(&first.samples),
        shows_no_frame(&second.samples),
    ) {
        (false, false) => None,
        (true, false) => Some("A has"),
        (false, true) => Some("B has"),
        (true, true) => Some("A and B have"),
    };
    let cautions = cautions(first, second);
    let (first, second) = (
        RunAverages::of(&first.samples),
        RunAverages::of(&second.samples),
    );
    let heat = match (first.was_throttled, second.was_throttled) {
        (false, false) => "",
        (true, false) => " The device throttled during A.",
        (false, true) => " The device throttled during B.",
        (true, true) => " The device throttled during both.",
    };
    let finding = match without_frames {
        Some(runs) => format!("{runs} no frames, so the rates cannot be compared. {WHY_NO_FRAMES}"),
        None => explain(
            ratio(first.fps, second.fps),
            ratio(first.gpu_mhz, second.gpu_mhz),
        ),
    } + heat;
    Comparison {
        first,
        second,
        finding,
        cautions,
    }
}

fn cautions(first: &Run, second: &Run) -> Vec<String> {
    let differing = |what: &str, value: fn(&Run) -> &String| {
        let (a, b) = (value(first), value(second));
        (!a.is_empty() && !b.is_empty() && a.split_whitespace().ne(b.split_whitespace()))
            .then(|| format!("These are runs of different {what}: {a} and {b}."))
    };
    let uneven = |name: &str, run: &Run| {
        let (low, high) = swing(settled(&run.samples))?;
        Some(format!(
            "{name}'s rate varied from {low:.0} to {high:.0} FPS, so its mean depends on when it stopped."
        ))
    };
    let handsets = differing("devices", |run| &run.handset)
        .or_else(|| differing("devices", |run| &run.serial));
    let all = [
        differing("apps", |run| &run.package),
        handsets,
        differing("NX statistics modes", |run| &run.mode),
        uneven("A", first),
        uneven("B", second),
    ];
    all.into_iter().flatten().collect()
}

fn ratio(first: Option<f64>, second: Option<f64>) -> Option<f64> {
    let above_0 = |value: &f64| *value > 0.0;
    Some(second.filter(above_0)? / first.filter(above_0)?)
}

fn explain(rate: Option<f64>, clock: Option<f64>) -> String {
    let is_same = |ratio: f64| (ratio - 1.0).abs() <= SAME;
    let described = |ratio: f64| match is_same(ratio) {
        true => "the same".to_owned(),
        false => format!(
            "{:.0}% {}",
            (ratio - 1.0).abs() * 100.0,
            if ratio > 1.0 { "higher" } else { "lower" }
        ),
    };
    let Some(rate) = rate else {
        return "One of the runs has no frames, so they cannot be compared.".into();
    };
    let Some(clock) = clock else {
        return format!(
            "B's frame rate is {}. A run has no GPU clock, so there is no telling whether the clock or the work differed.",
            described(rate)
        );
    };
    let cause = match (is_same(rate), is_same(clock)) {
        (true, true) => {
            "Neither differed. If both runs sit at a frame-rate cap, compare GPU cycles in Streamline."
        }
        (true, false) if clock > 1.0 => {
            "B ran a faster clock for the same frames, which points to more work in each."
        }
        (true, false) => {
            "B ran a slower clock for the same frames, which points to less work in each."
        }
        (false, true) => {
            "The clock doesn't explain it, so the work differed, on the GPU or the CPU."
        }
        (false, false) if is_same(rate / clock) => {
            "The rate follows the clock, so the clock is enough to explain it."
        }
        (false, false) => {
            "The clock differed, but not in step with the rate, so the work differed too."
        }
    };
    format!(
        "B's frame rate is {}, and its GPU clock is {}. {cause}",
        described(rate),
        described(clock)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(warm_up_s: usize, fps: f64, gpu_mhz: Option<f64>) -> Run {
        let sample = |fps| Sample {
            fps: Some(fps),
            gpu_mhz,
            ..Sample::default()
        };
        let samples = [vec![sample(fps / 3.0); warm_up_s], vec![sample(fps); 10]].concat();
        Run {
            package: "com.game".into(),
            handset: "Phone".into(),
            serial: "A1".into(),
            samples,
            ..Run::default()
        }
    }

    #[test]
    fn each_cause_is_told_from_the_others() {
        for (fps, mhz, expected) in [
            (60.0, Some(800.0), "Neither differed"),
            (45.0, Some(600.0), "25% lower. The rate follows the clock"),
            (45.0, Some(800.0), "so the work differed, on"),
            (60.0, Some(1000.0), "more work in each"),
            (30.0, Some(600.0), "the work differed too"),
            (30.0, None, "50% lower. A run has no GPU clock"),
            (0.0, None, "no frames"),
        ] {
            let finding = compare(&run(0, 60.0, Some(800.0)), &run(0, fps, mhz)).finding;
            assert!(finding.contains(expected), "{finding}");
        }
    }

    #[test]
    fn steady_seconds_are_no_warm_up() {
        let lasting = |seconds, fps| vec![run(0, fps, None).samples[0]; seconds];
        let of = |samples| Run {
            samples,
            ..Run::default()
        };
        let late_burst = [lasting(25, 30.0), lasting(5, 60.0)].concat();
        let comparison = compare(&of(lasting(30, 30.0)), &of(late_burst));
        assert_eq!(comparison.second.fps, Some(35.0));
        assert!(comparison.finding.contains("17% higher"));
        assert!(
            comparison
                .cautions
                .concat()
                .starts_with("B's rate varied from 30 to 60")
        );
    }

    #[test]
    fn runs_of_different_apps_or_handsets_get_a_caution() {
        let first = run(0, 60.0, None);
        let against = |change: fn(&mut Run)| {
            let mut second = first.clone();
            change(&mut second);
            compare(&first, &second).cautions.concat()
        };
        assert_eq!(against(|run| run.serial.clear()), "");
        assert!(against(|run| run.package = "com.other".into()).contains("different apps"));
        assert!(against(|run| run.handset = "Tablet".into()).contains("Phone and Tablet"));
        assert_eq!(against(|run| run.handset.push('\u{a0}')), "");
        assert_eq!(
            against(|run| run.serial = "B2".into()),
            "These are runs of different devices: A1 and B2."
        );
    }

    #[test]
    fn a_warm_up_is_left_out() {
        assert_eq!(
            compare(&run(8, 60.0, None), &run(0, 60.0, None)).first.fps,
            Some(60.0)
        );
    }

    #[test]
    fn a_run_that_was_saved_as_all_0_has_no_rate() {
        let compared = compare(&run(0, 0.0, Some(800.0)), &run(0, 60.0, None));
        assert_eq!(
            (compared.first.fps, compared.first.gpu_mhz),
            (None, Some(800.0))
        );
        assert!(compared.finding.starts_with("A has") && compared.finding.ends_with(WHY_NO_FRAMES));
    }
}
