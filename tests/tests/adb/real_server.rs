//! Our client, through a real adb server, to a simulated handset.

use anyhow::Result;
use nxready_adb::{DeviceState, Error};
use nxready_e2e::{PATIENCE, Rig, Run, noise, wait_until};
use nxready_sim::{Action, TMP, profiles};

#[tokio::test]
async fn outputs_and_exit_code_arrive_apart() -> Result<()> {
    let rig = Rig::start().await?;
    let (_, phone) = rig.plug(profiles::nx_phone()).await?;
    let output = phone
        .transport()
        .await?
        .shell("echo out; echo err >&2; exit 7")
        .await?;
    assert_eq!(
        (output.stdout, output.stderr, output.exit),
        (b"out\n".into(), b"err\n".into(), 7)
    );
    Ok(())
}

#[tokio::test]
async fn an_adbd_without_shell_v2_still_gives_an_exit_code() -> Result<()> {
    let rig = Rig::start().await?;
    let mut old = profiles::nx_phone();
    old.set_android(6);
    let (_, phone) = rig.plug(old).await?;
    let output = phone
        .transport()
        .await?
        .shell("echo err >&2; false")
        .await?;
    assert_eq!((output.stdout, output.exit), (b"err\n".into(), 1));
    Ok(())
}

#[tokio::test]
async fn binary_data_survives_push_pull_the_shell_and_an_install() -> Result<()> {
    let rig = Rig::start().await?;
    let (handset, phone) = rig.plug(profiles::nx_phone()).await?;
    let (adb, path, data) = (
        phone.transport().await?,
        format!("{TMP}/d/noise"),
        noise(3 << 20),
    );
    adb.push(&path, 0o644, &data).await?;
    assert!(handset.file(&path).is_some_and(|stored| stored == data));
    assert!(adb.pull(&path, data.len()).await? == data);
    assert!(adb.shell(&format!("cat {path}")).await?.stdout == data);

    let apk = nxready_sim::builds::Apk::new("com.example.new")
        .file("assets/noise", data)
        .to_bytes();
    let (size, command) = (
        apk.len() as u64,
        format!("cmd package install -S {}", apk.len()),
    );
    assert_eq!(
        adb.exec_with_input(&command, &apk[..], size, PATIENCE, |_| {})
            .await?,
        b"Success\n"
    );
    assert!(handset.state().package("com.example.new").is_some());
    Ok(())
}

#[tokio::test]
async fn the_adb_command_itself_takes_the_simulator_for_a_handset() -> Result<()> {
    let rig = Rig::start().await?;
    let (handset, _phone) = rig.plug(profiles::nx_phone()).await?;
    let adb = async |args: &[&str]| {
        Run::of(
            rig.server
                .adb()
                .current_dir(rig.computer.folder())
                .args(args),
        )
        .await
    };
    assert_eq!(
        adb(&["shell", "getprop", "ro.product.model"]).await?.stdout,
        "Demo NX Phone\n"
    );
    assert_eq!(adb(&["shell", "pidof", "traced"]).await?.exit, Some(1));
    std::fs::write(rig.computer.folder().join("sent"), "content")?;
    assert_eq!(adb(&["push", "sent", TMP]).await?.exit, Some(0));
    assert_eq!(
        handset.file(&format!("{TMP}/sent")),
        Some(b"content".into())
    );
    adb(&["pull", &format!("{TMP}/sent"), "back"]).await?;
    assert_eq!(
        std::fs::read(rig.computer.folder().join("back"))?,
        b"content"
    );
    Ok(())
}

#[tokio::test]
async fn the_list_follows_a_handset_through_its_life_and_a_restart_of_the_server() -> Result<()> {
    let mut rig = Rig::start().await?;
    let mut tracker = rig.server.client().track_devices().await?;
    assert_eq!(tracker.next().await?, []);
    let (handset, phone) = rig.plug(profiles::waiting_phone()).await?;
    let state = async || anyhow::Ok(phone.settle().await?.map(|row| row.state));
    assert_eq!(state().await?, Some(DeviceState::Unauthorized));
    let refusal = phone.transport().await?.shell("true").await;
    assert!(matches!(refusal, Err(Error::Refused(why)) if why.starts_with("device unauthorized")));

    handset.authorise();
    while !tracker
        .next()
        .await?
        .iter()
        .any(|row| row.model.as_deref() == Some("Demo_New_Phone"))
    {}
    handset.unplug();
    assert_eq!(state().await?, None);
    handset.replug();
    assert_eq!(state().await?, Some(DeviceState::Device));

    rig.server.kill();
    assert!(matches!(
        rig.server.client().version().await,
        Err(Error::NoServer { .. })
    ));
    rig.server.restart().await?;
    assert_eq!(phone.transport().await?.shell("true").await?.exit, 0);
    Ok(())
}

#[tokio::test]
async fn a_reboot_in_mid_command_is_a_lost_connection_and_the_handset_returns() -> Result<()> {
    let rig = Rig::start().await?;
    let (handset, phone) = rig.plug(profiles::nx_phone()).await?;
    for _ in 0..5 {
        let adb = phone.transport().await?;
        assert_eq!(adb.shell("true").await?.exit, 0);
        handset.intercept(|_| Action::Reboot);
        assert!(adb.shell("true").await.is_err());
        handset.stop_intercepting();
    }
    Ok(())
}

#[tokio::test]
async fn closing_a_stream_ends_its_command() -> Result<()> {
    let rig = Rig::start().await?;
    let (handset, phone) = rig.plug(profiles::nx_phone()).await?;
    let line = format!("{{ flock -n 9 && echo locked && cat; }} 9<{TMP}");
    let mut holder = phone.transport().await?.spawn(&line).await?;
    holder.next().await?;
    assert!(handset.try_lock(TMP).is_none());
    drop(holder);
    wait_until("the lock to be free", || handset.try_lock(TMP).is_some()).await
}
