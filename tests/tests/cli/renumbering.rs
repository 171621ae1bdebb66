//! A real server restarts in the middle of a command, and gives our transport id to another handset.

use std::time::Duration;

use anyhow::{Context, Result};
use nxready_adb::{Error, Transport};
use nxready_e2e::Attached;
use nxready_sim::{Handset, profiles};

use crate::desk::*;

/// Restarts the server so that `other` connects first, and takes the id that the desk's phone had.
async fn renumber(desk: &mut Desk, other: &Handset) -> Result<Attached> {
    let id_of = async |cable: &Attached| {
        anyhow::Ok(cable.settle().await?.context("unplugged")?.transport_id)
    };
    let id = id_of(&desk.cable).await?;
    desk.rig.server.kill();
    desk.phone.unplug();
    desk.rig.server.restart().await?;
    let cable = desk.rig.server.attach(other).await?;
    assert_eq!(id_of(&cable).await?, id);
    desk.phone.replug();
    desk.cable.settle().await?;
    Ok(cable)
}

async fn every_kind_of_stream(adb: &Transport) -> [Option<Error>; 5] {
    let exec = adb.exec_with_input("cat", &b"x"[..], 1, Duration::from_secs(1), |_| {});
    [
        exec.await.err(),
        adb.shell("setprop debug.x 1").await.err(),
        adb.spawn("cat").await.err(),
        adb.push("/data/local/tmp/x", 0o644, b"x").await.err(),
        adb.pull("/data/local/tmp/x", 1).await.err(),
    ]
}

#[tokio::test]
async fn no_stream_follows_an_old_transport_id() -> Result<()> {
    let mut desk = Desk::new().await?;
    let adb = desk.cable.transport().await?;
    let other = Handset::new(profiles::nx_phone());
    let _cable = renumber(&mut desk, &other).await?;
    for error in every_kind_of_stream(&adb).await {
        assert_eq!(error, Some(Error::ServerRestarted));
    }
    assert_eq!(other.commands(), [""; 0]);
    assert_eq!(desk.cable.transport().await?.shell("true").await?.exit, 0);
    Ok(())
}

/// The command is paused from the moment that the handset has been sent `after`.
#[cfg(unix)]
async fn interrupted(line: &str, after: &'static str) -> Result<(Desk, serde_json::Value)> {
    use std::process::Stdio;

    use nxready_e2e::{PATIENCE, wait_until};
    use tokio::time::timeout;

    use crate::wrapping::signal;
    let mut desk = Desk::new().await?;
    let mut command = desk.call(&format!("--json -s {} {line}", desk.cable.serial()))?;
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (id, mut to_pause) = (child.id(), child.id());
    desk.phone.intercept(move |step| {
        if step.request.to_string().starts_with(after) {
            signal(to_pause.take(), "STOP").ok();
        }
        nxready_sim::Action::Proceed
    });
    let has_come = || desk.phone.commands().iter().any(|it| it.starts_with(after));
    wait_until(after, has_come).await?;
    // Its reply has time to wait in the paused program's socket while this goes through.
    desk.cable.transport().await?.shell("true").await?;

    let other = Handset::new(profiles::nx_phone().with_serial("OTHER"));
    let _cable = renumber(&mut desk, &other).await?;
    signal(id, "CONT")?;
    let output = timeout(PATIENCE, child.wait_with_output()).await??;
    let is_introduction = |it: &String| it == "getprop" || it.ends_with("boot_id");
    assert!(
        other.commands().iter().all(is_introduction),
        "{:?}",
        other.commands()
    );
    assert_eq!(output.status.code(), Some(3), "{line}: {output:?}");
    Ok((desk, serde_json::from_slice(&output.stdout)?))
}

#[cfg(unix)]
#[tokio::test]
async fn an_app_is_never_judged_by_another_handsets_processes() -> Result<()> {
    for line in ["launch -p APP", "rehearse -p APP"] {
        let (_, json) = interrupted(line, "am start").await?;
        assert_eq!(json["error"]["kind"], "disconnected", "{line}");
    }
    Ok(())
}

#[cfg(unix)]
#[tokio::test]
async fn a_write_never_lands_on_another_handset() -> Result<()> {
    let start = Handset::new(profiles::nx_phone()).snapshot();
    let (desk, _) = interrupted("prepare", "{ fsync").await?;
    desk.run(&format!("restore -s {}", desk.cable.serial()), 0)
        .await?;
    assert_eq!(desk.phone.snapshot(), start);
    Ok(())
}
