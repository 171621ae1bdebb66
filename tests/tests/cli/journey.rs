//! From an empty list to a capture and back.

use anyhow::Result;
use nxready_e2e::Rig;
use nxready_sim::profiles::{self, NX_APP};
use serde_json::json;

use crate::desk::*;

async fn journey(prior_mode: &str) -> Result<()> {
    let rig = Rig::start().await?;
    assert_eq!(rig.json("devices", 0).await?["handsets"], json!([]));
    assert_eq!(rig.error("check", 3).await?, "no_handset");

    let mut state = profiles::nx_phone();
    state.authorised = false;
    let (phone, cable) = rig.plug(state).await?;
    phone.set_prop(MODE, prior_mode);
    let before = phone.snapshot();
    assert_eq!(rig.handset("devices", 0).await?["state"], "unauthorized");
    assert_eq!(
        check(&rig.handset("check", 1).await?, "connection")["status"],
        "fail"
    );

    phone.authorise();
    cable.settle().await?;
    let checked = rig.handset("check -p APP", 4).await?;
    assert_eq!(checked["verdict"], "preparable");
    assert_eq!(check(&checked, "perfetto")["status"], "todo");
    assert_eq!(
        [&checked["gpu"], &checked["ddk"]],
        ["Mali-G2-Ultra-NX", "r56p0"]
    );
    assert_eq!(
        checked["capabilities"],
        json!({"nx": "yes", "timeline": "yes", "opencl": "yes", "counters": "yes"})
    );
    let apps = rig.json("apps", 0).await?;
    assert_eq!(
        find(&apps["apps"], "package", NX_APP)["activity"],
        checked["activity"]
    );
    assert_eq!(checked["activity"], format!("{NX_APP}/.MainActivity"));
    assert_eq!(phone.writes(), [], "checking must not write");

    let prepared = rig.handset("prepare -p APP --launch", 0).await?;
    assert_eq!(prepared["verdict"], "ready");
    assert!(phone.traced_running());
    let mode_at_start =
        phone.read(|state| Some(state.process(NX_APP)?.prop_at_start(MODE).to_owned()));
    assert_eq!(mode_at_start.as_deref(), Some("2"));
    rig.run("check -p APP", 0).await?;

    let open = rig.handset("changes", 0).await?;
    assert_eq!(change(&open, TRACED)["outcome"], "open");
    match prior_mode {
        "2" => assert!(change(&open, MODE).is_null()),
        _ => assert_eq!(
            [
                &change(&open, MODE)["before"],
                &change(&open, MODE)["written"]
            ],
            [prior_mode, "2"]
        ),
    }

    let restored = rig.handset("restore", 0).await?;
    assert_eq!(change(&restored, TRACED)["outcome"], "restored");
    assert_eq!(phone.snapshot(), before);
    assert_eq!(rig.handset("changes", 0).await?["changes"], json!([]));
    Ok(())
}

#[tokio::test]
async fn from_a_blank_mode() -> Result<()> {
    journey("").await
}

#[tokio::test]
async fn from_mode_0() -> Result<()> {
    journey("0").await
}

#[tokio::test]
async fn from_mode_1() -> Result<()> {
    journey("1").await
}

#[tokio::test]
async fn from_mode_2() -> Result<()> {
    journey("2").await
}

#[tokio::test]
async fn the_demo_remembers_between_runs_and_says_that_it_is_a_demo() -> Result<()> {
    let desk = Desk::new().await?;
    assert_eq!(
        each(&desk.json("devices --demo", 0).await?["handsets"], "id").len(),
        6
    );
    let run = desk.run("--demo prepare", 0).await?;
    assert!(run.stderr.contains("simulated"), "{run:?}");
    assert_eq!(
        change(&desk.handset("--demo restore", 0).await?, MODE)["outcome"],
        "restored"
    );
    assert_eq!(
        desk.phone.commands(),
        [""; 0],
        "the demo must not reach the real server"
    );
    Ok(())
}

#[tokio::test]
async fn the_goal_decides_what_counts_and_what_is_prepared() -> Result<()> {
    let desk = Desk::with(profiles::older_mali_phone()).await?;
    desk.phone.set_prop(TRACED, "0");
    assert_eq!(desk.handset("prepare", 1).await?["verdict"], "blocked");
    assert_eq!(
        check(
            &desk.handset("prepare --for counters", 0).await?,
            "perfetto"
        )["status"],
        "skip"
    );
    assert!(!desk.phone.traced_running());

    desk.run("check --for timeline", 4).await?;
    desk.run("check --for timeline --allow-preparable", 0)
        .await?;
    assert_eq!(
        each(
            &desk.handset("prepare --for timeline", 0).await?["changes"],
            "name"
        ),
        [TRACED]
    );
    Ok(())
}

#[tokio::test]
async fn the_statistics_mode_is_shown_and_toggled() -> Result<()> {
    let desk = Desk::new().await?;
    assert_eq!(desk.json("statistics", 0).await?["value"], "");
    for mode in ["2", "0", "1"] {
        assert_eq!(
            desk.json(&format!("statistics {mode}"), 0).await?["value"],
            mode
        );
        assert_eq!(desk.phone.prop(MODE), mode);
    }
    desk.run("restore", 0).await?;
    assert_eq!(desk.phone.prop(MODE), "");
    Ok(())
}

#[tokio::test]
async fn a_build_is_installed_and_launched_with_arguments() -> Result<()> {
    let desk = Desk::new().await?;
    let apk = nxready_sim::builds::Apk::new("com.example.fresh").to_bytes();
    std::fs::write(desk.computer().folder().join("fresh.apk"), apk)?;
    assert_eq!(
        desk.json("install fresh.apk", 0).await?["package"],
        "com.example.fresh"
    );

    let mut launch = desk.call("launch -p com.example.fresh -- --es cmdline")?;
    expect(launch.arg("-map 'a b'; $HOME"), 0).await?;
    let process = desk
        .phone
        .read(|state| format!("{:?}", state.process("com.example.fresh")));
    assert!(process.contains("-map 'a b'; $HOME"), "{process}");
    Ok(())
}

#[tokio::test]
async fn an_app_that_dies_at_launch_shows_its_crash_log() -> Result<()> {
    let desk = Desk::new().await?;
    let run = desk
        .run(&format!("launch -p {}", profiles::CRASHING_APP), 1)
        .await?;
    assert!(run.stdout.contains("UnsatisfiedLinkError"), "{run:?}");

    let run = desk
        .run(
            &format!("prepare --launch -p {}", profiles::CRASHING_APP),
            1,
        )
        .await?;
    assert!(
        run.stdout.contains("UnsatisfiedLinkError") && !run.stdout.contains("Ready:"),
        "{run:?}"
    );
    Ok(())
}
