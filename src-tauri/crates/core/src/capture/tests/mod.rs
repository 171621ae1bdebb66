//! Every capture here is made up: by the simulator, or from its frames.

mod causes;
mod damage;
mod paths;
mod reading;
mod streams;

use std::{collections::BTreeMap, ops::ControlFlow};

use nxready_sim::captures::{Capture as MadeUp, frames};

use super::*;

type FileSet = BTreeMap<String, Vec<u8>>;

const DATA: &str = "0000000000";

/// Two seconds: 120 frames, of which the last 96 have a graph.
fn short(preset: MadeUp) -> MadeUp {
    MadeUp {
        seconds: 2,
        ..preset
    }
}

fn good_files() -> FileSet {
    short(MadeUp::good()).files()
}

fn in_memory(files: FileSet) -> Capture {
    Capture::in_memory("made-up.apc".into(), files)
}

fn summary_of(mut capture: Capture) -> Summary {
    capture.summarise(|_| ControlFlow::Continue(())).unwrap()
}

fn read_files(files: FileSet) -> Summary {
    summary_of(in_memory(files))
}

fn read(preset: MadeUp) -> Summary {
    read_files(short(preset).files())
}

/// A good capture's XML, with a summary and then these records as its data.
fn with_records(records: impl IntoIterator<Item = Vec<u8>>) -> FileSet {
    let mut files = MadeUp {
        seconds: 0,
        ..MadeUp::good()
    }
    .files();
    let data = [frames::summary(0)].into_iter().chain(records).flatten();
    files.insert(DATA.into(), data.collect());
    files
}

fn edited(mut files: FileSet, name: &str, from: &str, to: &str) -> FileSet {
    let text = str::from_utf8(&files[name]).unwrap();
    assert!(text.contains(from), "{name} lacks {from}");
    files.insert(name.into(), text.replace(from, to).into());
    files
}

fn without(mut files: FileSet, name: &str) -> FileSet {
    files.remove(name).unwrap();
    files
}

/// Why these files are not recognised, once it is clear that nothing is claimed of their data.
fn reason(files: FileSet) -> String {
    let summary = read_files(files);
    assert_eq!((summary.samples, summary.streams), (None, None));
    match summary.condition {
        Condition::Unrecognised { reason } => reason,
        other => panic!("the capture is {other:?}"),
    }
}
