use std::{
    fs::{self, File},
    ops::ControlFlow,
    path::Path,
};

use nxready_core::build::{Apks, Build, GameEngine, Presence, Unreal};
use nxready_sim::builds::{Apk, Library, Summary, marks};

use crate::aapt::{Badging, Workshop, badging, has_utf8_strings};

fn scan(paths: &[&Path]) -> Build {
    let parts = paths
        .iter()
        .map(|path| (path.to_string_lossy(), File::open(path).expect("the APK")));
    Apks::open(parts)
        .and_then(|mut apks| apks.scan(|_| ControlFlow::Continue(())))
        .expect("a build")
}

#[track_caller]
fn assert_simulator_agrees(apk: &Path) {
    let truth = badging(apk);
    let summary = Summary::of(&fs::read(apk).expect("the APK")).expect("a summary");
    let expected = Summary {
        package: truth.package,
        split: truth.split,
        version_code: truth.version_code.unwrap_or(0),
        debuggable: truth.debuggable,
        test_only: truth.test_only,
        abis: truth.abis.into_iter().collect(),
        // Badging doesn't give it.
        split_required: summary.split_required,
    };
    assert_eq!(summary, expected);
}

#[track_caller]
fn assert_all_agree(apk: &Path) -> Build {
    let build = scan(&[apk]);
    let manifest = build.manifest.clone();
    let ours = Badging {
        package: manifest.package,
        split: manifest.split,
        version_code: manifest.version_code,
        version_name: manifest.version_name,
        min_sdk: manifest.min_sdk,
        debuggable: manifest.debuggable.expect("a plain flag"),
        test_only: manifest.test_only.expect("a plain flag"),
        abis: build.abis.clone(),
    };
    assert_eq!(ours, badging(apk));
    assert_simulator_agrees(apk);
    build
}

