#![no_main]

use nxready_core::explain::explain;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let explanation = explain(bytes);
    if let Ok(text) = str::from_utf8(bytes) {
        let resaved = text.to_ascii_uppercase().replace('\n', "\r\n");
        assert_eq!(explain(resaved.as_bytes()), explanation);
    }
});
