//! Reads a run's seconds: whether the app has warmed up, and whether the handset is throttling.

use serde::Serialize;
use specta::Type;

use super::{Sample, run::mean};
use crate::android::{PackageName, thermal};

/// Pacing has settled once this many seconds in a row have much the same rate.
const STEADY_SECONDS: usize = 3;
const SAME_RATE: f64 = 0.9;
/// A rate or a clock this far below another is another level.
const OTHER_LEVEL: f64 = 0.85;
/// After this long, a faster level is a lighter scene and not the end of the warm-up.
const LONGEST_WARM_UP_S: usize = 60;
/// A hitch is a frame that takes this many times the usual.
const HITCH: f64 = 3.5;

pub const WHY_NO_FRAMES: &str =
    "Either the app draws nothing, or the handset doesn't report its frames to adb.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    /// The app is not on the screen.
    Absent,
    /// It is there, and draws nothing.
    Resting,
    /// It is there, and the handset has listed no frame of it: it may rest, or draw unseen.
    Unreported,
    WarmingUp,
    Settled,
    /// It has had long enough to settle, and has not.
    Uneven,
}

pub struct Pacing {
    pub pace: Pace,
    pub warm_up_s: Option<u32>,
    pub finding: String,
    pub remedy: Option<String>,
    pub throttling: Option<String>,
}

pub fn judge(samples: &[Sample], is_on_screen: bool, package: &PackageName) -> Pacing {
    let life = since_last_start(samples);
    let warm_up_s = warm_up(life).map(|seconds| seconds as u32);
    let is_resting = life
        .last_chunk::<2>()
        .is_some_and(|last| last.iter().all(|sample| sample.fps == Some(0.0)));
    let throttling = throttling(samples);
    let advice = if throttling.is_some() {
        ""
    } else {
        ", so this is a good time to capture"
    };
    let (pace, finding, remedy) = match warm_up_s {
        _ if !is_on_screen => (
            Pace::Absent,
            format!("{package} is not on the screen."),
            Some("Unlock the handset and open the app. It is picked up as soon as it draws."),
        ),
        _ if samples.iter().any(|sample| sample.is_unreported) => (
            Pace::Unreported,
            format!("No frame has been reported, so there is no rate. {WHY_NO_FRAMES}"),
            Some(
                "If the picture is still, bring the app to a scene that moves. If it moves, take the rate from the app's own counter or from a Streamline capture.",
            ),
        ),
        _ if is_resting => (
            Pace::Resting,
            "The app is drawing nothing.".into(),
            Some("If it is loading, wait. Otherwise bring it to a scene that moves."),
        ),
        Some(0) => (
            Pace::Settled,
            format!("The pacing is steady{advice}."),
            None,
        ),
        Some(seconds) => (
            Pace::Settled,
            format!("The pacing settled after {seconds} s{advice}."),
            None,
        ),
        None if life.len() < STEADY_SECONDS => (
            Pace::WarmingUp,
            "It is too soon to tell whether the pacing has settled.".into(),
            Some("Watch for a few seconds more."),
        ),
        None if life.len() > LONGEST_WARM_UP_S => (
            Pace::Uneven,
            "The pacing has not settled in over a minute, so the cause is more than a warm-up."
                .into(),
            Some("Capture it as it is, and look at the long frames in Streamline."),
        ),
        None => (
            Pace::WarmingUp,
            "The pacing has not settled yet. The app may be compiling shaders and pipelines."
                .into(),
            Some("Wait for it to settle before you capture."),
        ),
    };
    Pacing {
        pace,
        warm_up_s,
        finding,
        remedy: remedy.map(String::from),
        throttling,
    }
}

/// The seconds after the warm-up, or all of them if it never ended.
pub fn settled(samples: &[Sample]) -> &[Sample] {
    let life = since_last_start(samples);
    warm_up(life).map_or(samples, |seconds| &life[seconds..])
}

/// From the first second that was watched whole.
fn since_last_start(samples: &[Sample]) -> &[Sample] {
    let life = &samples[samples
        .iter()
        .rposition(|sample| sample.is_start)
        .unwrap_or(0)..];
    &life[life
        .iter()
        .take_while(|sample| sample.fps.is_none())
        .count()..]
}

/// A slow start can be steady too, so a later, clearly faster level moves the end of the warm-up.
fn warm_up(life: &[Sample]) -> Option<usize> {
    let stretches = life.windows(STEADY_SECONDS).enumerate();
    let mut levels = stretches.filter_map(|(start, seconds)| Some((start, steady_rate(seconds)?)));
    let first = levels.next()?;
    let early = levels.take_while(|(start, _)| *start <= LONGEST_WARM_UP_S);
    let (start, _) = early.fold(first, |best, next| {
        if best.1 < next.1 * OTHER_LEVEL {
            next
        } else {
            best
        }
    });
    Some(start)
}

