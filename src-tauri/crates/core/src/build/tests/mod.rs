//! Every APK here is made up, by the simulator. `tests/tests/builds` compares with `aapt`.

mod damage;
mod kinds;
mod libraries;
mod limits;
mod manifests;
mod reading;
mod rules;

use std::{io::Cursor, ops::ControlFlow};

use nxready_sim::builds::{self, Apk, marks};

use super::*;

fn game() -> Apk {
    Apk::new("com.example.game")
}

fn library(name: &str) -> builds::Library {
    builds::Library::new(name)
}

fn graph_library(name: &str) -> builds::Library {
    library(name).marks(&[marks::GRAPH_EXTENSION, marks::GRAPH_DISPATCH])
}

fn go_on(_: ScanProgress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn open(bytes: &[u8]) -> Result<Apks<Cursor<&[u8]>>, BadBuild> {
    Apks::open([("game.apk", Cursor::new(bytes))])
}

fn scan_bytes(bytes: &[u8]) -> Result<Build, BadBuild> {
    open(bytes)?.scan(go_on)
}

fn survey(apk: &Apk) -> Build {
    open(&apk.to_bytes()).unwrap().survey()
}

fn scan(apk: &Apk) -> Build {
    scan_bytes(&apk.to_bytes()).unwrap()
}

#[track_caller]
fn message<T>(outcome: Result<T, BadBuild>) -> String {
    outcome.map(drop).unwrap_err().to_string()
}

fn put(bytes: &mut [u8], offset: usize, new: &[u8]) {
    bytes[offset..][..new.len()].copy_from_slice(new);
}

/// The offset of an entry's record in the zip's directory.
fn record_of(zip: &[u8], path: &str) -> usize {
    memchr::memmem::rfind(zip, path.as_bytes()).unwrap() - 46
}

/// Makes the directory say that an entry inflates to `size`.
fn claim_size(zip: &mut [u8], path: &str, size: u32) {
    let offset = record_of(zip, path) + 24;
    put(zip, offset, &size.to_le_bytes());
}
