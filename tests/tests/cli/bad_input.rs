//! Each failure gets its cause and a next step: never a pass, a hang or a panic.

use anyhow::Result;
use nxready_e2e::Rig;
use nxready_sim::{Action, Behaviour, Refusal, Vkjson, When, profiles};

use crate::desk::*;

#[tokio::test]
async fn no_adb_and_no_server() -> Result<()> {
    let mut rig = Rig::start().await?;
    rig.server.kill();
    for line in ["devices --json", "check --json", "restore --json"] {
        let run = expect(rig.call(line)?.env("NXREADY_ADB", "missing"), 3).await?;
        let error = &run.json()?["error"];
        assert_eq!(error["kind"], "no_server");
        assert!(text(&error["remedy"]).contains("Platform Tools"), "{error}");
    }
    Ok(())
}

#[tokio::test]
async fn a_server_is_started_when_none_answers() -> Result<()> {
    let mut rig = Rig::start().await?;
    rig.server.kill();
    rig.run("devices", 0).await?;
    assert!(
        rig.server.client().version().await.is_ok(),
        "the server must outlive the command"
    );
    Ok(())
}

#[tokio::test]
async fn a_handset_unplugged_in_the_middle_is_restored_when_it_is_back() -> Result<()> {
    let desk = Desk::new().await?;
    let before = desk.phone.snapshot();
    desk.phone.intercept(
        |step| match step.request.to_string().starts_with("setprop debug.mali") {
            true if step.when == When::After => Action::Unplug,
            _ => Action::Proceed,
        },
    );
    desk.run("prepare", 3).await?;
    desk.cable.settle().await?;
    let absent = desk.handset("changes --all", 0).await?;
    assert_eq!(absent["connected"], false);
    assert_eq!(change(&absent, MODE)["outcome"], "open");

    desk.phone.stop_intercepting();
    desk.phone.replug();
    desk.cable.settle().await?;
    desk.run("restore", 0).await?;
    assert_eq!(desk.phone.snapshot(), before);
    Ok(())
}

#[tokio::test]
async fn a_reply_that_never_comes_is_unknown() -> Result<()> {
    let desk = Desk::with(profiles::ready_phone()).await?;
    desk.phone.edit(|state| state.on("run-as", Behaviour::Hang));
    let handset = desk.handset("check -p APP --timeout 3", 3).await?;
    assert_eq!(
        [&handset["verdict"], &check(&handset, "app")["status"]],
        ["unknown"; 2]
    );
    Ok(())
}

#[tokio::test]
async fn a_gpu_that_cannot_be_read_is_unknown_and_does_not_stop_prepare() -> Result<()> {
    let desk = Desk::new().await?;
    desk.phone.edit(|state| {
        state.quirks.vkjson = Vkjson::EmptyObject;
        state.gpu.gles = None;
    });
    let handset = desk.handset("prepare", 3).await?;
    assert!(handset["gpu"].is_null() && handset["ddk"].is_null());
    assert_eq!(handset["capabilities"]["nx"], "unknown");
    assert_eq!(desk.phone.prop(MODE), "2");
    Ok(())
}

#[tokio::test]
async fn shell_characters_in_a_package_name_never_reach_the_handset() -> Result<()> {
    let desk = Desk::new().await?;
    for line in [
        "check -p a;reboot",
        "prepare -p $(id)",
        "launch -p a|b",
        "check -p APP --activity `id`",
    ] {
        assert_eq!(desk.error(line, 2).await?, "bad_input");
    }
    assert_eq!(desk.phone.commands(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_write_that_fails_with_exit_0_fails_the_check_and_undoes_the_run() -> Result<()> {
    let desk = Desk::new().await?;
    let before = desk.phone.snapshot();
    desk.phone
        .edit(|state| state.quirks.ignored_props.push(Refusal::prop(MODE)));
    assert_eq!(
        check(&desk.handset("prepare", 1).await?, "statistics")["status"],
        "fail"
    );
    assert_eq!(desk.phone.snapshot(), before);
    assert_eq!(desk.error("statistics 2", 1).await?, "refused");
    Ok(())
}

#[tokio::test]
async fn a_service_that_never_starts_is_switched_off_again() -> Result<()> {
    let desk = Desk::new().await?;
    desk.phone
        .edit(|state| state.traced = nxready_sim::Traced::KeepsCrashing);
    let before = desk.phone.snapshot();
    assert_eq!(
        check(&desk.handset("prepare", 1).await?, "perfetto")["status"],
        "fail"
    );
    assert_eq!(desk.phone.snapshot(), before);
    Ok(())
}

#[tokio::test]
async fn a_data_folder_that_cannot_be_written_means_no_write_to_the_handset() -> Result<()> {
    let desk = Desk::new().await?;
    std::fs::write(
        desk.computer().folder().join("data"),
        "a file is in the way",
    )?;
    let run = desk.run("prepare", 1).await?;
    assert!(format!("{run:?}").contains("NXREADY_DATA_DIR"), "{run:?}");
    assert_eq!(desk.phone.writes(), []);
    Ok(())
}

#[tokio::test]
async fn a_file_that_is_missing_or_is_no_apk() -> Result<()> {
    let desk = Desk::new().await?;
    std::fs::write(desk.computer().folder().join("notes.txt"), "not an app")?;
    for line in ["install missing.apk", "explain --file missing.txt"] {
        assert_eq!(desk.error(line, 2).await?, "bad_input", "{line}");
    }
    let refused = desk.json("install notes.txt", 1).await?;
    assert_eq!(refused["code"], "INSTALL_PARSE_FAILED_NOT_APK");
    Ok(())
}
