//! Each way in which the adb server, `setprop` and `settings` say no. The replies are made up, in
//! the words of their source code.

use std::{io::Cursor, sync::Arc};

use nxready_adb::{Client, Connecting, Connector, Stream, parse_devices};
use nxready_core::{
    Error, ErrorKind,
    android::Device,
    workflow::{DEFAULT_TIMEOUT, Wishes},
};
use nxready_sim::{Behaviour, Reply};

use crate::world::*;

/// A server that says this, whatever it is asked.
struct Says(String);

impl Connector for Says {
    fn connect(&self) -> Connecting<'_> {
        let stream = tokio::io::join(Cursor::new(self.0.clone().into_bytes()), tokio::io::sink());
        Box::pin(async { Ok(Box::new(stream) as Box<dyn Stream>) })
    }

    fn describe(&self) -> String {
        "a test".into()
    }
}

async fn error_when_the_server_says(bytes: String) -> Error {
    let client = Client::new(Arc::new(Says(bytes)), DEFAULT_TIMEOUT);
    Device::new(&client, &parse_devices("A1 device")[0])
        .run(&["true"])
        .await
        .unwrap_err()
}

macro_rules! server_failures {
    ($($name:ident: $text:literal => $remedy:literal,)*) => {$(
        #[tokio::test]
        async fn $name() {
            let error = error_when_the_server_says(format!("FAIL{:04x}{}", $text.len(), $text)).await;
            assert_eq!(error.kind, ErrorKind::Disconnected);
            assert!(error.remedy.contains($remedy) && !error.message.contains('\n'), "{error:?}");
        }
    )*};
}

server_failures! {
    device_not_found: "device 'A1' not found" => "cable",
    no_such_transport_id: "no device with transport id '3'" => "cable",
    no_devices: "no devices/emulators found" => "cable",
    device_offline: "device offline" => "cable",
    still_connecting: "device still connecting" => "wait",
    still_authorizing: "device still authorizing" => "wait",
    closed: "closed" => "cable",
    unauthorized: "device unauthorized.\nThis adb server's $ADB_VENDOR_KEYS is not set\nTry 'adb kill-server' if that seems wrong.\nOtherwise check for a confirmation dialog on your device." => "Allow USB debugging",
    // It stands in for "not found" whenever any other handset lacks permission.
    insufficient_permissions: "insufficient permissions for device: missing udev rules?\nSee [x] for more information" => "cable",
    more_than_one_device: "more than one device/emulator" => "Platform Tools",
    more_than_one_with_the_serial: "more than one device with serial A1" => "Platform Tools",
    unknown_host_service: "unknown host service 'transport-id:3'" => "Platform Tools",
}

#[tokio::test]
async fn another_program_on_adbs_port_is_not_taken_for_adb() {
    let error = error_when_the_server_says("HTTP/1.1 400 Bad Request\r\n".into()).await;
    assert!(error.kind == ErrorKind::Unreadable && error.message.contains("HTTP"));
}

#[tokio::test]
async fn a_reply_that_ends_early_is_a_lost_connection() {
    for bytes in ["", "OK", "FAIL00", "OKAY", "OKAYOKAY"] {
        assert_eq!(
            error_when_the_server_says(bytes.into()).await.kind,
            ErrorKind::Disconnected,
            "{bytes}"
        );
    }
}

macro_rules! refused_writes {
    ($($name:ident: $command:literal says $reply:expr => $shown:literal,)*) => {$(
        #[tokio::test(start_paused = true)]
        async fn $name() {
            let (phone, ada) = world(nx_phone_with(|state| state.on($command, Behaviour::Reply($reply))));
            let start = phone.snapshot();
            let error = ada.prepare_only(Wishes { keep_awake: true, ..nx() }).await.report.error.unwrap();
            assert!(error.kind == ErrorKind::Refused && error.message.contains($shown), "{error}");
            assert_eq!(phone.snapshot(), start);
        }
    )*};
}

refused_writes! {
    setprop_on_android_7: "setprop debug" says Reply::default() => "reads back as blank",
    setprop_on_android_8: "setprop debug" says Reply::error(1, "setprop: failed to set property 'N' to 'V'") => "failed to set",
    setprop_on_android_11: "setprop debug" says Reply::error(1, "Failed to set property 'N' to 'V'.\nSee dmesg for error reason.") => "Failed to set",
    setprop_too_long: "setprop debug" says Reply::error(1, "Value 'V' is too long, 92 bytes vs a max of 92") => "too long",
    setprop_usage_on_stdout: "setprop debug" says Reply::line("usage: setprop NAME VALUE").with_exit(1) => "usage",
    settings_on_android_10: "settings put" says Reply::error(255, "Security exception: Permission denial: writing to settings requires:android.permission.WRITE_SECURE_SETTINGS") => "WRITE_SECURE_SETTINGS",
    settings_on_android_11: "settings put" says Reply::error(255, "\nException occurred while executing 'put':\njava.lang.SecurityException: Permission denial, must have one of: [x]\n\tat a.b(C.java:1)") => "must have one of",
    settings_service_missing: "settings put" says Reply::error(20, "cmd: Can't find service: settings") => "Can't find service",
}
