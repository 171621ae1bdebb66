//! `prepare -- COMMAND` sets back what it found, however the command ends.

use std::process::Stdio;

use anyhow::{Context, Result};
use nxready_e2e::{PATIENCE, wait_until};
use nxready_sim::{Action, Refusal, profiles};
use tokio::{
    process::{Child, Command},
    time::timeout,
};

use crate::desk::*;

fn wrap(desk: &Desk, options: &str, script: &str) -> Result<Command> {
    let mut command = desk.call(&format!("prepare {options} -- sh -c"))?;
    command.arg(script);
    Ok(command)
}

/// Starts a wrapped script, and returns once it is running.
async fn start(desk: &Desk, prologue: &str) -> Result<Child> {
    let script = format!("{prologue} touch running; while [ -e running ]; do sleep 0.05; done");
    let child = wrap(desk, "", &script)?.stderr(Stdio::null()).spawn()?;
    let marker = desk.computer().folder().join("running");
    wait_until("the command to start", || marker.exists()).await?;
    Ok(child)
}

pub fn signal(id: Option<u32>, name: &str) -> Result<()> {
    let kill = format!("kill -{name} {}", id.context("it has ended")?);
    std::process::Command::new("sh")
        .args(["-c", &kill])
        .status()?;
    Ok(())
}

async fn exit_of(mut child: Child) -> Result<Option<i32>> {
    Ok(timeout(PATIENCE, child.wait()).await??.code())
}

#[tokio::test]
async fn the_command_gets_the_serial_and_stdout_and_gives_the_exit_code() -> Result<()> {
    let desk = Desk::new().await?;
    let before = desk.phone.snapshot();
    let run = expect(
        &mut wrap(
            &desk,
            "",
            &format!("echo $ANDROID_SERIAL; adb shell getprop {MODE}; exit 7"),
        )?,
        7,
    )
    .await?;
    assert_eq!(run.stdout, format!("{}\n2\n", desk.cable.serial()));
    assert_eq!(desk.phone.snapshot(), before);

    desk.run("prepare -- no-such-program", 127).await?;
    assert_eq!(desk.phone.snapshot(), before);
    Ok(())
}

#[tokio::test]
async fn a_signal_stops_the_command_and_the_handset_is_set_back() -> Result<()> {
    for (prologue, name, exit) in [
        ("", "INT", 130),
        ("", "TERM", 143),
        ("ulimit -c 0;", "QUIT", 131),
        ("trap 'exit 9' TERM;", "TERM", 9),
        ("trap '' TERM;", "TERM", 143),
    ] {
        let desk = Desk::new().await?;
        let before = desk.phone.snapshot();
        let child = start(&desk, prologue).await?;
        assert_eq!(desk.phone.prop(MODE), "2");
        signal(child.id(), name)?;
        assert_eq!(exit_of(child).await?, Some(exit), "{prologue} {name}");
        assert_eq!(desk.phone.snapshot(), before, "{prologue} {name}");
    }
    Ok(())
}

#[tokio::test]
async fn under_nohup_a_hang_up_stops_nothing() -> Result<()> {
    let desk = Desk::new().await?;
    let mut nohup = desk.computer().command("nohup");
    nohup.arg(nxready_e2e::cli_path()?);
    nohup.args(["prepare", "--", "sh", "-c", "kill -HUP $PPID $$; exit 7"]);
    expect(&mut nohup, 7).await?;
    assert_eq!(desk.phone.prop(MODE), "");
    Ok(())
}

#[tokio::test]
async fn a_signal_during_prepare_skips_the_command() -> Result<()> {
    let desk = Desk::new().await?;
    let before = desk.phone.snapshot();
    let child = wrap(&desk, "", "touch ran")?
        .stderr(Stdio::null())
        .spawn()?;
    let mut id = child.id();
    desk.phone.intercept(move |step| {
        if step.request.to_string().starts_with("setprop") {
            signal(id.take(), "TERM").ok();
        }
        Action::Proceed
    });
    assert_eq!(exit_of(child).await?, Some(143));
    assert!(!desk.computer().folder().join("ran").exists());
    assert_eq!(desk.phone.snapshot(), before);
    Ok(())
}

#[tokio::test]
async fn an_earlier_change_is_set_back_to_not_restored() -> Result<()> {
    let desk = Desk::new().await?;
    desk.run("statistics 2", 0).await?;
    desk.run("prepare --mode 1 -- true", 0).await?;
    assert_eq!(desk.phone.prop(MODE), "2");
    desk.run("restore", 0).await?;
    assert_eq!(desk.phone.prop(MODE), "");
    Ok(())
}

#[tokio::test]
async fn a_restore_that_falls_short_exits_1() -> Result<()> {
    let desk = Desk::new().await?;
    desk.phone
        .edit(|state| state.quirks.refused_props.push(Refusal::value(MODE, "")));
    desk.run("prepare -- true", 1).await?;

    let desk = Desk::new().await?;
    let child = start(&desk, "").await?;
    desk.phone.unplug();
    std::fs::remove_file(desk.computer().folder().join("running"))?;
    assert_eq!(exit_of(child).await?, Some(1));
    Ok(())
}

#[tokio::test]
async fn a_handset_that_was_replugged_meanwhile_is_still_set_back() -> Result<()> {
    let desk = Desk::new().await?;
    let before = desk.phone.snapshot();
    let child = start(&desk, "").await?;
    desk.phone.unplug();
    desk.phone.replug();
    desk.cable.settle().await?;
    std::fs::remove_file(desk.computer().folder().join("running"))?;
    assert_eq!(exit_of(child).await?, Some(0));
    assert_eq!(desk.phone.snapshot(), before);
    Ok(())
}

#[tokio::test]
async fn the_command_does_not_run_on_a_blocked_handset() -> Result<()> {
    let desk = Desk::with(profiles::non_mali_phone()).await?;
    assert_eq!(desk.run("prepare -- echo ran", 1).await?.stdout, "");
    Ok(())
}
