//! `dumpsys gpu --gpustats --app` (frameworks/native `GpuStatsInfo.cpp`).

use crate::{Reply, State};

pub fn run(state: &mut State, args: &[&str]) -> Reply {
    if args.contains(&"--clear") {
        state.gpu_records.clear();
    }
    let hash = |name: &String| {
        let hash = name.bytes().fold(0_u32, |hash, byte| {
            hash.wrapping_mul(167).wrapping_add(byte.into())
        });
        format!(" {hash:#x}")
    };
    let blocks = state.gpu_records.iter().map(|(package, record)| {
        let mut block = format!("appPackageName = {package}\ndriverVersionCode = 0\ncpuVulkanInUse = 0\nvkDriverLoadingTime: 29256146\n");
        if state.android >= 14 {
            let hashes: String = record.extensions.iter().map(hash).collect();
            block += &format!("vulkanInstanceExtensions: 0xf3a8bad9\nvulkanDeviceExtensions:{hashes}\n");
        }
        block
    });
    Reply::lines(blocks)
}