#[test]
fn both_tools_and_both_kinds_of_string_pool() {
    // From 128 up, a length in UTF-8 takes two bytes.
    let long_name = format!("2.0 β 𝄞 {}", "x".repeat(300));
    let long_version =
        format!(r#"android:versionCode="0x7fffffff" android:versionName="{long_name}""#);
    for (root, application) in [
        ("", ""),
        (
            r#"android:versionCode="7" android:versionName="1.0""#,
            r#"android:debuggable="true""#,
        ),
        (
            &long_version,
            r#"android:debuggable="false" android:testOnly="true""#,
        ),
    ] {
        let body = format!(r#"<uses-sdk android:minSdkVersion="29"/><application {application}/>"#);
        let workshop = Workshop::new(root, &body);
        for apk in [workshop.package(&[]), workshop.link()] {
            assert!(!has_utf8_strings(&apk));
            assert_all_agree(&apk);
        }
        let apk = workshop.package_in_utf8();
        assert!(has_utf8_strings(&apk));
        assert_all_agree(&apk);
    }
}

#[test]
fn only_the_applications_own_debuggable_counts() {
    let body = r#"<application>
        <activity android:name=".Game" android:debuggable="true"/>
    </application>"#;
    let build = assert_all_agree(&Workshop::new("", body).package(&[]));
    assert_eq!(build.manifest.debuggable, Some(false));
}

#[test]
fn a_reference_to_a_resource_is_unknown_and_never_false() {
    let root = r#"android:versionCode="@integer/code" android:versionName="@string/version""#;
    let body = r#"<application android:debuggable="@bool/yes" android:testOnly="@bool/yes"/>"#;
    // aapt itself refuses to read such a version code or test-only flag.
    let only_debuggable = r#"<application android:debuggable="@bool/yes"/>"#;
    assert!(badging(&Workshop::new("", only_debuggable).package(&[])).debuggable);
    let manifest = scan(&[&Workshop::new(root, body).package(&[])]).manifest;
    assert_eq!((manifest.debuggable, manifest.test_only), (None, None));
    assert_eq!((manifest.version_code, manifest.version_name), (None, None));
}

#[test]
fn profileable_and_split_required_have_the_ids_that_aapt_gives() {
    let body = r#"<application><profileable android:shell="true"/></application>"#;
    let workshop = Workshop::new(r#"android:isSplitRequired="true""#, body);
    let manifest = assert_all_agree(&workshop.package(&[])).manifest;
    assert_eq!(
        (manifest.profileable, manifest.split_required),
        (Some(true), Some(true))
    );
}

#[test]
fn abis_and_the_libraries_that_aapt_packs() {
    let workshop = Workshop::new("", "<application/>");
    let library = Library::new("libgame.so").marks(&[marks::SPIRV_GRAPH]);
    for folder in [
        "lib/x86_64",
        "lib/arm64-v8a",
        "lib/armeabi-v7a",
        "assets/lib/x86",
    ] {
        workshop.write(&format!("raw/{folder}/libgame.so"), library.to_bytes());
    }
    for options in [&[][..], &["-0", "so"]] {
        let build = assert_all_agree(&workshop.package(options));
        assert_eq!(build.abis.len(), 3);
        assert_eq!(build.ml.presence, Presence::Found);
        assert_eq!(build.libraries[0].stored_at.is_some(), !options.is_empty());
    }
}

#[test]
fn splits() {
    let workshop = Workshop::new(r#"android:versionCode="7""#, "<application/>");
    let french = r#"<resources><string name="version">un</string></resources>"#;
    workshop.write("res/values-fr/values.xml", french);
    let base = workshop.package(&["--split", "fr"]);
    let split = workshop.path("app_fr.apk");

    let build = scan(&[&split, &base]);
    let splits: Vec<_> = build.parts.into_iter().map(|part| part.split).collect();
    assert_eq!(splits, [None, Some(badging(&split).split.unwrap())]);
    assert_simulator_agrees(&split);
}

#[test]
fn unreal_4s_meta_data_as_the_compiler_types_it() {
    let meta_data = [
        ("EngineVersion", "4.0"),
        ("BuildConfiguration", "Development"),
        ("bSupportsVulkan", "true"),
        ("bHasOBBFiles", "false"),
        ("bPackageDataInsideApk", "@bool/yes"),
    ]
    .map(|(key, value)| {
        let name = format!("com.epicgames.ue4.GameActivity.{key}");
        format!(r#"<meta-data android:name="{name}" android:value="{value}"/>"#)
    });
    let workshop = Workshop::new(
        "",
        &format!("<application>{}</application>", meta_data.concat()),
    );
    let expected = Unreal {
        configuration: Some("Development".into()),
        version: Some("4.0".into()),
        supports_vulkan: Some(true),
        has_obb_files: Some(false),
        has_data_inside_apk: None,
    };
    assert_eq!(
        scan(&[&workshop.link()]).engine,
        Some(GameEngine::Unreal(expected))
    );
}

#[test]
fn aapt_reads_what_the_simulator_writes() {
    let workshop = Workshop::new("", "");
    let game = || Apk::new("com.example.game").version(7, "2.1 β");
    for apk in [
        game(),
        game()
            .debuggable(false)
            .test_only()
            .profileable()
            .split_required(),
        game()
            .unreal("Test", true)
            .library(Library::new("libUnreal.so").deflated()),
        game()
            .unity(true)
            .library(Library::new("libmain.so").abi("x86"))
            .padding(1000),
    ] {
        assert_eq!(apk.to_bytes(), apk.to_bytes());
        let build = assert_all_agree(&workshop.write("game.apk", apk.to_bytes()));
        assert_eq!(build.manifest.version_code, Some(7));
    }
    let split = workshop.write("split.apk", game().split("config.fr").to_bytes());
    assert_eq!(badging(&split).split.unwrap(), "config.fr");
    assert_simulator_agrees(&split);
}
