//! Asks the handset for frames, clock and heat, each at its own pace so that none delays another.

use std::{ops::Range, time::Duration};

use futures_util::{
    StreamExt,
    future::try_join_all,
    stream::{self, BoxStream},
};
use tokio::time::{Instant, sleep_until};

use super::{ClockRange, ClockSource, frames::Look, recorder::Observation};
use crate::{
    ErrorKind, Result,
    android::{
        Device, PackageName, gpu_clock,
        perfetto::{self, Config, Failure},
        processes,
        surface_flinger::{self, History, Layer},
        thermal::{self, Thermal},
    },
    trace::{ClockChanges, Decoder, GPU_FREQUENCY_EVENT},
};

/// Under half of the shortest history: 64 vsyncs at 120 Hz.
const FRAMES_EVERY: Duration = Duration::from_millis(250);
const CLOCK_EVERY: Duration = Duration::from_secs(1);
const THERMAL_EVERY: Duration = Duration::from_secs(2);
/// How soon to see whether ftrace has become free, or the service has started.
const FTRACE_RETRY: Duration = Duration::from_secs(5);
/// A failed look leaves a gap. This many in a row end the run.
const MAX_FAILED_LOOKS: u32 = 3;
const MAX_LAYERS_TRIED: usize = 6;

/// One thing to ask again and again.
trait Source: Send + Sized {
    /// An observation, and how long from the start of this turn to the next.
    fn ask(
        &mut self,
        run: RunClock,
    ) -> impl Future<Output = (Option<Result<Observation>>, Duration)> + Send;

    fn repeat<'a>(self, run: RunClock, first_after: Duration) -> BoxStream<'a, Result<Observation>>
    where
        Self: 'a,
    {
        let turns = stream::unfold(
            (self, run.0 + first_after),
            move |(mut source, due)| async move {
                sleep_until(due).await;
                let (observation, pause) = source.ask(run).await;
                Some((
                    stream::iter(observation),
                    (source, Instant::now().max(due + pause)),
                ))
            },
        );
        turns.flatten().boxed()
    }
}

/// When the run began.
#[derive(Clone, Copy)]
struct RunClock(Instant);

impl RunClock {
    fn now(self) -> i64 {
        self.0.elapsed().as_nanos() as i64
    }
}

pub struct Sources<'a> {
    frames: Frames<'a>,
    clock: Clock<'a>,
    first: Look,
    run: RunClock,
}

impl<'a> Sources<'a> {
    pub async fn open(device: &'a Device, package: &'a PackageName) -> Result<Self> {
        let node = gpu_clock::find_node(device).await?;
        let clock = Clock {
            device,
            node,
            last_mhz: None,
        };
        let mut frames = Frames {
            device,
            package,
            layer: None,
            newest: None,
            failures: 0,
        };
        // Finding the layer takes a few commands, so a second, quick look starts the run.
        frames.look().await?;
        let (layer, history) = frames.look().await?;
        Ok(Self {
            frames,
            clock,
            first: Look {
                during: 0..0,
                layer,
                history,
            },
            run: RunClock(Instant::now()),
        })
    }

    /// Endless. An error means that the run cannot go on.
    pub fn observations(self) -> BoxStream<'a, Result<Observation>> {
        let Self {
            frames,
            clock,
            first,
            run,
        } = self;
        let later = stream::select_all([
            Heat(frames.device).repeat(run, Duration::ZERO),
            clock.repeat(run, Duration::ZERO),
            frames.repeat(run, FRAMES_EVERY),
            Ticks.repeat(run, CLOCK_EVERY),
        ]);
        stream::iter([Ok(Observation::Frames(first))])
            .chain(later)
            .boxed()
    }
}

struct Frames<'a> {
    device: &'a Device,
    package: &'a PackageName,
    layer: Option<Layer>,
    /// The newest frame of that layer.
    newest: Option<i64>,
    failures: u32,
}

