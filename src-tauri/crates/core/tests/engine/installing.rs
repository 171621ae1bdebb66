//! Installing what studios ship.

use std::{
    fs,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use nxready_core::{
    ErrorKind,
    checks::Step,
    live::InstallOutcome,
    workflow::{LocalBuild, Watch},
};
use nxready_sim::{
    Behaviour, Reply,
    builds::{Apk, Library, zip_of},
    profiles::NX_APP,
};
use tokio_util::sync::CancellationToken;

use crate::{
    window::{id, open},
    world::*,
};

const APP: &str = "com.example.game";
const OBB: &str = "/sdcard/Android/obb/com.example.game/main.1.com.example.game.obb";

fn put(computer: &Computer, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = computer.data().path().join("out").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn native(abi: &str) -> Vec<u8> {
    Apk::new(APP)
        .unreal("Development", true)
        .library(Library::new("libUnreal.so").abi(abi))
        .to_bytes()
}

fn splits() -> [Vec<u8>; 2] {
    let arm64 = Apk::new(APP)
        .split("config.arm64_v8a")
        .library(Library::new("libgame.so"));
    [Apk::new(APP).split_required().to_bytes(), arm64.to_bytes()]
}

#[tokio::test]
async fn an_apk_and_its_data_are_one_stretch_of_progress() {
    let (phone, ada) = nx_world();
    let apk = Apk::new(APP).padding(300_000).to_bytes();
    let paths = [
        put(&ada, "My Game.APK", &apk),
        put(&ada, &format!("main.1.{APP}.obb"), [7; 200_000]),
    ];
    let told = Arc::new(Mutex::new(Vec::new()));
    let list = told.clone();
    let watch = Watch::new(CancellationToken::new(), move |at| {
        list.lock().unwrap().push((at.done, at.total))
    });
    let local = LocalBuild::gather(&paths, &watch).await.unwrap();
    let report = ada
        .install(&ada.only().await, &local, &watch)
        .await
        .unwrap();

    assert_eq!(
        (report.package.unwrap().as_str(), report.notes.len()),
        (APP, 0)
    );
    assert_eq!(phone.file(OBB).unwrap(), [7; 200_000]);
    let (told, total) = (told.lock().unwrap(), apk.len() as u64 + 200_000);
    assert!(told.len() > 6 && told.is_sorted() && told.ends_with(&[(total, total)]));
}

#[tokio::test]
async fn only_this_builds_obbs_are_offered_and_none_is_copied_unasked() {
    let (phone, ada) = nx_world();
    let apk = put(&ada, "game.apk", Apk::new(APP).version(5, "5").to_bytes());
    for name in ["main.3", "MAIN.4", "main.6", "patch.5"] {
        put(&ada, &format!("{name}.{APP}.obb"), "data");
    }
    put(&ada, &format!("main.5.{APP}.free.obb"), "data");
    let report = ada.install_only(&[apk]).await.unwrap();
    let offered: Vec<_> = report
        .obbs_beside
        .iter()
        .map(|it| it.file_name().unwrap().to_str().unwrap())
        .collect();
    assert_eq!(
        offered,
        [format!("MAIN.4.{APP}.obb"), format!("patch.5.{APP}.obb")]
    );
    assert!(!phone.commands().concat().contains("push"));
}

#[tokio::test]
async fn unreals_folder_gives_the_arm64_game_and_its_data_but_not_the_helper() {
    let (phone, ada) = nx_world();
    let game = native("arm64-v8a");
    put(&ada, "Android_ASTC/Game-arm64.apk", &game);
    put(&ada, "Android_ASTC/Game-x64.apk", native("x86_64"));
    put(
        &ada,
        "Android_ASTC/AFS_Game-arm64.apk",
        Apk::new(APP).to_bytes(),
    );
    put(&ada, &format!("Android_ASTC/main.1.{APP}.obb"), "data");
    let report = ada
        .install_only(&[ada.data().path().join("out")])
        .await
        .unwrap();
    assert_eq!((report.exit().code(), report.notes), (0, vec![]));
    assert_eq!(
        *phone
            .apk(&phone.state().package(APP).unwrap().apk_path())
            .unwrap(),
        *game
    );
    assert_eq!(phone.file(OBB).unwrap(), b"data");
}

#[tokio::test]
async fn splits_go_in_one_session_loose_or_packed() {
    let [base, arm64] = splits();
    let obb = format!("Android/obb/{APP}/main.1.{APP}.obb");
    let xapk = zip_of(&[
        ("manifest.json", b"{}"),
        ("base.apk", &base),
        ("arm64.apk", &arm64),
        (&obb, b"data"),
    ]);
    for files in [
        vec![("b.apk", &arm64), ("a.apk", &base)],
        vec![("game.xapk", &xapk)],
    ] {
        let (phone, ada) = nx_world();
        let paths: Vec<_> = files
            .iter()
            .map(|(name, bytes)| put(&ada, name, bytes))
            .collect();
        assert!(ada.install_only(&paths).await.unwrap().installed);
        assert_eq!(
            phone.state().package(APP).unwrap().splits,
            ["config.arm64_v8a"]
        );
        assert_eq!(
            (phone.open_install_sessions(), phone.file(OBB).is_some()),
            (0, files.len() == 1)
        );
    }
}

#[tokio::test]
async fn a_session_that_fails_or_is_cancelled_is_abandoned() {
    let full = Reply::error(
        1,
        "Error: failed to write; write failed: ENOSPC (No space left on device)",
    );
    for is_cancelled in [false, true] {
        let (phone, ada) = nx_world();
        let [base, arm64] = splits();
        let paths = [put(&ada, "a.apk", base), put(&ada, "b.apk", arm64)];
        let cancel = CancellationToken::new();
        let stop = cancel.clone();
        let watch = Watch::new(cancel, move |_| {
            if is_cancelled {
                stop.cancel();
            }
        });
        let fault = if is_cancelled {
            Behaviour::Hang
        } else {
            Behaviour::Reply(full.clone())
        };
        phone.edit(|state| state.on("cmd package install-write", fault));
        let local = LocalBuild::gather(&paths, &watch).await.unwrap();
        let outcome = ada.install(&ada.only().await, &local, &watch).await;
        let expected = if is_cancelled {
            Err(ErrorKind::Cancelled)
        } else {
            Ok("INSTALL_FAILED_INSUFFICIENT_STORAGE".into())
        };
        assert_eq!(
            outcome.map(|it| it.code.unwrap()).map_err(|it| it.kind),
            expected
        );
        assert_eq!((phone.open_install_sessions(), phone.writes()), (0, vec![]));
    }
}

#[tokio::test]
async fn what_android_would_refuse_is_never_sent() {
    let whole = Apk::new(APP).to_bytes();
    for (android, bytes, code) in [
        (16, native("x86_64"), "INSTALL_FAILED_NO_MATCHING_ABIS"),
        (9, whole.clone(), "INSTALL_FAILED_OLDER_SDK"),
        (
            16,
            whole[..whole.len() - 30].into(),
            "INSTALL_PARSE_FAILED_NOT_APK",
        ),
        (16, b"text".into(), "INSTALL_PARSE_FAILED_NOT_APK"),
    ] {
        let (phone, ada) = world(nx_phone_with(|state| state.set_android(android)));
        let report = ada
            .install_only(&[put(&ada, "game.apk", bytes)])
            .await
            .unwrap();
        assert_eq!(
            (report.exit().code(), report.code.unwrap().as_str()),
            (1, code)
        );
        assert!(report.remedy.is_some() && !phone.commands().concat().contains("install"));
    }
}

#[tokio::test]
async fn what_cannot_be_installed_is_named_for_what_it_is() {
    let (_, ada) = nx_world();
    let apk = Apk::new(APP).to_bytes();
    put(&ada, "two/a.apk", &apk);
    for (path, words) in [
        (put(&ada, "empty.apk", ""), "is empty"),
        (
            put(
                &ada,
                "renamed.apk",
                zip_of(&[("base/manifest/AndroidManifest.xml", b"")]),
            ),
            "App Bundle",
        ),
        (
            put(
                &ada,
                "a.apks",
                zip_of(&[("toc.pb", b""), ("splits/base-master.apk", &apk)]),
            ),
            "install-apks",
        ),
        (put(&ada, "locked.apkm", "encrypted"), "not a zip"),
        (
            put(&ada, "two/b.apk", &apk).parent().unwrap().into(),
            "several builds: a.apk and b.apk",
        ),
        (
            put(&ada, "none/readme.txt", "").parent().unwrap().into(),
            "There is no APK",
        ),
        (ada.data().path().join("missing.apk"), "cannot be read"),
    ] {
        let error = ada.install_only(&[path]).await.unwrap_err();
        assert_eq!(error.kind, ErrorKind::BadInput, "{words}");
        assert!(error.clone().into_remedy().contains(words), "{error:?}");
    }
}

#[tokio::test]
async fn a_refused_install_never_uninstalls() {
    let (phone, ada) = world(nx_phone_with(|state| {
        state.quirks.install_failure = Some(format!(
            "INSTALL_FAILED_UPDATE_INCOMPATIBLE: Existing package {NX_APP} signatures do not match newer version; ignoring!"
        ))
    }));
    let report = ada
        .install_only(&[put(&ada, "app.apk", Apk::new(NX_APP).to_bytes())])
        .await
        .unwrap();
    assert_eq!((report.exit().code(), phone.writes()), (1, vec![]));
    assert_eq!(report.obstacle.unwrap().as_str(), NX_APP);
}

#[tokio::test(start_paused = true)]
async fn the_wizard_sends_a_release_build_only_if_the_user_insists() {
    let (phone, ada) = nx_world();
    let live = open(&ada, Step::Workload).await;
    let paths = [put(
        &ada,
        "game.apk",
        Apk::new(APP).debuggable(false).to_bytes(),
    )];
    let outcome = live
        .installing()
        .install(&id(&live), &paths, false)
        .await
        .unwrap();
    assert!(
        matches!(outcome, InstallOutcome::Objection(check) if check.code == "build.not-debuggable")
    );
    assert_eq!(phone.writes(), []);
    live.installing()
        .install(&id(&live), &paths, true)
        .await
        .unwrap();
    assert!(!phone.state().package(APP).unwrap().debuggable);
}
