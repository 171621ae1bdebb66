//! `--all`: many handsets, of which a bad one affects only its own row.

use std::process::Stdio;

use anyhow::{Context, Result};
use nxready_e2e::{PATIENCE, Rig};
use nxready_sim::{Action, Behaviour, profiles};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    time::timeout,
};

use crate::desk::*;

#[tokio::test]
async fn the_worst_handset_decides_the_exit_code() -> Result<()> {
    let rig = Rig::start().await?;
    rig.run("check --all", 3).await?;
    let mut shelf = Vec::new();
    for (state, exit) in [
        (profiles::ready_phone().with_serial("READY"), 0),
        (profiles::nx_phone(), 4),
        (
            {
                let mut state = profiles::nx_phone().with_serial("MUTE");
                state.quirks.vkjson = nxready_sim::Vkjson::NoService;
                state.gpu.gles = None;
                state
            },
            3,
        ),
        (profiles::non_mali_phone(), 1),
    ] {
        shelf.push(rig.plug(state).await?);
        let report = rig.json("check --all", exit).await?;
        assert_eq!(each(&report["handsets"], "verdict").len(), shelf.len());
    }
    Ok(())
}

#[tokio::test]
async fn hung_flooding_and_vanishing_handsets_spoil_only_their_own_rows() -> Result<()> {
    let desk = Desk::new().await?;
    let plug = |serial| desk.rig.plug(profiles::nx_phone().with_serial(serial));
    let bad = [
        plug("HANGS").await?,
        plug("FLOODS").await?,
        plug("VANISHES").await?,
    ];
    bad[0].0.edit(|state| state.on("", Behaviour::Hang));
    bad[1].0.edit(|state| state.on("getprop", Behaviour::Flood));
    bad[2].0.intercept(|_| Action::Unplug);

    let report = desk.json("prepare --all --timeout 10", 3).await?;
    let verdict = |serial| &find(&report["handsets"], "serial", serial)["verdict"];
    assert_eq!(verdict(desk.cable.serial()), "ready");
    for (phone, cable) in &bad {
        assert_eq!(verdict(cable.serial()), "unknown");
        assert_eq!(phone.writes(), []);
    }
    Ok(())
}

#[tokio::test]
async fn a_result_is_printed_while_another_handset_still_hangs() -> Result<()> {
    let rig = Rig::start().await?;
    let (hung, _cable) = rig.plug(profiles::nx_phone().with_serial("HANGS")).await?;
    hung.edit(|state| state.on("", Behaviour::Hang));
    let (_, good) = rig.plug(profiles::ready_phone()).await?;

    let mut child = rig
        .call("check --all --timeout 3600")?
        .stdout(Stdio::piped())
        .spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("no pipe")?).lines();
    while !timeout(PATIENCE, lines.next_line())
        .await??
        .context("it ended")?
        .contains(good.serial())
    {}
    assert!(child.try_wait()?.is_none());
    Ok(())
}

#[tokio::test]
async fn a_shelf_is_prepared_and_restored_together() -> Result<()> {
    let desk = Desk::new().await?;
    let (second, _cable) = desk
        .rig
        .plug(profiles::nx_phone().with_serial("SECOND"))
        .await?;
    let snapshots = || [desk.phone.snapshot(), second.snapshot()];
    let before = snapshots();
    assert_eq!(
        each(&desk.json("prepare --all", 0).await?["handsets"], "verdict"),
        ["ready"; 2]
    );
    assert_eq!(
        desk.json("changes --all", 0).await?["handsets"][1]["connected"],
        true
    );
    desk.run("restore --all", 0).await?;
    assert_eq!(snapshots(), before);
    Ok(())
}

#[tokio::test]
async fn preparing_all_spares_a_colleagues_handset_unless_everyone_is_named() -> Result<()> {
    let desk = Desk::new().await?;
    expect(
        desk.colleague()?
            .call("prepare --mode 1")?
            .env("USER", "bob"),
        0,
    )
    .await?;
    let (free, _cable) = desk
        .rig
        .plug(profiles::nx_phone().with_serial("FREE"))
        .await?;

    let report = desk.json("prepare --all", 1).await?;
    let spared = find(&report["handsets"], "id", desk.cable.serial());
    assert!(spared["skipped"] == true && text(&spared["error"]["message"]).starts_with("bob"));
    assert_eq!(
        (desk.phone.prop(MODE), free.prop(MODE)),
        ("1".into(), "2".into())
    );

    desk.run("prepare --all --everyone", 0).await?;
    assert_eq!(desk.phone.prop(MODE), "2");
    Ok(())
}
