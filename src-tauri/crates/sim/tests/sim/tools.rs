//! What the device tools print and do.

use std::time::Duration;

use nxready_sim::profiles::{CRASHING_APP, NX_APP, RELEASE_APP, TWO_LAUNCHER_APP};
use nxready_sim::{Costs, Refusal, SettingsGuard, Write};
use tokio::time::{Instant, sleep};

use crate::Phone;

const MODE: &str = "debug.mali.statistics_mode";
const SECOND: Duration = Duration::from_secs(1);

#[tokio::test(start_paused = true)]
async fn a_blank_property_is_listed_and_an_unset_one_is_not_yet_their_snapshots_are_equal() {
    let phone = Phone::new();
    let before = phone.handset.snapshot();
    assert!(!phone.out("getprop").await.contains(MODE));
    phone.out(&format!("setprop {MODE} ''")).await;
    assert!(
        phone
            .out("getprop")
            .await
            .contains(&format!("[{MODE}]: []\n"))
    );
    assert_eq!(phone.out(&format!("getprop {MODE}")).await, "\n");
    assert_eq!(phone.handset.snapshot(), before);
    assert_eq!(
        phone.handset.writes(),
        [Write::Prop {
            name: MODE.into(),
            value: "".into()
        }]
    );
}

#[tokio::test(start_paused = true)]
async fn each_android_version_refuses_a_property_in_its_own_way() {
    for (android, stderr, exit) in [
        (7, "", 0),
        (10, "setprop: failed to set property 'debug.x' to '1'\n", 1),
        (
            11,
            "Failed to set property 'debug.x' to '1'.\nSee dmesg for error reason.\n",
            1,
        ),
    ] {
        let phone = Phone::with(|state| {
            state.set_android(android);
            state
                .quirks
                .refused_props
                .push(Refusal::value("debug.x", "1"));
        });
        phone.out("setprop debug.x 2").await;
        assert_eq!(
            phone.run("setprop debug.x 1").await,
            (String::new(), stderr.into(), exit)
        );
        assert_eq!(phone.handset.prop("debug.x"), "2");
    }
}

#[tokio::test(start_paused = true)]
async fn traced_starts_late_outlives_a_blank_and_stops_on_zero() {
    let phone = Phone::new();
    phone.out("setprop persist.traced.enable 1").await;
    assert_eq!(phone.run("pidof traced").await.2, 1);
    sleep(SECOND).await;
    assert_eq!(phone.out("getprop init.svc.traced").await, "running\n");
    phone
        .out("setprop persist.traced.enable ''; sleep 1; pidof traced")
        .await;
    phone.out("setprop persist.traced.enable 0").await;
    assert_eq!(phone.out("getprop init.svc.traced").await, "stopping\n");
    sleep(SECOND).await;
    assert!(!phone.handset.traced_running());
}

#[tokio::test(start_paused = true)]
async fn a_reboot_keeps_only_persistent_properties_settings_and_synced_files() {
    let phone = Phone::new();
    let boot_id = "cat /proc/sys/kernel/random/boot_id";
    let first_boot = phone.out(boot_id).await;
    phone
        .out("setprop debug.x 1; setprop persist.traced.enable 1; settings put global k v")
        .await;
    phone
        .out("echo a >/data/local/tmp/a; sync; echo b >/data/local/tmp/b")
        .await;
    phone.handset.reboot();
    assert_ne!(phone.out(boot_id).await, first_boot);
    assert_eq!(
        phone.out("getprop debug.x; settings get global k").await,
        "\nv\n"
    );
    assert_eq!(phone.out("cat /data/local/tmp/*").await, "a\n");
    assert!(phone.handset.traced_running());
}

#[tokio::test(start_paused = true)]
async fn settings_tell_absent_from_blank_and_a_brand_can_refuse_them() {
    let phone = Phone::new();
    let line = "settings get global k; settings put global k ''; settings get global k; \
                settings delete global k; settings --user 10 get system screen_off_timeout";
    assert_eq!(phone.out(line).await, "null\n\nDeleted 1 rows\nnull\n");
    phone
        .handset
        .edit(|state| state.quirks.settings_guard = Some(SettingsGuard::Xiaomi));
    let (_, stderr, exit) = phone.run("settings put global k 1").await;
    assert!(
        stderr.starts_with("\nException occurred while executing 'put':\n"),
        "{stderr}"
    );
    assert_eq!((exit, phone.handset.setting("global/k")), (255, None));
}

