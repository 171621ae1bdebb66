//! How much is read, and what a reader's failures come out as.

use std::{
    collections::BTreeSet,
    io::{self, ErrorKind, Read, Seek, SeekFrom},
};

use nxready_sim::builds::models;

use super::*;

const BLOCK_BYTES: u64 = 64 << 10;

/// Stands for a handset. `before_read` gets the position and may fail, or cut the read short.
struct Remote<'a, F> {
    file: Cursor<&'a [u8]>,
    before_read: F,
}

fn remote<F>(bytes: &[u8], before_read: F) -> [(&str, Remote<'_, F>); 1]
where
    F: FnMut(u64, usize) -> io::Result<usize>,
{
    let file = Cursor::new(bytes);
    [("game.apk", Remote { file, before_read })]
}

impl<F: FnMut(u64, usize) -> io::Result<usize>> Read for Remote<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (self.before_read)(self.file.position(), buffer.len())?;
        self.file.read(&mut buffer[..count])
    }
}

impl<F> Seek for Remote<'_, F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn blocks_read(bytes: &[u8], with_scan: bool) -> usize {
    let mut blocks = BTreeSet::new();
    let mut apks = Apks::open(remote(bytes, |position, count| {
        blocks.extend(position / BLOCK_BYTES..(position + count as u64).div_ceil(BLOCK_BYTES));
        Ok(count)
    }))
    .unwrap();
    if with_scan {
        assert_eq!(apks.scan(go_on).unwrap().ml.presence, Presence::Found);
    }
    drop(apks);
    blocks.len()
}

#[test]
fn a_survey_reads_the_two_ends_and_a_scan_leaves_the_assets_alone() {
    let mut vgf = models::vgf();
    vgf.resize(2 << 20, 0);
    let apk = game()
        .library(library("libgame.so").code_bytes(16 * BLOCK_BYTES))
        .library(
            library("libgame.so")
                .code_bytes(16 * BLOCK_BYTES)
                .abi("x86"),
        )
        .file("assets/a.vgf", vgf)
        .file(
            "assets/a.pte",
            models::executorch("VgfBackend", 500, 2 << 20),
        );
    let add_asset = |apk: Apk, index| apk.file(&format!("assets/{index}"), vec![0; 50_000]);
    let bytes = (0..200).fold(apk, add_asset).to_bytes();
    assert!(bytes.len() as u64 > 200 * BLOCK_BYTES);

    let surveyed = blocks_read(&bytes, false);
    assert!(surveyed <= 3, "{surveyed}");
    let scanned = blocks_read(&bytes, true);
    assert!((17..=surveyed + 16 + 4).contains(&scanned), "{scanned}");
}

#[test]
fn a_scan_reads_a_library_once_and_holds_little_of_it() {
    let bytes = game()
        .library(library("libgame.so").code_bytes(6 << 20))
        .to_bytes();
    let mut read = 0;
    let memory = allocation_counter::measure(|| {
        let parts = remote(&bytes, |_, count| {
            read += count;
            Ok(count)
        });
        Apks::open(parts).unwrap().scan(go_on).unwrap();
    });
    assert!(read < bytes.len() + BLOCK_BYTES as usize, "{read}");
    assert!(memory.bytes_max < 1 << 20, "{memory:?}");
}

#[test]
fn a_refusal_at_any_read_is_the_readers_own_error() {
    let apk = game().unity(true).library(library("libgame.so").deflated());
    let bytes = apk.file("assets/a.vgf", models::vgf()).to_bytes();
    // The libraries take `UnexpectedEof` for a file's fault, and look for a way round it.
    for kind in [ErrorKind::PermissionDenied, ErrorKind::UnexpectedEof] {
        for refused in 1.. {
            let mut reads = 0;
            let parts = remote(&bytes, |_, count| {
                reads += 1;
                if reads == refused {
                    Err(io::Error::new(kind, "refused"))
                } else {
                    Ok(count)
                }
            });
            let outcome = Apks::open(parts).and_then(|mut apks| apks.scan(go_on));
            if reads < refused {
                assert!(outcome.is_ok() && refused > 20);
                break;
            }
            assert_eq!(message(outcome), "game.apk could not be read: refused");
        }
    }
}

#[test]
fn a_file_that_shrinks_is_not_called_garbled() {
    let bytes = game().to_bytes();
    let parts = remote(&bytes, |position, count| {
        Ok(if position > 100 { 0 } else { count })
    });
    assert_eq!(
        message(Apks::open(parts)),
        "game.apk could not be read: it ended before its stated length"
    );
}

#[test]
fn short_and_interrupted_reads_change_nothing() {
    let apk = game().library(graph_library("libone.so").unoptimised());
    let bytes = apk.library(library("libtwo.so").deflated()).to_bytes();
    let mut random = fastrand::Rng::with_seed(3);
    let parts = remote(&bytes, |_, count| match random.usize(..50) {
        0 => Err(ErrorKind::Interrupted.into()),
        most => Ok(count.min(most)),
    });
    let build = Apks::open(parts).unwrap().scan(go_on).unwrap();
    assert_eq!(build, scan_bytes(&bytes).unwrap());
}

#[test]
fn progress_runs_from_nothing_to_the_total_and_can_be_cancelled_at_each_step() {
    let apk = game().library(library("libgame.so").code_bytes(600 << 10));
    let bytes = apk.file("assets/a.vgf", models::vgf()).to_bytes();
    let mut steps = Vec::new();
    let whole = open(&bytes).unwrap().scan(|progress| {
        steps.push(progress);
        go_on(progress)
    });
    assert!(steps.len() > 3 && steps.is_sorted_by_key(|step| step.done));
    assert_eq!(
        (steps[0].done, steps[steps.len() - 1].done),
        (0, steps[0].total)
    );

    let mut apks = open(&bytes).unwrap();
    for last in steps {
        let outcome = apks.scan(|progress| {
            assert!(progress.done <= last.done);
            if progress == last {
                ControlFlow::Break(())
            } else {
                go_on(progress)
            }
        });
        assert!(matches!(outcome, Err(BadBuild::Cancelled)));
        assert!(!apks.survey().is_scanned);
    }
    assert_eq!(apks.scan(go_on).unwrap(), whole.unwrap());
}
