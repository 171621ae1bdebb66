//! Joins SurfaceFlinger's overlapping histories into one sequence of frames, each counted once.
//!
//! Times here are nanoseconds since the run began. Frames come stamped by the handset's clock,
//! which is tied to ours once, and again only if the two part.

use std::ops::Range;

use crate::android::surface_flinger::History;

/// How far the two clocks may disagree before they are tied again.
pub const SLACK_NS: i64 = 250_000_000;
/// The shortest history covers 64 vsyncs. A few go to frames that were pending at the last look.
const SAFE_VSYNCS: i64 = 60;
const FASTEST_VSYNC_NS: i64 = 4_000_000;

/// One reading of the app's layer.
#[derive(Debug, Clone)]
pub struct Look {
    /// From asking to hearing.
    pub during: Range<i64>,
    /// `None` while the app is not on the screen.
    pub layer: Option<String>,
    pub history: History,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame {
    pub at: i64,
    /// Since the frame before, if that is known to be the one before.
    pub interval: Option<i64>,
}

/// What a look adds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct News {
    pub frames: Vec<Frame>,
    /// When frames may have gone unseen.
    pub gap: Option<Range<i64>>,
    pub is_new_layer: bool,
}

#[derive(Default)]
pub struct Joiner {
    previous: Option<Look>,
    /// The newest frame so far, of any layer, on the handset's clock.
    newest: Option<i64>,
    /// Whether every frame of this layer since that one has been seen.
    is_unbroken: bool,
    /// The handset's clock, less ours.
    offset: Option<i64>,
}

impl Joiner {
    pub fn join(&mut self, look: Look) -> News {
        let History {
            presented_ns: presented,
            ..
        } = &look.history;
        let vsync = look.history.vsync_ns.unwrap_or(FASTEST_VSYNC_NS);
        let Some(previous) = self.previous.replace(look.clone()) else {
            // What came before the run is not part of it.
            self.newest = presented.last().copied();
            self.is_unbroken = self.newest.is_some();
            self.offset = self.newest.map(|newest| newest + vsync / 2);
            return News::default();
        };
        let since = previous.during.start;
        let fresh = &presented[presented.partition_point(|at| Some(*at) <= self.newest)..];

        let ends = presented
            .first()
            .zip(self.newest.filter(|_| self.is_unbroken));
        let reaches_back = ends.is_some_and(|(oldest, newest)| oldest - newest < vsync * 3 / 2);
        // Before Android 13 a restarted app's layer has the same name. Only its history is new.
        let began_again = look.history.is_whole && ends.is_some() && !reaches_back;
        let is_new_layer = look.layer.is_some() && (look.layer != previous.layer || began_again);
        let shortest_vsync = previous
            .history
            .vsync_ns
            .map_or(vsync, |earlier| earlier.min(vsync));
        let was_in_time = look.during.end - since < SAFE_VSYNCS * shortest_vsync;
        let saw_all = look.layer.is_some()
            && !is_new_layer
            && (reaches_back || was_in_time || look.history.is_whole);

        let mut before = self.newest.filter(|_| self.is_unbroken && saw_all);
        self.is_unbroken = before.is_some() || !fresh.is_empty();
        let mut frames = Vec::new();
        if let Some(&newest) = fresh.last() {
            let credible = since - SLACK_NS..look.during.end + SLACK_NS;
            // Half a vsync keeps frames off the borders between seconds.
            let tied_now = newest - look.during.end + vsync / 2;
            let offset = self
                .offset
                .filter(|offset| credible.contains(&(newest - offset)))
                .unwrap_or(tied_now);
            frames.extend(fresh.iter().map(|&stamp| {
                let at = stamp - offset;
                // An app may have rested for long before the run began.
                let interval = before.replace(stamp).map(|before| stamp - before);
                Frame {
                    at,
                    interval: interval.filter(|interval| *interval <= at + SLACK_NS),
                }
            }));
            (self.newest, self.offset) = (Some(newest), Some(offset));
        }
        let seen_again = frames.first().map_or(look.during.end, |frame| frame.at);
        let gap = (!saw_all).then(|| since.min(seen_again)..seen_again);
        News {
            frames,
            gap,
            is_new_layer,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: i64 = 1_000_000;
    /// The handset has been on for a while.
    const BOOTED_MS: i64 = 900_000;

    fn look(at_ms: i64, frames_ms: &[i64]) -> Look {
        let presented_ns = frames_ms.iter().map(|at| (BOOTED_MS + at) * MS).collect();
        let history = History {
            vsync_ns: Some(10 * MS),
            presented_ns,
            is_whole: false,
        };
        Look {
            during: at_ms * MS..at_ms * MS,
            layer: Some("layer".into()),
            history,
        }
    }

    fn after(first: Look, second: Look) -> News {
        let mut joiner = Joiner::default();
        assert_eq!(joiner.join(first), News::default());
        joiner.join(second)
    }

    fn intervals_ms(news: &News) -> Vec<Option<i64>> {
        news.frames
            .iter()
            .map(|frame| frame.interval.map(|ns| ns / MS))
            .collect()
    }

    #[test]
    fn frames_that_both_looks_hold_count_once() {
        let news = after(look(0, &[-20, 0]), look(50, &[-20, 0, 20, 50]));
        assert_eq!(
            (intervals_ms(&news), news.gap),
            (vec![Some(20), Some(30)], None)
        );
    }

    #[test]
    fn a_late_look_that_does_not_reach_back_leaves_a_gap_and_no_long_frame() {
        let news = after(look(0, &[0]), look(2000, &[1980, 2000]));
        assert_eq!(
            (intervals_ms(&news), news.gap),
            (vec![None, Some(20)], Some(0..1975 * MS))
        );
    }

    #[test]
    fn a_freeze_that_outlasts_the_history_is_a_long_frame_if_no_look_was_late() {
        let mut joiner = Joiner::default();
        joiner.join(look(0, &[0]));
        for at in [500, 1000, 1500] {
            assert_eq!(joiner.join(look(at, &[])), News::default());
        }
        let news = joiner.join(look(2000, &[1900]));
        assert_eq!((intervals_ms(&news), news.gap), (vec![Some(1900)], None));
    }

    #[test]
    fn a_rest_before_the_run_is_not_a_frame_time() {
        let news = after(look(0, &[-60_000]), look(250, &[-60_000, 240, 250]));
        assert_eq!(
            (intervals_ms(&news), news.frames[1].at),
            (vec![None, Some(10)], 245 * MS)
        );
    }

    #[test]
    fn a_layer_with_the_old_name_and_a_new_history_is_a_restart() {
        let mut restarted = look(250, &[240, 250]);
        restarted.history.is_whole = true;
        let news = after(look(0, &[0]), restarted);
        assert!(news.is_new_layer && news.gap.is_some());
        assert_eq!(intervals_ms(&news), [None, Some(10)]);
    }
}
