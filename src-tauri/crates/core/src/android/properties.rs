//! `getprop` and `setprop`. Unset and blank read alike, and no property can be deleted.

use std::collections::HashMap;

use super::{Device, Reply};
use crate::Result;

pub const STATISTICS_MODE: &str = "debug.mali.statistics_mode";

pub async fn get(device: &Device, name: &str) -> Result<String> {
    device
        .value_in(&device.run(&["getprop", name]).await?)
        .await
}

/// Only the journal may call this. The reply proves nothing: Android 7 refuses in silence.
pub(crate) async fn set(device: &Device, name: &str, value: &str) -> Result<Reply> {
    device.run(&["setprop", name, value]).await
}

/// The one-line entries of a bare `getprop`: `[name]: [value]`.
pub fn parse_list(list: &str) -> HashMap<&str, &str> {
    let entries = list.lines().filter_map(|line| {
        line.strip_prefix('[')?
            .strip_suffix(']')?
            .split_once("]: [")
    });
    entries.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::android::noise::assert_withstands_noise;

    #[test]
    fn blank_is_listed_and_a_value_of_several_lines_spoils_no_other() {
        let list = parse_list("[a]: []\n[history]: [reboot,1\nreboot,2]\n[b]: [x]: [y]\n");
        assert_eq!(list, HashMap::from([("a", ""), ("b", "x]: [y")]));
    }

    #[test]
    fn noise_changes_no_answer() {
        assert_withstands_noise("[a]: [1]\n[b]: []\n", |reply| {
            parse_list(&reply.stdout).len()
        });
    }
}
