//! Whether an app could draw right now. An awake screen can still be locked.

use super::{Device, Reply, settings, users};
use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Asleep,
    Locked,
    Unlocked,
    /// Awake, on a handset that doesn't show whether it is locked.
    Awake,
}

/// How long the screen stays on for the user in the foreground.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Timeout {
    pub user: u32,
    /// Milliseconds, as the setting spells them.
    pub value: Option<String>,
}

/// The second is Samsung's, on Android 11.
const WAKEFULNESS: [&str; 2] = ["mWakefulness=", "getWakefulnessLocked()="];
const KEYGUARD: &str = "mKeyguardShowing=";

pub async fn read(device: &Device) -> Result<Screen> {
    let tells_wakefulness = |line: &str| WAKEFULNESS.iter().any(|key| line.contains(key));
    let (power, policy) = tokio::try_join!(
        device.run_keeping(&["dumpsys", "power"], tells_wakefulness),
        device.run_keeping(&["dumpsys", "window", "policy"], |line| line
            .trim()
            .starts_with("showing=")),
    )?;
    if !is_awake(&power)? {
        return Ok(Screen::Asleep);
    }
    let mut is_locked = locked_by_policy(&policy.stdout);
    if is_locked.is_none() {
        let dump = device
            .run_keeping(&["dumpsys", "activity", "activities"], |line| {
                line.contains(KEYGUARD)
            })
            .await?;
        is_locked = field(&dump.stdout, KEYGUARD).and_then(|value| value.parse().ok());
    }
    Ok(match is_locked {
        Some(true) => Screen::Locked,
        Some(false) => Screen::Unlocked,
        None => Screen::Awake,
    })
}

pub async fn timeout(device: &Device) -> Result<Timeout> {
    let (user, value) = tokio::try_join!(
        users::current(device),
        settings::get(device, settings::SCREEN_TIMEOUT)
    )?;
    Ok(Timeout { user, value })
}

fn is_awake(power: &Reply) -> Result<bool> {
    match WAKEFULNESS.iter().find_map(|key| field(&power.stdout, key)) {
        Some("Awake") => Ok(true),
        Some("Asleep" | "Dozing" | "Dreaming") => Ok(false),
        _ => Err(power.unreadable()),
    }
}

fn locked_by_policy(dump: &str) -> Option<bool> {
    field(dump.split_once("KeyguardServiceDelegate")?.1, "showing=")?
        .parse()
        .ok()
}

fn field<'a>(dump: &'a str, key: &str) -> Option<&'a str> {
    dump.split_whitespace()
        .find_map(|word| word.strip_prefix(key))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::android::noise::assert_withstands_noise;

    #[test]
    fn only_awake_is_awake() {
        for (state, expected) in [
            ("Awake", true),
            ("Asleep", false),
            ("Dozing", false),
            ("Dreaming", false),
        ] {
            for key in ["mWakefulness", "getWakefulnessLocked()"] {
                let dump = format!("  mWakefulnessChanging=false\n  {key}={state}\n");
                assert_eq!(is_awake(&Reply::made_up(&dump, "", 0)), Ok(expected));
            }
        }
    }

    #[test]
    fn a_missing_service_exits_0_and_is_not_awake_or_asleep() {
        assert!(is_awake(&Reply::made_up("", "Can't find service: power\n", 0)).is_err());
    }

    #[test]
    fn only_the_keyguards_own_showing_counts() {
        let dump = "Other\n showing=false\n KeyguardServiceDelegate\n  showingAndNotOccluded=false\n  showing=true\n";
        assert_eq!(locked_by_policy(dump), Some(true));
        assert_eq!(locked_by_policy("showing=true"), None);
    }

    #[test]
    fn noise_changes_no_answer() {
        assert_withstands_noise("  mWakefulness=Awake\n", is_awake);
        assert_withstands_noise("KeyguardServiceDelegate\n  showing=true\n", |reply| {
            locked_by_policy(&reply.stdout)
        });
    }
}
