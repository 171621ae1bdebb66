//! What one maker's Android says differently from the others. The properties are made up to match
//! real phones'.

use std::fs;

use nxready_core::{
    checks::{Check, CheckId, Request, Status, Verdict},
    workflow::{InstallReport, Wishes},
};
use nxready_sim::{
    Screen, SettingsGuard, State,
    profiles::{self, NX_APP},
};

use crate::world::*;

const MIUI: &str = "ro.miui.ui.version.name";
const SECURITY_SWITCH: &str = "persist.security.adbinput";
const SWITCH_NAME: &str = "USB debugging (Security settings)";

fn phone(brand: &str, props: &[(&str, &str)]) -> State {
    nx_phone_with(|state| {
        state.set_brand(brand);
        for (name, value) in props {
            state.set_prop(name, value);
        }
    })
}

async fn permissions(state: State) -> Check {
    let report = world(state).1.check_only(&Request::default()).await;
    check_of(&report, CheckId::Permissions).clone()
}

async fn install(state: State) -> InstallReport {
    let (_, ada) = world(state);
    let path = ada.data().path().join("app.apk");
    fs::write(
        &path,
        nxready_sim::builds::Apk::new("com.example.new").to_bytes(),
    )
    .unwrap();
    ada.install_only(&[path]).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_makers_system_is_known_under_any_brand() {
    for (prop, switch) in [
        (MIUI, SWITCH_NAME),
        ("ro.mi.os.version.name", SWITCH_NAME),
        ("ro.build.version.oplusrom", "permission monitoring"),
        ("ro.vivo.os.name", "simulated input"),
    ] {
        let check = permissions(phone("other", &[(prop, "V1")])).await;
        assert!(check.remedy.unwrap().contains(switch), "{prop}");
    }
    let blank = permissions(phone("other", &[(MIUI, "")])).await;
    assert_eq!(blank.status, Status::Pass);
}

#[tokio::test(start_paused = true)]
async fn xiaomis_switch_is_on_off_or_unknown() {
    for (value, status, finding) in [
        ("1", Status::Pass, "is on"),
        ("0", Status::Warn, "is off"),
        ("", Status::Warn, "can pass every other check"),
    ] {
        let check = permissions(phone(
            "blackshark",
            &[(MIUI, "V130"), (SECURITY_SWITCH, value)],
        ))
        .await;
        assert!(
            check.status == status && check.finding.contains(finding),
            "{check:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_sim_card_is_mentioned_only_once_the_switch_is_known_to_be_off() {
    for (value, is_mentioned) in [("0", true), ("", false)] {
        let check = permissions(phone("Redmi", &[(MIUI, "V130"), (SECURITY_SWITCH, value)])).await;
        assert_eq!(check.remedy.unwrap().contains("SIM"), is_mentioned);
    }
}

#[tokio::test(start_paused = true)]
async fn a_passed_test_is_remembered_until_the_system_is_updated() {
    let (phone, ada) = world(phone("Redmi", &[(MIUI, "V130")]));
    let status = async || {
        check_of(
            &ada.check_only(&Request::default()).await,
            CheckId::Permissions,
        )
        .status
    };
    assert_eq!(status().await, Status::Warn);
    ada.prepare_only(Wishes {
        test_settings: true,
        ..nx()
    })
    .await;
    ada.restore_only().await;
    assert_eq!(status().await, Status::Pass);
    phone.edit(|state| state.set_prop("ro.build.display.id", "NEWER"));
    assert_eq!(status().await, Status::Warn);
}

#[tokio::test(start_paused = true)]
async fn a_refusal_never_asks_for_a_switch_that_is_on() {
    for (value, is_asked_for) in [("0", true), ("1", false)] {
        let mut state = phone("Redmi", &[(SECURITY_SWITCH, value)]);
        state.quirks.settings_guard = Some(SettingsGuard::Xiaomi);
        let wishes = Wishes {
            test_settings: true,
            ..nx()
        };
        let error = world(state)
            .1
            .prepare_only(wishes)
            .await
            .report
            .error
            .unwrap();
        assert_eq!(
            error.remedy.contains(SWITCH_NAME),
            is_asked_for,
            "{}",
            error.remedy
        );
    }
}

#[tokio::test]
async fn only_xiaomis_systems_are_sent_to_install_via_usb() {
    for (mut state, is_named) in [
        (phone("POCO", &[]), true),
        (phone("blackshark", &[(MIUI, "V130")]), true),
        (phone("google", &[]), false),
    ] {
        state.quirks.install_failure =
            Some("INSTALL_FAILED_VERIFICATION_FAILURE: Install not allowed".into());
        let remedy = install(state).await.remedy.unwrap();
        assert!(remedy.contains("Verify apps over USB"));
        assert_eq!(remedy.contains("Install via USB"), is_named, "{remedy}");
    }
}

#[tokio::test]
async fn color_oss_installer_is_answered_on_the_handset() {
    let report = install(nx_phone_with(|state| {
        state.quirks.install_failure = Some("-99".into())
    }))
    .await;
    assert_eq!(
        (report.exit().code(), report.code.unwrap()),
        (1, "-99".into())
    );
    assert!(report.remedy.unwrap().contains("confirm on its screen"));
}

#[tokio::test]
async fn an_install_with_warnings_is_installed_and_notes_them() {
    let report = install(nx_phone_with(|state| {
        state.quirks.install_warnings = vec!["no profile".into()]
    }))
    .await;
    assert_eq!(report.exit().code(), 0);
    assert_eq!(report.package.unwrap().as_str(), "com.example.new");
    assert_eq!(report.notes, ["Android warns: \"no profile\""]);
}

#[tokio::test(start_paused = true)]
async fn samsungs_power_dump_tells_whether_the_screen_is_on() {
    for (screen, finding) in [
        (Screen::Unlocked, "is on and unlocked"),
        (Screen::Asleep, "is off"),
    ] {
        let mut state = profiles::ready_phone();
        (state.screen, state.quirks.samsung_power_dump) = (screen, true);
        let report = world(state).1.check_only(&for_app(NX_APP)).await;
        assert_eq!(report.verdict, Verdict::Ready);
        assert!(check_of(&report, CheckId::Screen).finding.contains(finding));
    }
}
