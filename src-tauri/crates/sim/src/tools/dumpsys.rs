//! `dumpsys`, and those of its services that have little to say. Real dumps are far longer.

use super::options::Options;
use super::{frames, package_dump};
use crate::{Process, Reply, Screen, State};

pub fn run(state: &mut State, args: &[&str]) -> Reply {
    let operands = Options::parse(args, &["-t"]).operands;
    match operands {
        ["SurfaceFlinger", ..] if state.quirks.surface_flinger_banner => {
            Reply::line("---- TIME: 2026-03-01 09:00:00.000 ----").and(dump(state, operands))
        }
        ["gpu", args @ ..] if state.android >= 10 => super::gpu_stats::run(state, args),
        _ => dump(state, operands),
    }
}

fn dump(state: &State, operands: &[&str]) -> Reply {
    match operands {
        ["SurfaceFlinger"] => surface_flinger(state),
        ["SurfaceFlinger", "--list"] => frames::list(state),
        ["SurfaceFlinger", "--latency", layer] => frames::latency(state, layer),
        ["SurfaceFlinger", "--latency"] => frames::latency(state, ""),
        ["thermalservice"] if state.android >= 10 => frames::thermal(state),
        ["activity", "activities"] => activities(state),
        ["package", args @ ..] => package_dump::run(state, args),
        ["battery"] => Reply::line(
            "Current Battery Service state:\n  USB powered: true\n  present: true\n  level: 83\n  scale: 100",
        ),
        ["power"] => power(state),
        ["window"] | ["window", "policy"] => window_policy(state),
        other => Reply::error(0, format!("Can't find service: {}", other.join(" "))),
    }
}

fn surface_flinger(state: &State) -> Reply {
    let renderer = match &state.gpu.gles {
        Some(gles) => format!(
            " ------------RE GLES------------\n\
             EGL implementation : 1.5 Android META-EGL\n\
             GLES: {gles}\n\
             GL_EXT_debug_marker GL_OES_EGL_image GL_OES_EGL_sync"
        ),
        None => " ------------RE Vulkan------------\n Vulkan device initialized: 1".to_owned(),
    };
    Reply::lines([
        "Build configuration: [sf PRESENT_TIME_OFFSET=0 FORCE_HWC_FOR_RBG_TO_YUV=0]\n",
        "SurfaceFlinger global state:\n",
        &renderer,
        "RenderEngine supports protected context: 1",
    ])
}

fn power(state: &State) -> Reply {
    let wakefulness = match state.screen {
        Screen::Unlocked | Screen::Locked => "Awake",
        Screen::Asleep => "Asleep",
        Screen::Dozing => "Dozing",
        Screen::Dreaming => "Dreaming",
    };
    let key = match state.quirks.samsung_power_dump {
        true => "getWakefulnessLocked()",
        false => "mWakefulness",
    };
    Reply::lines([
        "POWER MANAGER (dumpsys power)\n",
        "Power Manager State:",
        "  mDirty=0x0",
        &format!("  {key}={wakefulness}"),
        "  mWakefulnessChanging=false",
        "  mIsPowered=true",
    ])
}

fn window_policy(state: &State) -> Reply {
    let showing = state.screen != Screen::Unlocked;
    Reply::lines([
        "WINDOW MANAGER POLICY STATE (dumpsys window policy)",
        "    mSafeMode=false mSystemReady=true mSystemBooted=true",
        "    KeyguardServiceDelegate",
        &format!("      showing={showing}"),
        "      inputRestricted=false",
        "      occluded=false",
        "      secure=true",
        "      KeyguardStateMonitor",
        &format!("        mIsShowing={showing}"),
    ])
}

fn activities(state: &State) -> Reply {
    let hosts = state
        .processes
        .iter()
        .filter(|process| process.launch.is_some());
    let records = hosts.map(|Process { pid, name, uid, .. }| {
        format!(
            "      app=ProcessRecord{{7c1d2e3 {pid}:{name}/{}}}",
            super::processes::user_name(*uid).replace('_', "")
        )
    });
    Reply::line("ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)")
        .and(Reply::lines(records))
        .and(Reply::lines([
            "  KeyguardController:",
            &format!("    mKeyguardShowing={}", state.screen != Screen::Unlocked),
            "    mAodShowing=false",
        ]))
}
