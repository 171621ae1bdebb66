//! `dumpsys battery`.

use super::Device;
use crate::Result;

/// In per cent. `None` on a board, which has no battery.
pub async fn level(device: &Device) -> Result<Option<u8>> {
    let reply = device.run(&["dumpsys", "battery"]).await?;
    Ok(parse(&reply.all_lines().collect::<Vec<_>>()))
}

fn parse(lines: &[&str]) -> Option<u8> {
    let value = |key| lines.iter().find_map(|line| line.strip_prefix(key));
    let level = value("level: ")?.parse().ok()?;
    (value("present: ") != Some("false")).then_some(level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_battery_that_is_there_has_a_level() {
        assert_eq!(
            parse(&["present: true", "level: 87", "Capacity level: 3"]),
            Some(87)
        );
        assert_eq!(parse(&["present: false", "level: 0"]), None);
        assert_eq!(parse(&["Can't find service: battery"]), None);
    }
}
