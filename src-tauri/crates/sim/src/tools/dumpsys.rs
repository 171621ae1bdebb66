//! `dumpsys`, and those of its services that have little to say. Real dumps are far longer.

use super::options::Options;
use super::{frames, package_dump};
use crate::{Reply, Screen, State};

pub fn run(state: &mut State, args: &[&str]) -> Reply {
    match Options::parse(args, &["-t"]).operands {
        ["SurfaceFlinger"] => surface_flinger(state),
        ["SurfaceFlinger", "--list"] => frames::list(state),
        ["SurfaceFlinger", "--latency", layer] => frames::latency(state, layer),
        ["SurfaceFlinger", "--latency"] => frames::latency(state, ""),
        ["thermalservice"] if state.android >= 10 => frames::thermal(state),
        ["activity", "activities"] => activities(state),
        ["package", args @ ..] => package_dump::run(state, args),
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
    Reply::lines([
        "POWER MANAGER (dumpsys power)\n",
        "Power Manager State:",
        "  mDirty=0x0",
        &format!("  mWakefulness={wakefulness}"),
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
    Reply::lines([
        "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)",
        "  KeyguardController:",
        &format!("    mKeyguardShowing={}", state.screen != Screen::Unlocked),
        "    mAodShowing=false",
    ])
}
