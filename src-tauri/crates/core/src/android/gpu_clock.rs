//! The GPU's clock in sysfs. Each chip maker has its own node, and many keep it from the shell.

use futures_util::future::try_join_all;

use super::{Device, Reply};
use crate::Result;

/// The devfreq node that the Mali driver has registered is here, whatever it is called.
const MALI_DEVFREQ: &str = "/sys/class/misc/mali0/device/devfreq";
const ALL_DEVFREQ: &str = "/sys/class/devfreq";
/// Policy may let the shell read a file and not list its folder.
const KNOWN_NODES: [&str; 7] = [
    "/sys/class/misc/mali0/device/cur_freq",
    "/sys/kernel/gpu/gpu_clock",
    // MediaTek's spelling.
    "/sys/kernel/ged/hal/current_freqency",
    "/sys/class/devfreq/13000000.mali/cur_freq",
    "/sys/class/devfreq/fb000000.gpu/cur_freq",
    "/sys/class/devfreq/gpufreq/cur_freq",
    "/sys/class/misc/mali0/device/clock",
];
const MAX_NODES: usize = 16;

/// A node that the shell can read.
pub async fn find_node(device: &Device) -> Result<Option<String>> {
    let (malis, others) = tokio::try_join!(
        nodes_in(device, MALI_DEVFREQ, |_| true),
        nodes_in(device, ALL_DEVFREQ, names_a_gpu),
    )?;
    let mut nodes = KNOWN_NODES.map(String::from).to_vec();
    let found = malis.into_iter().chain(others);
    nodes.extend(found.filter(|node| !KNOWN_NODES.contains(&node.as_str())));
    nodes.truncate(MAX_NODES);

    let readings = try_join_all(nodes.iter().map(|node| read_mhz(device, node))).await?;
    Ok(nodes
        .into_iter()
        .zip(readings)
        .find_map(|(node, mhz)| mhz.map(|_| node)))
}

async fn nodes_in(
    device: &Device,
    folder: &str,
    is_wanted: fn(&str) -> bool,
) -> Result<Vec<String>> {
    let listing = device.run(&["ls", folder]).await?;
    let names = listing
        .stdout
        .lines()
        .filter(|name| listing.exit == 0 && is_wanted(name));
    Ok(names
        .map(|name| format!("{folder}/{name}/cur_freq"))
        .collect())
}

/// A GPU's memory bus has a node too, as in `soc:qcom,gpubw`, whose figure would pass for a clock.
fn names_a_gpu(name: &str) -> bool {
    let name = name.to_lowercase();
    let has_any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    has_any(&["gpu", "mali"]) && !has_any(&["bw", "bus", "ddr", "mem"])
}

/// 0 while the GPU is powered off. `None` if the node can't be read or holds no clock.
pub async fn read_mhz(device: &Device, node: &str) -> Result<Option<f64>> {
    Ok(parse(&device.run(&["cat", node]).await?))
}

// `850000`, or MediaTek's `INDEX 850000`. Nothing gives the unit, but a GPU's range does.
fn parse(reply: &Reply) -> Option<f64> {
    let words: Vec<&str> = reply.stdout.split_whitespace().collect();
    let ([number] | [_, number]) = words[..] else {
        return None;
    };
    match number.parse::<u64>().ok().filter(|_| reply.exit == 0)? {
        mhz @ (0 | 10..10_000) => Some(mhz as f64),
        khz @ 10_000..10_000_000 => Some(khz as f64 / 1e3),
        hz @ 10_000_000..10_000_000_000 => Some(hz as f64 / 1e6),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_reads_as_megahertz() {
        for text in ["850\n", "850000\n", "850000000\n", "12 850000\n"] {
            assert_eq!(parse(&Reply::made_up(text, "", 0)), Some(850.0), "{text}");
        }
    }

    #[test]
    fn a_refusal_a_table_and_a_level_number_are_no_clock() {
        assert_eq!(
            parse(&Reply::made_up("", "cat: x: Permission denied\n", 1)),
            None
        );
        assert_eq!(
            parse(&Reply::made_up("150000 400000 850000\n", "", 0)),
            None
        );
        assert_eq!(parse(&Reply::made_up("3\n", "", 0)), None);
    }

    #[test]
    fn a_gpus_node_is_told_from_its_bus_and_from_other_devices() {
        for name in ["gpufreq", "13000000.mali", "fde60000.gpu", "soc:GPU0"] {
            assert!(names_a_gpu(name), "{name}");
        }
        for name in ["ddrfreq", "fdab0000.npu", "soc:qcom,gpubw", "gpu-bus"] {
            assert!(!names_a_gpu(name), "{name}");
        }
    }
}
