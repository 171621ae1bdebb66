//! `dumpsys SurfaceFlinger --list` and `--latency`: an app's layers, and when their frames were shown.

use super::{Device, PackageName, Reply};
use crate::Result;

/// Layers that carry an app's name and none of its frames.
const NEVER_DRAWN_BY_THE_APP: [&str; 6] = [
    "Background for ",
    "Bounds for ",
    "ActivityRecord",
    "AppWindowToken",
    "Splash Screen",
    "Surface(name=",
];
/// What Android 15 may print after a layer's name, in this order.
const TAILS: [&str; 6] = [
    " parentId=",
    " relativeParentId=",
    " mirrorId=",
    " !handle",
    " z=",
    " layerStack=",
];
/// Thirty years after boot. A frame that is still pending has the time `i64::MAX`.
const LATEST_TIME_NS: i64 = 1_000_000_000_000_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Layer {
    /// As `--latency` needs it.
    pub name: String,
    /// Games draw to a `SurfaceView`, other apps to their window.
    pub is_surface_view: bool,
}

/// The frames that SurfaceFlinger still remembers: 127, or on newer builds those of 64 vsyncs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct History {
    pub vsync_ns: Option<i64>,
    /// On the handset's monotonic clock, oldest first, each once.
    pub presented_ns: Vec<i64>,
    /// It has unused rows, so it goes back to the layer's first frame.
    pub is_whole: bool,
}

pub async fn layers(device: &Device, package: &PackageName) -> Result<Vec<Layer>> {
    let matters = |line: &str| line.contains(package.as_str());
    parse_layers(
        &device
            .run_keeping(&["dumpsys", "SurfaceFlinger", "--list"], matters)
            .await?,
        package,
    )
}

/// A name that no layer has gives an empty history, and no error.
pub async fn history(device: &Device, layer: &str) -> Result<History> {
    parse_history(
        &device
            .run_keeping(&["dumpsys", "SurfaceFlinger", "--latency", layer], |_| {
                false
            })
            .await?,
    )
}

/// `dumpsys` exits 0 when it fails, also half-way through its answer.
fn has_failed(reply: &Reply) -> bool {
    reply
        .all_lines()
        .any(|line| line.contains("DUMP TIMEOUT") || line.starts_with("Permission Denial"))
}

fn parse_layers(reply: &Reply, package: &PackageName) -> Result<Vec<Layer>> {
    if has_failed(reply) || !reply.succeeded() {
        return Err(reply.unreadable());
    }
    let is_drawn = |name: &&str| {
        !NEVER_DRAWN_BY_THE_APP
            .iter()
            .any(|mark| name.contains(mark))
    };
    let names = reply
        .stdout
        .lines()
        .map(unwrapped)
        .filter(|name| belongs_to(name, package))
        .filter(is_drawn);
    let mut layers: Vec<Layer> = names
        .map(|name| Layer {
            name: name.into(),
            is_surface_view: name.contains("SurfaceView"),
        })
        .collect();
    // From Android 12 a view's frames go to its `(BLAST)` child.
    if layers.iter().any(|layer| layer.name.contains("(BLAST)")) {
        layers.retain(|layer| !layer.is_surface_view || layer.name.contains("(BLAST)"));
    }
    layers.sort_by_key(|layer| !layer.is_surface_view);
    Ok(layers)
}

// `RequestedLayerState{NAME#88 parentId=9 z=-2}`. NAME may hold braces and spaces.
fn unwrapped(line: &str) -> &str {
    let Some(inner) = line
        .strip_prefix("RequestedLayerState{")
        .and_then(|rest| rest.strip_suffix('}'))
    else {
        return line;
    };
    TAILS
        .iter()
        .rev()
        .fold(inner, |name, tail| match name.rsplit_once(tail) {
            Some((before, value)) if !value.contains([' ', '#']) => before,
            _ => name,
        })
}

/// `com.game/...` is neither `com.game.demo/...` nor `org.com.game/...`.
fn belongs_to(layer: &str, package: &PackageName) -> bool {
    let mut words = layer.split(|c: char| !(c.is_alphanumeric() || "._/".contains(c)));
    words.any(|word| {
        word.split_once('/')
            .is_some_and(|(owner, _)| owner == package.as_str())
    })
}