impl Source for Frames<'_> {
    async fn ask(&mut self, run: RunClock) -> (Option<Result<Observation>>, Duration) {
        let asked = run.now();
        let outcome = match self.look().await {
            Ok((layer, history)) => {
                self.failures = 0;
                Some(Ok(Observation::Frames(Look {
                    during: asked..run.now(),
                    layer,
                    history,
                })))
            }
            Err(error) => {
                self.failures += 1;
                let may_pass = matches!(error.kind, ErrorKind::Timeout | ErrorKind::Unreadable);
                (!may_pass || self.failures == MAX_FAILED_LOOKS).then_some(Err(error))
            }
        };
        (outcome, FRAMES_EVERY)
    }
}

impl Frames<'_> {
    /// One command while a game draws. Otherwise its layer may have gone, or a better one come.
    async fn look(&mut self) -> Result<(Option<String>, History)> {
        if let Some(layer) = self.layer.as_ref().filter(|layer| layer.is_surface_view) {
            let history = surface_flinger::history(self.device, &layer.name).await?;
            if history.presented_ns.last() > self.newest.as_ref() {
                self.newest = history.presented_ns.last().copied();
                return Ok((Some(layer.name.clone()), history));
            }
        }
        let mut layers = surface_flinger::layers(self.device, self.package).await?;
        layers.truncate(MAX_LAYERS_TRIED);
        let histories = try_join_all(
            layers
                .iter()
                .map(|layer| surface_flinger::history(self.device, &layer.name)),
        )
        .await?;

        let rank = |(layer, history): &(Layer, History)| {
            let is_followed = self.layer.as_ref() == Some(layer);
            // A short history empties while a game freezes, and the layer is still the right one.
            let newest = history
                .presented_ns
                .last()
                .copied()
                .max(self.newest.filter(|_| is_followed));
            let is_drawing = is_followed && newest > self.newest;
            (
                newest.is_some(),
                layer.is_surface_view,
                is_drawing,
                newest,
                is_followed,
            )
        };
        let best = layers
            .into_iter()
            .zip(histories)
            .map(|found| (rank(&found), found))
            .max_by_key(|(rank, _)| *rank);
        let Some(((.., newest, _), (layer, history))) = best else {
            (self.layer, self.newest) = (None, None);
            return Ok((None, History::default()));
        };
        (self.layer, self.newest) = (Some(layer.clone()), newest);
        Ok((Some(layer.name), history))
    }
}

struct Ticks;

impl Source for Ticks {
    async fn ask(&mut self, run: RunClock) -> (Option<Result<Observation>>, Duration) {
        (Some(Ok(Observation::Tick(run.now()))), CLOCK_EVERY)
    }
}

struct Heat<'a>(&'a Device);

impl Source for Heat<'_> {
    async fn ask(&mut self, _: RunClock) -> (Option<Result<Observation>>, Duration) {
        let thermal = thermal::read(self.0).await.unwrap_or(Thermal::Unknown);
        (Some(Ok(Observation::Thermal(thermal))), THERMAL_EVERY)
    }
}

struct Clock<'a> {
    device: &'a Device,
    node: Option<String>,
    /// ftrace reports only changes, so the last one holds until the next.
    last_mhz: Option<f64>,
}

impl Source for Clock<'_> {
    async fn ask(&mut self, run: RunClock) -> (Option<Result<Observation>>, Duration) {
        let asked = run.now();
        let observed = |source, during, mhz| {
            Some(Ok(Observation::Clock {
                source,
                during,
                mhz,
            }))
        };
        if let Some(node) = &self.node {
            let mhz = gpu_clock::read_mhz(self.device, node)
                .await
                .ok()
                .flatten()
                .filter(|mhz| *mhz > 0.0);
            return (
                observed(ClockSource::Sysfs, asked..asked, mhz.map(steady)),
                CLOCK_EVERY,
            );
        }
        match self.trace().await {
            Ok(Ok(changes)) => {
                let mhz = range_of(&changes, &mut self.last_mhz);
                (
                    observed(ClockSource::Ftrace, asked..run.now(), mhz),
                    CLOCK_EVERY,
                )
            }
            Ok(Err(why)) => {
                self.last_mhz = None;
                let pause = if why == ClockSource::Hidden {
                    super::LONGEST_RUN
                } else {
                    FTRACE_RETRY
                };
                (observed(why, asked..asked, None), pause)
            }
            Err(_) => (None, FTRACE_RETRY),
        }
    }
}

