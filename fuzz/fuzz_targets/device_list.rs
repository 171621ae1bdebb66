#![no_main]

libfuzzer_sys::fuzz_target!(|list: &str| {
    let lines = list.lines().filter(|line| !line.trim().is_empty());
    let rows = nxready_adb::parse_devices(list);
    assert_eq!(rows.len(), lines.clone().count());
    for (row, line) in rows.iter().zip(lines) {
        assert!(line.contains(&row.serial));
        assert!(!row.state.to_string().is_empty());
    }
});
