//! `dumpsys thermalservice`: how hard Android is throttling.

use super::{Device, Reply};
use crate::Result;

/// Android's names for the statuses 0 to 6.
const NAMES: [&str; 7] = [
    "none",
    "light",
    "moderate",
    "severe",
    "critical",
    "emergency",
    "shutdown",
];

pub fn name(status: u8) -> &'static str {
    NAMES.get(usize::from(status)).unwrap_or(&"unknown")
}

/// `None` before Android 10, and where the handset has no sensors to go by.
pub async fn status(device: &Device) -> Result<Option<u8>> {
    Ok(parse(
        &device
            .run_keeping(&["dumpsys", "thermalservice"], |line| {
                line.starts_with("Thermal Status")
            })
            .await?,
    ))
}

fn parse(reply: &Reply) -> Option<u8> {
    let value = |key| reply.all_lines().find_map(|line| line.strip_prefix(key));
    let status: u8 = value("Thermal Status: ")?.parse().ok()?;
    // Without its HAL the service says 0 however hot the handset is.
    let is_blind = status == 0 && value("HAL Ready: ") == Some("false");
    (usize::from(status) < NAMES.len() && !is_blind).then_some(status)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_that_was_not_measured_is_not_0() {
        let status = |stdout| parse(&Reply::made_up(stdout, "", 0));
        assert_eq!(status("Thermal Status: 0\nHAL Ready: true\n"), Some(0));
        assert_eq!(status("Thermal Status: 3\nHAL Ready: true\n"), Some(3));
        assert_eq!(status("Thermal Status: 0\nHAL Ready: false\n"), None);
        assert_eq!(status("Thermal Status: 99\n"), None);
        assert_eq!(status(""), None);
    }
}
