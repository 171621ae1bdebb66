#![no_main]

use std::ops::ControlFlow;

use nxready_core::capture::Capture;

/// The input is these files, in this order, with `BETWEEN` between them.
const FILES: [&str; 5] = ["0000000000", "captured.xml", "counters.xml", "events.xml", "gator-log.txt"];
const BETWEEN: &[u8] = b"\xff\xfe\xfd\xfc";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut rest = Some(bytes);
    let files = FILES.map(|name| {
        let bytes = rest?;
        let end = bytes.windows(BETWEEN.len()).position(|it| it == BETWEEN);
        rest = end.map(|end| &bytes[end + BETWEEN.len()..]);
        Some((name.to_owned(), bytes[..end.unwrap_or(bytes.len())].to_vec()))
    });
    let mut capture = Capture::in_memory("fuzz.apc".into(), files.into_iter().flatten());
    capture.summarise(|_| ControlFlow::Continue(())).expect("memory can always be read");
});
