use std::fs;

use nxready_sim::builds::zip_of;

use super::*;

fn with_paths(paths: &[&str]) -> Vec<u8> {
    let files: Vec<_> = paths.iter().map(|path| (*path, path.as_bytes())).collect();
    zip_of(&files)
}

fn container(bytes: &[u8]) -> Result<Container<Cursor<&[u8]>>, BadBuild> {
    Container::open("game.xapk", Cursor::new(bytes))
}

#[test]
fn each_kind_of_file_is_told_by_what_it_holds() {
    use FileKind::*;
    let apk = game()
        .file("assets/plugin.apk", "")
        .file("manifest.json", "");
    for (bytes, kind) in [
        (apk.to_bytes(), Apk),
        (
            with_paths(&["BundleConfig.pb", "base/manifest/AndroidManifest.xml"]),
            AppBundle,
        ),
        (with_paths(&["toc.pb", "universal.apk"]), UniversalApkSet),
        (
            with_paths(&["toc.pb", "splits/base-master.apk"]),
            SplitApkSet,
        ),
        (with_paths(&["manifest.json", "com.example.game.apk"]), Xapk),
        (with_paths(&["build/Game.APK"]), ZipOfApks),
        (
            with_paths(&["Game/Content/Paks/Game-Android_ASTC.pak"]),
            GameData,
        ),
        (with_paths(&["assets/bin/Data/level1"]), GameData),
        (
            with_paths(&["AndroidManifest.xml", "classes.jar"]),
            OtherZip,
        ),
        (with_paths(&["manifest.json"]), OtherZip),
        (with_paths(&[]), OtherZip),
        (apk.to_bytes()[..300].to_vec(), CutOffZip),
        (b"<!doctype html>".to_vec(), NotZip),
        (Vec::new(), Empty),
    ] {
        assert_eq!(identify("game.apk", Cursor::new(&bytes)).unwrap(), kind);
        if kind != Apk {
            assert_eq!(message(open(&bytes)), format!("game.apk is {kind}"));
        }
    }
}

#[test]
fn a_cut_off_container_is_not_taken_for_the_apk_inside_it() {
    let xapk = zip_of(&[("game.apk", &game().to_bytes()), ("manifest.json", b"{}")]);
    for length in 1..xapk.len() {
        let kind = identify("game.xapk", Cursor::new(&xapk[..length]));
        assert_eq!(kind.unwrap(), FileKind::CutOffZip, "{length}");
    }
}

#[test]
fn a_container_gives_up_its_apks_and_obbs() {
    let obb = "Android/obb/com.example.game/main.1.com.example.game.obb";
    let bytes = with_paths(&[
        "manifest.json",
        "icon.png",
        "game.apk",
        "__MACOSX/._game.apk",
        obb,
    ]);
    let mut container = container(&bytes).unwrap();
    let listed: Vec<_> = container
        .files()
        .map(|file| (&*file.file_name, file.kind))
        .collect();
    let obb_name = "main.1.com.example.game.obb";
    assert_eq!(
        listed,
        [("game.apk", PackedKind::Apk), (obb_name, PackedKind::Obb)]
    );

    let folder = tempfile::tempdir().unwrap();
    let paths = container.extract(folder.path(), go_on).unwrap();
    let contents = paths.iter().map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(contents.collect::<Vec<_>>(), ["game.apk", obb]);
}

#[test]
fn no_path_leads_out_of_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = with_paths(&["../a.apk", "/b.apk", r"..\..\c.obb"]);
    let paths = container(&bytes).unwrap().extract(folder.path(), go_on);
    assert_eq!(
        paths.unwrap(),
        ["a.apk", "b.apk", "c.obb"].map(|name| folder.path().join(name))
    );

    for paths in [["a.apk", "C:b.apk"], ["a.apk", "old/A.apk"]] {
        let expected = format!(
            "game.xapk holds {}, which cannot be unpacked under its own name",
            paths[1]
        );
        assert_eq!(message(container(&with_paths(&paths))), expected);
    }
}

#[test]
fn a_set_of_splits_for_every_handset_is_not_unpacked() {
    let bytes = with_paths(&["toc.pb", "splits/base-master.apk"]);
    assert_eq!(
        message(container(&bytes)),
        "game.xapk is a bundletool set (.apks) of split APKs"
    );
}

#[test]
fn a_failed_extraction_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let count = || fs::read_dir(folder.path()).unwrap().count();
    let bytes = zip_of(&[("a.apk", b"first"), ("b.apk", b"second")]);

    let cancelled = container(&bytes)
        .unwrap()
        .extract(folder.path(), |progress| {
            if progress.done > 5 {
                ControlFlow::Break(())
            } else {
                go_on(progress)
            }
        });
    assert!(matches!(cancelled, Err(BadBuild::Cancelled)));
    assert_eq!(count(), 0);

    let mut garbled = bytes.clone();
    garbled[memchr::memmem::find(&bytes, b"second").unwrap()] ^= 1;
    let outcome = container(&garbled).unwrap().extract(folder.path(), go_on);
    assert_eq!(message(outcome), "game.xapk is damaged at b.apk");
    assert_eq!(count(), 0);

    let theirs = folder.path().join("b.apk");
    fs::write(&theirs, "theirs").unwrap();
    let outcome = container(&bytes).unwrap().extract(folder.path(), go_on);
    assert!(matches!(outcome, Err(BadBuild::NotWritten { path, .. }) if path == theirs));
    assert_eq!(
        (count(), fs::read(theirs).unwrap()),
        (1, b"theirs".to_vec())
    );
}
