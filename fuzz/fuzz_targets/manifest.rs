#![no_main]

use nxready_core::build::Manifest;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(manifest) = Manifest::parse(bytes) {
        assert!(!manifest.package.is_empty());
        assert_eq!(Manifest::parse(&[bytes, b"more"].concat()), Ok(manifest));
    }
});
