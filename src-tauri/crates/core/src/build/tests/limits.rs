use nxready_sim::builds::zip_of;

use super::{super::limits::*, *};

#[track_caller]
fn limit<T>(outcome: Result<T, BadBuild>) -> Limit {
    match outcome.map(drop) {
        Err(BadBuild::File {
            fault: Fault::PastLimit(limit),
            ..
        }) => limit,
        other => panic!("{other:?}"),
    }
}

fn zip_of_empty(paths: &[String]) -> Vec<u8> {
    let files: Vec<_> = paths.iter().map(|path| (&**path, &[][..])).collect();
    zip_of(&files)
}

#[test]
fn too_many_entries_are_refused_before_any_is_read() {
    let (count, start) = (MAX_ENTRIES + 1, 4);
    let size = count * 46;
    let mut bytes = b"PK\x03\x04PK\x01\x02".to_vec();
    bytes.resize((start + size) as usize, 0);
    // The 64-bit end record, its locator and the classic end record.
    bytes.extend(b"PK\x06\x06\x2c\0\0\0\0\0\0\0\x2d\0\x2d\0\0\0\0\0\0\0\0\0");
    bytes.extend(
        [count, count, size, start]
            .map(u64::to_le_bytes)
            .as_flattened(),
    );
    bytes.extend(
        [
            b"PK\x06\x07\0\0\0\0",
            &(start + size).to_le_bytes()[..],
            b"\x01\0\0\0",
        ]
        .concat(),
    );
    bytes.extend([b"PK\x05\x06\0\0\0\0", &[0xff; 12][..], b"\0\0"].concat());
    assert_eq!(
        message(open(&bytes)),
        "game.apk has more than 200000 entries, which is past NX Ready's limit"
    );
}

#[test]
fn too_large_a_manifest_is_refused() {
    let mut bytes = game().to_bytes();
    claim_size(
        &mut bytes,
        "AndroidManifest.xml",
        MAX_MANIFEST_BYTES as u32 + 1,
    );
    assert_eq!(limit(open(&bytes)), Limit::ManifestBytes);
}

#[test]
fn too_many_files_to_open_are_refused() {
    let libraries = |count| {
        let add = |apk: Apk, index| apk.file(&format!("lib/arm64-v8a/lib{index}.so"), "");
        (0..count).fold(game(), add).to_bytes()
    };
    assert!(open(&libraries(MAX_OPENED_FILES)).is_ok());
    assert_eq!(
        limit(open(&libraries(MAX_OPENED_FILES + 1))),
        Limit::OpenedFiles
    );

    let paths: Vec<_> = (0..=MAX_OPENED_FILES)
        .map(|index| format!("{index}.apk"))
        .collect();
    assert_eq!(
        limit(Container::open("a", Cursor::new(zip_of_empty(&paths)))),
        Limit::OpenedFiles
    );
}

#[test]
fn too_much_to_inflate_is_refused_over_all_the_parts() {
    let huge = library("libgame.so").deflated();
    let parts = |count| {
        Apks::open((0..count).map(|index: u64| {
            let split = if index == 0 {
                String::new()
            } else {
                format!("split{index}")
            };
            let mut bytes = game().split(&split).library(huge.clone()).to_bytes();
            claim_size(&mut bytes, &huge.path(), 2 << 30);
            (split, Cursor::new(bytes))
        }))
    };
    let most = MAX_SCANNED_BYTES / (2 << 30);
    assert!(parts(most).is_ok());
    assert_eq!(limit(parts(most + 1)), Limit::ScannedBytes);
}

#[test]
fn too_much_to_unpack_is_refused() {
    let count = MAX_EXTRACTED_BYTES / (2 << 30) + 1;
    let paths: Vec<_> = (0..count).map(|index| format!("{index:02}.apk")).collect();
    let mut bytes = zip_of_empty(&paths);
    for path in &paths {
        claim_size(&mut bytes, path, 2 << 30);
    }
    assert_eq!(
        limit(Container::open("a", Cursor::new(bytes))),
        Limit::ExtractedBytes
    );
}

#[test]
fn an_entry_must_be_of_the_size_that_it_claims() {
    let made = library("libgame.so").deflated();
    let size = made.to_bytes().len() as u32;
    for claimed in [0, size - 1, size + 1] {
        let mut bytes = game().library(made.clone()).to_bytes();
        claim_size(&mut bytes, &made.path(), claimed);
        assert_eq!(
            message(scan_bytes(&bytes)),
            "game.apk is damaged at lib/arm64-v8a/libgame.so"
        );
    }
}
