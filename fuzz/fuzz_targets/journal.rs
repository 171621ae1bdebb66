#![no_main]

use nxready_core::journal::Journal;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(journal) = Journal::parse(bytes) {
        assert_eq!(Journal::parse(&journal.to_bytes()), Ok(journal));
    }
});