fn steady_rate(seconds: &[Sample]) -> Option<f64> {
    let rates: Vec<f64> = seconds
        .iter()
        .map(|sample| sample.fps)
        .collect::<Option<_>>()?;
    let fastest = rates.iter().copied().fold(0.0, f64::max);
    // At a low rate, one frame either side of a second's border is over the tolerance.
    let is_level = rates
        .iter()
        .all(|rate| *rate > 0.0 && *rate >= (fastest * SAME_RATE).min(fastest - 1.0));
    // Compiling makes hitch after hitch. One alone is the app's own stutter.
    let hitches = seconds.iter().filter(|sample| has_hitch(sample)).count();
    mean(rates).filter(|_| is_level && hitches <= 1)
}

fn has_hitch(sample: &Sample) -> bool {
    sample
        .worst_frame_ms
        .zip(sample.frame_ms)
        .is_some_and(|(worst, usual)| worst > usual * HITCH)
}

fn throttling(samples: &[Sample]) -> Option<String> {
    const REMEDY: &str = "Let it cool before you capture, or the figures will be too low.";
    if let Some(status) = samples
        .iter()
        .filter_map(|sample| sample.thermal_status)
        .max()
        .filter(|status| *status > 0)
    {
        return Some(format!(
            "The handset has throttled: Android rates it as {}. {REMEDY}",
            thermal::name(status)
        ));
    }
    // Many makers throttle without telling Android. A lighter scene lowers only the clock.
    const SPAN_S: usize = 5;
    let (first, later) = settled(samples).split_first_chunk::<SPAN_S>()?;
    let last = later.last_chunk::<SPAN_S>()?;
    let has_fallen = |value: fn(&Sample) -> Option<f64>| {
        let (before, now) = (
            mean(first.iter().filter_map(value))?,
            mean(last.iter().filter_map(value))?,
        );
        (now < before * OTHER_LEVEL && now > before / 4.0).then_some(())
    };
    has_fallen(|sample| sample.fps).and(has_fallen(|sample| sample.gpu_mhz))?;
    Some(format!(
        "The GPU clock and the frame rate have fallen together, which looks like throttling. {REMEDY}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stretches of seconds: how many, their rate and their clock.
    fn run(stretches: &[(usize, f64, f64)]) -> Vec<Sample> {
        let sample = |fps, mhz| Sample {
            fps: Some(fps),
            gpu_mhz: Some(mhz),
            ..Sample::default()
        };
        stretches
            .iter()
            .flat_map(|&(count, fps, mhz)| vec![sample(fps, mhz); count])
            .collect()
    }

    fn pacing(samples: &[Sample]) -> (Pace, Option<u32>) {
        let pacing = judge(samples, true, &"com.game".parse().unwrap());
        (pacing.pace, pacing.warm_up_s)
    }

    #[test]
    fn a_slow_start_is_a_warm_up_even_if_it_is_steady() {
        assert_eq!(
            pacing(&run(&[(10, 20.0, 800.0), (3, 60.0, 800.0)])),
            (Pace::Settled, Some(10))
        );
    }

    #[test]
    fn a_later_scene_does_not_move_the_warm_up() {
        assert_eq!(
            pacing(&run(&[(90, 30.0, 800.0), (9, 60.0, 800.0)])),
            (Pace::Settled, Some(0))
        );
        assert_eq!(
            pacing(&run(&[(9, 60.0, 800.0), (9, 30.0, 800.0)])),
            (Pace::Settled, Some(0))
        );
    }

    #[test]
    fn pacing_that_never_settles_stops_being_called_a_warm_up() {
        let seesaw = run(&[(1, 60.0, 800.0), (1, 30.0, 800.0)]);
        assert_eq!(pacing(&seesaw.repeat(5)), (Pace::WarmingUp, None));
        assert_eq!(pacing(&seesaw.repeat(31)), (Pace::Uneven, None));
    }

    #[test]
    fn drawing_nothing_is_not_steady() {
        assert_eq!(pacing(&run(&[(9, 0.0, 150.0)])), (Pace::Resting, None));
    }

    #[test]
    fn silent_throttling_needs_both_the_clock_and_the_rate_to_fall() {
        let after = |fps, mhz| throttling(&run(&[(9, 60.0, 800.0), (5, fps, mhz)])).is_some();
        assert_eq!(
            [
                after(45.0, 600.0),
                after(60.0, 600.0),
                after(45.0, 800.0),
                after(0.0, 150.0)
            ],
            [true, false, false, false]
        );
    }
}
