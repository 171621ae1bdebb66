//! `dumpsys gpu`: which Vulkan extensions each app has switched on.
//!
//! Android records them below every layer, so they reached the real driver. A record adds up over
//! launches and reinstalls, until the handset restarts or Android collects it.

use std::collections::BTreeSet;

use super::{Device, Reply};
use crate::Result;

const READ: [&str; 4] = ["dumpsys", "gpu", "--gpustats", "--app"];
const PACKAGE: &str = "appPackageName = ";
const EXTENSIONS: &str = "vulkanDeviceExtensions:";
const DATA_GRAPH: u32 = hash("VK_ARM_data_graph");

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GpuStats {
    /// Whether this Android lists extensions at all. `None` while it has no record to show it by.
    pub lists_extensions: Option<bool>,
    /// The apps that have switched `VK_ARM_data_graph` on.
    pub graph_users: BTreeSet<String>,
}

/// Only the record of `package` becomes evidence.
pub async fn read(device: &Device, package: Option<&str>) -> Result<GpuStats> {
    let is_its = std::sync::atomic::AtomicBool::new(false);
    let matters = |line: &str| {
        use std::sync::atomic::Ordering::Relaxed;
        if let Some(name) = line.strip_prefix(PACKAGE) {
            is_its.store(Some(name.trim()) == package, Relaxed);
        }
        is_its.load(Relaxed) && (line.starts_with(PACKAGE) || line.starts_with(EXTENSIONS))
    };
    parse(&device.run_keeping(&READ, matters).await?)
}

/// Drops every app's record, for good. Call it only once the user has agreed to that.
pub async fn clear(device: &Device) -> Result<()> {
    parse(&device.run(&[&READ[..], &["--clear"]].concat()).await?).map(drop)
}

fn parse(reply: &Reply) -> Result<GpuStats> {
    let mut stats = GpuStats::default();
    if reply
        .all_lines()
        .any(|line| line.starts_with("Can't find service"))
    {
        return Ok(GpuStats {
            lists_extensions: Some(false),
            ..stats
        });
    }
    let mut package = None;
    for line in reply.stdout.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix(PACKAGE) {
            package = Some(name);
            stats.lists_extensions.get_or_insert(false);
        } else if let (Some(hashes), Some(package)) = (line.strip_prefix(EXTENSIONS), package) {
            stats.lists_extensions = Some(true);
            let is_graph = |word: &str| {
                u32::from_str_radix(word.trim_start_matches("0x"), 16) == Ok(DATA_GRAPH)
            };
            if hashes.split_whitespace().any(is_graph) {
                stats.graph_users.insert(package.into());
            }
        }
    }
    let is_refused = package.is_none() && !(reply.succeeded() && reply.stdout.trim().is_empty());
    match is_refused || reply.stdout.contains("DUMP TIMEOUT") {
        true => Err(reply.unreadable()),
        false => Ok(stats),
    }
}

const fn hash(name: &str) -> u32 {
    let (mut hash, mut rest) = (0_u32, name.as_bytes());
    while let [byte, after @ ..] = rest {
        (hash, rest) = (hash.wrapping_mul(167).wrapping_add(*byte as u32), after);
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(dump: &str) -> Result<(Option<bool>, Vec<String>)> {
        parse(&Reply::made_up(dump, "", 0))
            .map(|it| (it.lists_extensions, it.graph_users.into_iter().collect()))
    }

    #[test]
    fn the_hash_is_androids() {
        assert_eq!(
            [DATA_GRAPH, hash("VK_KHR_swapchain")],
            [0x3f78_9dd6, 0xc85f_1eda]
        );
    }

    #[test]
    fn an_app_counts_by_any_of_its_records_and_only_by_device_extensions() {
        let dump = "appPackageName = a.b\nvulkanDeviceExtensions: 0x4ae4c11 0x3f789dd6\n\n\
                    appPackageName = a.b\nvulkanDeviceExtensions:\n\n\
                    appPackageName = a.bc\nvulkanInstanceExtensions: 0x3f789dd6\nvulkanDeviceExtensions: 0x3f789dd\n";
        assert_eq!(read(dump), Ok((Some(true), vec!["a.b".into()])));
    }

    #[test]
    fn an_old_android_an_empty_table_and_a_refusal_are_told_apart() {
        assert_eq!(
            read("appPackageName = a.b\ncpuVulkanInUse = 0\n"),
            Ok((Some(false), vec![]))
        );
        assert_eq!(read("Can't find service: gpu\n"), Ok((Some(false), vec![])));
        assert_eq!(read(""), Ok((None, vec![])));
        assert!(read("Permission Denial: can't dump gpu from pid=1, uid=2\n").is_err());
    }
}