// The vsync period, then rows of `desired<TAB>actual<TAB>ready`. Makers add lines of text, such as
// ColorOS's `---- TIME: 2026-01-02 10:20:30.400 ----`.
fn parse_history(reply: &Reply) -> Result<History> {
    if has_failed(reply) {
        return Err(reply.unreadable());
    }
    let numbers = |line: &str| {
        line.split_whitespace()
            .map(|word| word.parse().ok())
            .collect::<Option<Vec<i64>>>()
    };
    let mut rows = reply
        .stdout
        .lines()
        .filter(|line| !line.trim().is_empty())
        .filter_map(numbers);
    let Some(&[vsync_ns]) = rows.next().as_deref() else {
        return Err(reply.unreadable());
    };
    let is_credible = (1_000_000..=1_000_000_000).contains(&vsync_ns);
    let mut history = History {
        vsync_ns: is_credible.then_some(vsync_ns),
        ..History::default()
    };
    for row in rows {
        match row[..] {
            [0, 0, 0] => history.is_whole = true,
            [_, actual @ 1..=LATEST_TIME_NS, _] => history.presented_ns.push(actual),
            [_, _, _] => {}
            _ => return Err(reply.unreadable()),
        }
    }
    history.presented_ns.sort_unstable();
    history.presented_ns.dedup();
    Ok(history)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &str) -> Vec<String> {
        let layers = parse_layers(&Reply::made_up(list, "", 0), &"com.game".parse().unwrap());
        layers
            .unwrap()
            .into_iter()
            .map(|layer| layer.name)
            .collect()
    }

    #[test]
    fn up_to_android_11_the_view_is_the_layer() {
        let list = "com.game/.Main#0\nBackground for -SurfaceView - com.game/.Main#0\nSurfaceView - com.game/.Main#0\n";
        assert_eq!(
            names(list),
            ["SurfaceView - com.game/.Main#0", "com.game/.Main#0"]
        );
    }

    #[test]
    fn from_android_12_its_blast_child_is() {
        let list = "SurfaceView[com.game/.Main]#7\nSurfaceView[com.game/.Main]@0(BLAST)#8\n";
        assert_eq!(names(list), ["SurfaceView[com.game/.Main]@0(BLAST)#8"]);
    }

    #[test]
    fn android_15s_wrapper_and_tails_are_not_part_of_the_name() {
        let list = "RequestedLayerState{ad16944 SurfaceView[com.game/.A{b} z=1](BLAST)#8 parentId=7 relativeParentId=2 !handle z=-2 layerStack=0}\n\
                    RequestedLayerState{VRI-com.game/.A#5}\n\
                    RequestedLayerState{ActivityRecord{1 u0 com.game/.A t3}#4 parentId=3}\n";
        assert_eq!(
            names(list),
            [
                "ad16944 SurfaceView[com.game/.A{b} z=1](BLAST)#8",
                "VRI-com.game/.A#5"
            ]
        );
    }

    #[test]
    fn an_app_with_a_longer_name_is_another_app() {
        assert_eq!(
            names("com.game.demo/.Main#1\norg.com.game/.Main#2\ncom.other/com.game.Main#3\n"),
            [""; 0]
        );
    }

    #[test]
    fn unused_pending_and_repeated_rows_are_not_frames() {
        let text =
            "16666666\n0\t0\t0\n5\t20\t6\n7\t20\t8\n9\t40\t11\n50\t9223372036854775807\t51\n\n";
        let expected = History {
            vsync_ns: Some(16_666_666),
            presented_ns: vec![20, 40],
            is_whole: true,
        };
        assert_eq!(parse_history(&Reply::made_up(text, "", 0)), Ok(expected));
    }

    #[test]
    fn a_failure_with_exit_0_is_not_an_idle_app() {
        let timed_out = "*** SERVICE 'SurfaceFlinger' DUMP TIMEOUT (10000ms) EXPIRED ***\n";
        for reply in [
            Reply::made_up("", "Can't find service: SurfaceFlinger\n", 0),
            Reply::made_up(timed_out, "", 0),
        ] {
            assert!(parse_history(&reply).is_err());
            assert!(parse_layers(&reply, &"com.game".parse().unwrap()).is_err());
        }
        assert!(parse_history(&Reply::made_up("16666666\n5\t2", "", 0)).is_err());
    }

    #[test]
    fn a_makers_text_is_skipped_wherever_it_stands_but_a_time_out_is_not() {
        let read = |text: String| parse_history(&Reply::made_up(&text, "", 0));
        let banner = "---- TIME: 2026-01-02 10:20:30.400 ----\n";
        let history = read(format!(
            "{banner}16666666\n5\t20\t6\n{banner}9\t40\t11\n{banner}"
        ));
        assert_eq!(history.unwrap().presented_ns, [20, 40]);
        assert!(read(banner.into()).is_err());
        assert!(
            read(
                "16666666\n*** SERVICE 'SurfaceFlinger' DUMP TIMEOUT (10000ms) EXPIRED ***\n"
                    .into()
            )
            .is_err()
        );
    }
}
