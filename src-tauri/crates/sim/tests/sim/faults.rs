//! The lock, the interceptor, and the quirks that reach every command.

use std::sync::mpsc;
use std::time::Duration;

use nxready_adb::{Error, ShellEvent};
use nxready_sim::{Action, Behaviour, Channel, Reply, When};
use tokio::time::sleep;

use crate::{LOCK, Phone, take_lock};

#[tokio::test(start_paused = true)]
async fn the_lock_has_one_holder_and_ends_with_its_stream_or_its_silence() {
    let phone = Phone::new();
    let adb = phone.adb().await;
    let mut holder = take_lock(&adb).await.unwrap();
    assert!(take_lock(&adb).await.is_none());
    holder.write_stdin(b"\n").await.unwrap();
    assert_eq!(
        holder.next().await.unwrap(),
        ShellEvent::Stdout(b"held\n".into())
    );
    drop(holder);
    let _silent = take_lock(&adb).await.unwrap();
    sleep(Duration::from_secs(61)).await;
    let _cut_off = take_lock(&adb).await.unwrap();
    phone.handset.reboot();
    assert!(take_lock(&phone.adb().await).await.is_some());
}

#[tokio::test(start_paused = true)]
async fn a_break_before_a_command_prevents_it_and_one_after_loses_only_the_reply() {
    for (when, value) in [(When::Before, "null\n"), (When::After, "1\n")] {
        for action in [Action::Hang, Action::Unplug, Action::Reboot] {
            let phone = Phone::new();
            phone
                .handset
                .intercept(move |step| match step.when == when {
                    true => action,
                    false => Action::Proceed,
                });
            let error = phone
                .adb()
                .await
                .shell("settings put global k 1; echo done")
                .await;
            match error.unwrap_err() {
                Error::Timeout { heard, .. } => assert!(action == Action::Hang && heard.is_empty()),
                error => assert!(action != Action::Hang && error == Error::Disconnected),
            }
            phone.handset.stop_intercepting();
            phone.handset.replug();
            assert_eq!(
                phone.out("settings get global k").await,
                value,
                "{when:?} {action:?}"
            );
        }
    }
}

#[tokio::test(start_paused = true)]
async fn each_request_has_one_step_before_and_one_after() {
    let phone = Phone::new();
    let (seen, steps) = mpsc::channel();
    phone.handset.intercept(move |step| {
        seen.send((step.when, step.request.to_string())).unwrap();
        Action::Proceed
    });
    let adb = phone.adb().await;
    let _lock = take_lock(&adb).await;
    adb.push("/sdcard/a", 0o644, b"a").await.unwrap();
    adb.pull("/sdcard/a", 1).await.unwrap();
    let requests = [LOCK, "push /sdcard/a", "pull /sdcard/a"];
    let expected = requests.map(|it| [When::Before, When::After].map(|when| (when, it.to_owned())));
    assert_eq!(steps.try_iter().collect::<Vec<_>>(), expected.concat());
    assert_eq!(phone.handset.commands(), requests);
}

#[tokio::test(start_paused = true)]
async fn an_old_adbd_mixes_the_outputs_and_adds_its_noise() {
    let phone = Phone::with(|state| {
        state.quirks.no_shell_v2 = true;
        state.quirks.crlf = true;
        state.quirks.linker_chatter = Some(Channel::Stderr);
    });
    let (stdout, stderr, exit) = phone.run("echo a; nothing").await;
    assert!(stdout.starts_with("WARNING: linker: "), "{stdout}");
    assert!(stdout.ends_with("\r\na\r\n/system/bin/sh: nothing: inaccessible or not found\r\n"));
    assert_eq!((stderr.as_str(), exit), ("", 127));
}

#[tokio::test(start_paused = true)]
async fn a_password_prompt_is_heard_and_then_waits() {
    let phone = Phone::with(|state| state.quirks.password_prompt = true);
    let error = phone.adb().await.shell("true").await.unwrap_err();
    assert!(matches!(error, Error::Timeout { heard, .. } if heard.contains("verify password")));
}

#[tokio::test(start_paused = true)]
async fn overrides_replace_hang_and_flood_a_program() {
    let phone = Phone::with(|state| {
        state.on_next(
            1,
            "getprop ro.serialno",
            Behaviour::Reply(Reply::line("canned")),
        );
        state.on("pidof", Behaviour::Hang);
        state.on("ps", Behaviour::Flood);
    });
    let twice = phone
        .out("getprop 'ro.serialno'; getprop ro.serialno")
        .await;
    assert_eq!(twice, "canned\nDEMO-NX-PHONE\n");
    let adb = phone.adb().await;
    assert!(matches!(
        adb.shell("pidof x").await,
        Err(Error::Timeout { .. })
    ));
    assert!(matches!(
        adb.shell("ps -A").await,
        Err(Error::TooLarge { .. })
    ));
}
