#![no_main]

use nxready_core::{android::vkjson, mali::Assessment};

libfuzzer_sys::fuzz_target!(|stdout: &str| {
    let device = vkjson::parse(stdout);
    assert_eq!(
        vkjson::parse(&format!("vendor log {{x}}\n{stdout}")),
        device
    );
    if let Some(device) = device {
        Assessment::of_every_goal(&device.graphics, None);
    }
});
