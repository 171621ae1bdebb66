//! The wizard among this computer's other programs: adb, the browser, and a second start of itself.

use std::{fs, path::Path};

use anyhow::Result;
use nxready_e2e::{Rig, Run, desktop_path, wait_until};
use nxready_sim::profiles;

use crate::harness::{Computer, Scene};

fn lines_of(calls: &Path) -> Vec<String> {
    let text = fs::read_to_string(calls).unwrap_or_default();
    text.lines().map(Into::into).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_chosen_adb_is_asked_for_a_server_once_for_each_click() -> Result<()> {
    // The one on PATH keeps the wizard from finding this computer's real adb.
    let computer = Computer::bare()?
        .set("NXREADY_ADB", "")
        .with_bin_on_path()?;
    computer.install_recorder("adb")?;
    let calls = computer.install_recorder("adb-chosen")?;
    let adb = computer.path("bin/adb-chosen");
    let starts = || {
        lines_of(&calls)
            .iter()
            .filter(|it| it.ends_with("start-server"))
            .count()
    };

    let wizard = computer.open_wizard(&[]).await?;
    wizard.go_to("Connect a device").await?;
    wizard.click("Choose adb").await?;
    wizard.pick_file("Choose adb", &adb).await?;
    wait_until("the first start", || starts() == 1).await?;
    wizard.click("Start the server").await?;
    wait_until("the second start", || starts() == 2).await
}

#[tokio::test(flavor = "multi_thread")]
async fn links_and_the_log_open_outside_the_window() -> Result<()> {
    let computer = Computer::bare()?.with_bin_on_path()?;
    let calls = computer.install_recorder("xdg-open")?;
    let wizard = computer.open_wizard(&[]).await?;

    let link = "const link = document.querySelector('main a[href^=https]'); link.click(); return link.href";
    wizard.sees("Choose its folder").await?;
    let address = wizard.run_script(link).await?;
    wait_until("the browser", || {
        lines_of(&calls).iter().any(|it| *it == address)
    })
    .await?;

    wizard.go_to("Settings").await?;
    wizard.click("Show the log").await?;
    let logs = computer.path("data/logs");
    wait_until("the file manager", || {
        lines_of(&calls).iter().any(|it| *it == *logs)
    })
    .await?;
    assert!(logs.join("wizard.log").is_file());
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_start_reaches_the_first_and_its_demo_hides_no_real_change() -> Result<()> {
    let scene = Scene::with(profiles::nx_phone()).await?;
    let (wizard, at_the_start) = (&scene.wizard, scene.handset.snapshot());
    wizard.go_to("NX statistics").await?;
    wizard.click("Set mode 2").await?;
    wizard.sees_in("header", "Restore settings 1").await?;

    assert_eq!(wizard.start_again(&["--demo"]).await?.exit, Some(0));
    wizard
        .sees_in("header", "These devices are simulated")
        .await?;
    wizard.sees_in("header", "Restore settings 0").await?;

    wizard.close().await?;
    scene.wizard.leave_by("Restore and close").await?;
    assert_eq!(scene.handset.snapshot(), at_the_start);
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn with_no_display_it_says_so_and_names_the_command() -> Result<()> {
    let rig = Rig::start().await?;
    let mut wizard = rig.computer.command(desktop_path()?);
    wizard.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    // Wayland would look for a socket there.
    wizard.env("XDG_RUNTIME_DIR", rig.computer.folder());
    let run = Run::of(&mut wizard).await?;
    assert_eq!(run.exit, Some(2), "{}", run.stderr);
    assert!(run.stderr.contains("needs a desktop") && run.stderr.contains("`nxready`"));
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn the_webview_is_told_not_to_act_on_f5() -> Result<()> {
    let computer = Computer::bare()?;
    let wizard = computer.open_wizard(&[]).await?;
    let press = "const keys = { key: 'F5', bubbles: true, cancelable: true };
        return document.body.dispatchEvent(new KeyboardEvent('keydown', keys))";
    assert_eq!(wizard.run_script(press).await?, false);
    Ok(())
}
