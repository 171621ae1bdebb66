//! What a running app has loaded: the code in its memory map, and the layers in its log.

use super::{Device, PackageName, Reply, run_as};
use crate::Result;

const LOADED_LAYER: &str = "Loaded layer ";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Loaded {
    /// `None` if the map is closed to us, as a release build's is.
    pub code: Option<Vec<Mapping>>,
    /// What Android's Vulkan loader and Arm's timeline layer have said. It may have scrolled away.
    pub log: String,
}

/// A library that is stored in an APK shows only as an offset in that.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mapping {
    pub file_name: String,
    pub offset: u64,
}

impl Loaded {
    /// Unlike those that the loader only lists, these are active.
    pub fn logged_layers(&self) -> impl Iterator<Item = &str> {
        self.log
            .lines()
            .filter_map(|line| Some(line.split_once(LOADED_LAYER)?.1.trim()))
    }
}

pub async fn read(device: &Device, package: &PackageName, user: u32, pid: u32) -> Result<Loaded> {
    let (maps, own) = (format!("/proc/{pid}/maps"), format!("--pid={pid}"));
    let cat = run_as::words(package, user, &["cat", &maps]);
    let cat: Vec<&str> = cat.iter().map(String::as_str).collect();
    let logcat = ["logcat", "-d", &own, "-s", "vulkan", "VkLayerGPUTimeline"];
    let (maps, log) = tokio::try_join!(
        device.run_keeping(&cat, |line| line.contains("libVkLayer")),
        device.run_keeping(&logcat, |line| line.contains(LOADED_LAYER)
            || line.contains("ailed")),
    )?;
    Ok(Loaded {
        code: parse_maps(&maps),
        log: log.stdout,
    })
}

// `7a1c000000-7a1c004000 r-xp 00010000 fe:2f 7212    /data/app/…/base.apk`
fn parse_maps(reply: &Reply) -> Option<Vec<Mapping>> {
    let mapping = |line: &str| {
        let mut fields = line.split_whitespace();
        fields
            .nth(1)
            .filter(|permissions| permissions.contains('x'))?;
        let offset = u64::from_str_radix(fields.next()?, 16).ok()?;
        let (_, name) = line.rsplit_once('/')?;
        Some(Mapping {
            file_name: name.trim_end_matches(" (deleted)").into(),
            offset,
        })
    };
    Some(reply.stdout.lines().filter_map(mapping).collect())
        .filter(|code: &Vec<_>| !code.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_counts_however_its_file_is_named() {
        let maps = "7a00-7a04 r--p 00000000 fe:2f 1 /data/app/x/lib/arm64/libVkLayer_Graph.so\n\
                    7a04-7a08 r-xp 00010000 fe:2f 2   /data/app/~~a==/b-c==/base.apk\n\
                    7a08-7a0c r-xp 00004000 fe:2f 3 /data/app/x/base.apk!/lib/arm64-v8a/libone.so\n\
                    7a0c-7a10 --xp 00000000 fe:2f 4 /data/data/x/libtwo.so (deleted)\n\
                    7a10-7a14 r-xp 00000000 00:00 0 [vdso]\n";
        let found = parse_maps(&Reply::made_up(maps, "", 0)).unwrap();
        let found: Vec<_> = found
            .iter()
            .map(|it| (it.file_name.as_str(), it.offset))
            .collect();
        assert_eq!(
            found,
            [
                ("base.apk", 0x10000),
                ("libone.so", 0x4000),
                ("libtwo.so", 0)
            ]
        );
    }

    #[test]
    fn a_refusal_is_not_an_empty_map() {
        assert_eq!(
            parse_maps(&Reply::made_up(
                "",
                "run-as: package not debuggable: a.b",
                1
            )),
            None
        );
    }
}
