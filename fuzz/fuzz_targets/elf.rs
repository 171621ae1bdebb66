#![no_main]

use nxready_core::build::LibraryContents;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(elf) = LibraryContents::of(bytes).elf {
        assert!(elf.idle_branch_rate.is_none_or(|rate| rate <= 1000));
        let longer = LibraryContents::of(&[bytes, &[0; 600]].concat());
        let rate = longer.elf.map(|elf| elf.idle_branch_rate);
        assert_eq!(rate, Ok(elf.idle_branch_rate));
    }
});
