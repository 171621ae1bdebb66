//! `dumpsys SurfaceFlinger --list` and `--latency`, and `dumpsys thermalservice`.

use crate::{Process, Reply, State};

const CLASSIC_ROWS: usize = 127;
const SHORT_HISTORY_VSYNCS: u64 = 64;

struct Layer {
    name: String,
    /// The others are containers and backgrounds, which never get a frame.
    is_drawn_to: bool,
}

pub fn list(state: &State) -> Reply {
    let apps = state
        .app_in_front()
        .into_iter()
        .flat_map(|app| layers(state, app));
    let names = ["Task=1#8", "StatusBar#71", "NavigationBar0#68"].map(str::to_owned);
    Reply::lines(
        names
            .into_iter()
            .chain(apps.map(|layer| layer.name))
            .map(|name| match state.android {
                15.. => format!("RequestedLayerState{{{name} parentId=9 z=-2}}"),
                _ => name,
            }),
    )
}

fn layers(state: &State, app: &Process) -> Vec<Layer> {
    let class = app.launch.as_ref().map_or("", |launch| &launch.class);
    let window = format!("{}/{class}", app.package());
    let has_view = state.pacing_of(app).surface_view;
    let mut names = vec![
        (format!("ActivityRecord{{5f3a9c1 u0 {window} t12}}"), false),
        (format!("8d41be7 {window}"), false),
        (window.clone(), !has_view),
    ];
    let view = match state.android {
        ..=11 => format!("SurfaceView - {window}"),
        12..=14 => format!("SurfaceView[{window}]"),
        _ => format!("ad16944 SurfaceView[{window}]"),
    };
    if has_view {
        names.push((format!("Background for {view}"), false));
        names.push((view.clone(), state.android <= 11));
        names.extend((state.android >= 12).then(|| (format!("{view}(BLAST)"), true)));
    }
    let numbered = |(index, (name, is_drawn_to))| {
        // Before Android 13 the number only tells apart layers that exist at once.
        let number = if state.android >= 13 {
            app.pid as usize + index
        } else {
            0
        };
        Layer {
            name: format!("{name}#{number}"),
            is_drawn_to,
        }
    };
    names.into_iter().enumerate().map(numbered).collect()
}

pub fn latency(state: &State, name: &str) -> Reply {
    let period = 1_000_000_000 / state.rendering.refresh_hz.max(1);
    let first_line = Reply::line(period.to_string());
    let Some(app) = state
        .app_in_front()
        .filter(|_| !state.quirks.lists_no_frames)
    else {
        return first_line;
    };
    let Some(layer) = layers(state, app)
        .into_iter()
        .find(|layer| layer.name == name)
    else {
        return first_line;
    };
    let frames = state
        .presented(app)
        .take(if layer.is_drawn_to { CLASSIC_ROWS } else { 0 });
    let row = |at: u64| format!("{}\t{at}\t{}", at - 2 * period, at - period);
    let now = state.uptime.as_nanos() as u64;

    let mut rows: Vec<String> = Vec::new();
    if state.rendering.short_history {
        // The worst case: something else on the screen changes at every vsync.
        rows.extend(
            frames
                .take_while(|at| at + SHORT_HISTORY_VSYNCS * period > now)
                .map(row),
        );
    } else {
        rows.extend(
            layer
                .is_drawn_to
                .then(|| format!("{now}\t{0}\t{0}", i64::MAX)),
        );
        rows.extend(frames.map(row));
        rows.resize(CLASSIC_ROWS, "0\t0\t0".to_owned());
    }
    first_line
        .and(Reply::lines(rows.iter().rev()))
        .and(Reply::line(""))
}

pub fn thermal(state: &State) -> Reply {
    let (status, skin) = if state.is_hot() { (2, 44.5) } else { (0, 31.0) };
    let pinned = state.quirks.pinned_thermal_status;
    Reply::lines([
        &format!("IsStatusOverride: {}", pinned.is_some()),
        "ThermalEventListeners:",
        "\tcallbacks: 1",
        &format!("Thermal Status: {}", pinned.unwrap_or(status)),
        "Cached temperatures:",
        "\tTemperature{mValue=29.0, mType=3, mName=skin, mStatus=0}",
        "HAL Ready: true",
        "Current temperatures from HAL:",
        &format!("\tTemperature{{mValue={skin:.1}, mType=3, mName=skin, mStatus={status}}}"),
    ])
}