impl Clock<'_> {
    /// A second of ftrace, or why there is none.
    async fn trace(&self) -> Result<Result<ClockChanges, ClockSource>> {
        // Two users of ftrace reset each other's settings.
        if !processes::of_gatord(self.device).await?.is_empty() {
            return Ok(Err(ClockSource::Busy));
        }
        let config = Config {
            duration: CLOCK_EVERY,
            sources: &[],
            ftrace_event: GPU_FREQUENCY_EVENT,
        };
        let mut decoder = Decoder::default();
        let recorded = perfetto::record(self.device, config, |bytes| decoder.feed(bytes)).await?;
        Ok(match (recorded, decoder.finish()) {
            (Ok(()), Ok(contents)) if contents.clock.is_unavailable => Err(ClockSource::Hidden),
            (Ok(()), Ok(contents)) => Ok(contents.clock),
            (Err(Failure::Missing | Failure::TooOld), _) => Err(ClockSource::Hidden),
            (Err(Failure::NoService(_)), _) => Err(ClockSource::NeedsPerfetto),
            (Err(Failure::Other(_)), _) | (_, Err(_)) => Err(ClockSource::Ftrace),
        })
    }
}

fn steady(mhz: f64) -> ClockRange {
    ClockRange {
        min: mhz,
        mean: mhz,
        max: mhz,
    }
}

/// The clock over one trace, each value weighted by how long it held. 0 means powered off.
fn range_of(changes: &ClockChanges, last_mhz: &mut Option<f64>) -> Option<ClockRange> {
    let Some((&first_change, _)) = changes.khz.first_key_value() else {
        return last_mhz.filter(|mhz| *mhz > 0.0).map(steady);
    };
    // The trace doesn't say when it began, so it is taken to begin with its first change.
    let end = first_change.saturating_add(CLOCK_EVERY.as_nanos() as u64);
    let ends = changes.khz.keys().skip(1).chain([&end]);
    let held = |((start, khz), end): ((&u64, &u32), &u64)| (f64::from(*khz) / 1e3, *start..*end);
    let spells: Vec<(f64, Range<u64>)> = changes.khz.iter().zip(ends).map(held).collect();
    *last_mhz = spells.last().map(|(mhz, _)| *mhz);

    let powered = spells.iter().filter(|(mhz, _)| *mhz > 0.0);
    let weighted = powered.map(|(mhz, spell)| {
        (
            steady(*mhz),
            spell.end.saturating_sub(spell.start).max(1) as f64,
        )
    });
    let (range, _) = weighted.reduce(|(all, time), (next, more)| {
        let mean = (all.mean * time + next.mean * more) / (time + more);
        (
            ClockRange {
                min: all.min.min(next.min),
                mean,
                max: all.max.max(next.max),
            },
            time + more,
        )
    })?;
    Some(range)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_weighted_by_time_leaves_out_power_off_and_holds_while_nothing_changes() {
        let khz = [(0, 400_000), (200, 0), (400, 800_000)]
            .map(|(ms, khz)| (ms * 1_000_000, khz))
            .into();
        let mut last = None;
        assert_eq!(range_of(&ClockChanges::default(), &mut last), None);
        let range = range_of(
            &ClockChanges {
                khz,
                is_unavailable: false,
            },
            &mut last,
        );
        assert_eq!(
            range,
            Some(ClockRange {
                min: 400.0,
                mean: 700.0,
                max: 800.0
            })
        );
        assert_eq!(
            range_of(&ClockChanges::default(), &mut last),
            Some(steady(800.0))
        );
    }
}