#[tokio::test(start_paused = true)]
async fn run_as_names_what_is_wrong_with_the_package() {
    let phone = Phone::new();
    assert!(
        phone
            .out(&format!("run-as {NX_APP} --user 0 id"))
            .await
            .starts_with("uid=102")
    );
    for (call, error) in [
        ("no.such", "unknown package: no.such"),
        (RELEASE_APP, "package not debuggable: "),
        ("com.android.settings", "package not an application: "),
        (
            &format!("{NX_APP} --user 10"),
            "couldn't stat /data/user/10/",
        ),
    ] {
        let (_, stderr, exit) = phone.run(&format!("run-as {call} true")).await;
        assert!(
            exit == 1 && stderr.starts_with(&format!("run-as: {error}")),
            "{stderr}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_gatord_under_an_apps_uid_can_be_killed_only_through_run_as() {
    let phone = Phone::new();
    let pid = phone.handset.edit(|state| state.start_gatord_for(NX_APP));
    assert!(!phone.out("ps").await.contains("gatord"));
    assert!(phone.out("ps -A | grep gatord").await.starts_with("u0_a"));
    assert_eq!(phone.run(&format!("kill {pid}")).await.2, 1);
    phone.out(&format!("run-as {NX_APP} kill {pid}")).await;
    assert_eq!(phone.run("pidof gatord").await.2, 1);
    assert_eq!(phone.handset.prop("security.perf_harden"), "0");
}

#[tokio::test(start_paused = true)]
async fn two_launchers_resolve_to_the_chooser() {
    let phone = Phone::new();
    let ask = async |call| {
        phone
            .out(&format!("cmd package {call} {TWO_LAUNCHER_APP}"))
            .await
    };
    assert!(
        ask("resolve-activity --brief")
            .await
            .ends_with(".ResolverActivity\n")
    );
    assert_eq!(
        ask("query-activities --components --user 0")
            .await
            .lines()
            .count(),
        2
    );
    assert_eq!(
        ask("resolve-activity --user 10").await,
        "No activity found\n"
    );
}

#[tokio::test(start_paused = true)]
async fn an_app_keeps_the_properties_of_its_start_until_it_is_restarted() {
    let phone = Phone::new();
    let start = async |flags| {
        let reply = phone
            .out(&format!("am start -W {flags} -n {NX_APP}/.MainActivity"))
            .await;
        (
            reply,
            phone
                .handset
                .state()
                .process(NX_APP)
                .unwrap()
                .prop_at_start(MODE)
                .to_owned(),
        )
    };
    assert_eq!(start("").await.1, "");
    phone.handset.set_prop(MODE, "2");
    let (reply, mode) = start("").await;
    assert!(
        reply.contains("Warning: Activity not started") && mode.is_empty(),
        "{reply}"
    );
    let (reply, mode) = start("-S --es cmdline 'a b'").await;
    assert!(
        reply.contains("LaunchState: COLD") && mode == "2",
        "{reply}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_missing_activity_exits_0_through_android_14() {
    let phone = Phone::with(|state| state.set_android(14));
    assert!(
        phone
            .out(&format!("am start -W -n {NX_APP}/.No"))
            .await
            .contains("Error type 3")
    );
}

#[tokio::test(start_paused = true)]
async fn a_crash_ends_the_process_and_fills_the_crash_buffer() {
    let phone = Phone::new();
    phone
        .out(&format!(
            "am start -n {CRASHING_APP}/.MainActivity && pidof {CRASHING_APP}"
        ))
        .await;
    sleep(SECOND).await;
    assert_eq!(phone.run(&format!("pidof {CRASHING_APP}")).await.2, 1);
    assert!(
        phone
            .out("logcat -b crash -d -t 50")
            .await
            .contains("UnsatisfiedLinkError")
    );
}

#[tokio::test(start_paused = true)]
async fn each_install_gives_a_new_path_and_a_downgrade_fails() {
    let phone = Phone::new();
    let install = async |version_code| {
        let apk = nxready_sim::builds::Apk::new(NX_APP)
            .version(version_code, "1")
            .padding(1 << 20)
            .to_bytes();
        let size = apk.len() as u64;
        let command = format!("cmd package install -r -t -S {size}");
        let adb = phone.adb().await;
        let reply = adb
            .exec_with_input(&command, &apk[..], size, SECOND, |_| {})
            .await
            .unwrap();
        (
            String::from_utf8(reply).unwrap(),
            phone.out(&format!("pm path {NX_APP}")).await,
        )
    };
    let (first, second, older) = (install(50).await, install(50).await, install(1).await);
    assert_eq!(
        (first.0.as_str(), second.0.as_str()),
        ("Success\n", "Success\n")
    );
    assert_ne!(first.1, second.1);
    assert!(
        older
            .0
            .starts_with("Failure [INSTALL_FAILED_VERSION_DOWNGRADE")
    );
    assert_eq!(older.1, second.1);
}

#[tokio::test(start_paused = true)]
async fn vkjson_is_json_of_a_real_size_with_float_numbers_and_its_modelled_cost() {
    let phone = Phone::with(|state| state.costs = Costs::MODELLED);
    let started = Instant::now();
    let dump = phone.out("cmd gpu vkjson").await;
    assert_eq!(started.elapsed(), Duration::from_millis(10 + 15 + 40 + 300));
    assert!(dump.len() > 30_000 && dump.contains("\"driverVersion\" : 234881024.0"));
    let dump: serde_json::Value = serde_json::from_str(&dump).unwrap();
    assert_eq!(
        dump["devices"][0]["driverProperties"]["driverName"],
        "Mali-G2-Ultra-NX MC16"
    );
}

#[tokio::test(start_paused = true)]
async fn files_can_be_pushed_swapped_in_pulled_and_removed_without_a_trace() {
    let phone = Phone::new();
    let (before, adb) = (phone.handset.snapshot(), phone.adb().await);
    let (folder, content) = ("/data/local/tmp/d", vec![7; 200_000]);
    phone.out(&format!("mkdir -p {folder}")).await;
    adb.push(&format!("{folder}/a"), 0o644, &content)
        .await
        .unwrap();
    phone
        .out(&format!("sync && mv -f {folder}/a {folder}/b && sync"))
        .await;
    assert_eq!(
        adb.pull(&format!("{folder}/b"), 1 << 20).await.unwrap(),
        content
    );
    let missing = adb.pull(&format!("{folder}/a"), 1 << 20).await.unwrap_err();
    assert_eq!(
        missing.to_string(),
        "open failed: No such file or directory"
    );
    assert!(
        phone
            .run(&format!("rmdir {folder}"))
            .await
            .1
            .contains("Directory not empty")
    );
    phone
        .out(&format!("rm -f {folder}/a {folder}/b && rmdir {folder}"))
        .await;
    assert_eq!(phone.handset.snapshot(), before);
    assert!(
        adb.push("/data/a", 0o644, b"")
            .await
            .unwrap_err()
            .to_string()
            .contains("denied")
    );
}
