//! What a wrapped command is given, and what becomes of the processes that it starts.

use std::{fs, os::unix::fs::PermissionsExt, path::Path, process::Stdio};

use anyhow::{Context, Result};
use nxready_e2e::{PATIENCE, wait_until};
use tokio::time::timeout;

use crate::{desk::*, wrapping::signal};

fn write_script(path: &Path, body: &str) -> Result<()> {
    fs::create_dir_all(path.parent().context("no folder")?)?;
    fs::write(path, format!("#!/bin/sh\n{body}\n"))?;
    Ok(fs::set_permissions(path, PermissionsExt::from_mode(0o755))?)
}

#[tokio::test]
async fn streamline_and_adb_need_not_be_on_path_and_get_our_server() -> Result<()> {
    let desk = Desk::new().await?;
    let at = |path| desk.computer().folder().join(path);
    fs::create_dir_all(at("studio/streamline/plugins/com.arm.streamline_9.9.0"))?;
    write_script(&at("studio/streamline/Streamline-cli"), "adb")?;
    write_script(&at("sdk/adb"), "echo ours $ANDROID_ADB_SERVER_PORT")?;
    write_script(&at("bin/adb"), "echo another")?;

    let mut command = desk.call("prepare -- Streamline-cli")?;
    command
        .env("PATH", at("bin"))
        .env("NXREADY_ADB", "sdk")
        .env("NXREADY_STREAMLINE", "studio");
    let port = desk.rig.server.address().port;
    assert_eq!(
        expect(&mut command, 0).await?.stdout,
        format!("ours {port}\n")
    );
    Ok(())
}

/// `./worker NAME` runs until the test's folder has gone, and `./worker NAME ACTION` traps SIGTERM.
const WORKER: &str = r#"[ $# = 2 ] && trap "$2" TERM
touch "$1.running"; while [ -e "$1.running" ]; do sleep 0.05; done"#;

#[tokio::test]
async fn a_signal_ends_every_process_of_a_script() -> Result<()> {
    let desk = Desk::new().await?;
    let before = desk.phone.snapshot();
    let folder = desk.computer().folder();
    write_script(&folder.join("worker"), WORKER)?;
    let script = format!(
        "(./worker orphan &); ./worker deaf '' & env -i PATH=\"$PATH\" ./worker bare &
         ./worker tidy 'sleep 0.5; adb shell getprop {MODE}; exit' &
         ./worker front; echo went on"
    );
    let mut command = desk.call("prepare -- sh -c")?;
    command.arg(script).stdout(Stdio::piped());
    let child = command.stderr(Stdio::null()).spawn()?;
    let names = ["orphan", "deaf", "bare", "tidy", "front"];
    let is_running = |name| folder.join(format!("{name}.running")).exists();
    wait_until("the workers", || names.into_iter().all(is_running)).await?;

    signal(child.id(), "TERM")?;
    // Each worker holds stdout, so it ends only when they all have.
    let output = timeout(PATIENCE, child.wait_with_output()).await??;
    assert_eq!(output.status.code(), Some(143));
    assert_eq!(
        output.stdout, b"2\n",
        "tidying up comes before setting back"
    );
    assert_eq!(desk.phone.snapshot(), before);
    Ok(())
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_signal_spares_a_daemon_that_the_script_started() -> Result<()> {
    let desk = Desk::new().await?;
    let folder = desk.computer().folder();
    let daemon = "touch running; while [ -e running ]; do sleep 0.05; done; touch spared";
    let script = format!(
        "setsid --fork sh -c '{daemon}' >/dev/null 2>&1
         until [ -e running ]; do sleep 0.05; done; kill $PPID; sleep 60"
    );
    expect(desk.call("prepare -- sh -c")?.arg(script), 143).await?;
    fs::remove_file(folder.join("running"))?;
    wait_until("the daemon's own end", || folder.join("spared").exists()).await
}

/// util-linux's `script` stands in for the terminal.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_command_reads_the_terminal_and_gets_a_typed_ctrl_c_once() -> Result<()> {
    use tokio::io::AsyncWriteExt;

    let desk = Desk::new().await?;
    let before = desk.phone.snapshot();
    let folder = desk.computer().folder();
    let job = "trap 'echo INT >>heard' INT; read line; echo $line >heard
        until grep -q INT heard; do sleep 0.05; done; sleep 0.5; exit 9";
    write_script(&folder.join("job"), job)?;
    let mut terminal = desk.computer().command("script");
    terminal
        .args(["-qec", r#"exec "$NXREADY" prepare -- ./job"#, "/dev/null"])
        .env("NXREADY", nxready_e2e::cli_path()?)
        .env("SHELL", "/bin/sh")
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    let mut terminal = terminal.spawn()?;
    let mut keys = terminal.stdin.take().context("no stdin")?;
    let heard = || fs::read_to_string(folder.join("heard")).unwrap_or_default();

    keys.write_all(b"typed\n").await?;
    wait_until("the line to be read", || heard() == "typed\n").await?;
    keys.write_all(b"\x03").await?;
    assert_eq!(timeout(PATIENCE, terminal.wait()).await??.code(), Some(9));
    assert_eq!(heard(), "typed\nINT\n");
    assert_eq!(desk.phone.snapshot(), before);
    Ok(())
}
