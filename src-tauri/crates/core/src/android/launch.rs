//! `am start`, and the log that tells why an app died.

use std::time::Duration;

use super::{Component, Device, PackageName, Reply, quote};
use crate::{Error, ErrorKind, Result};

const MAX_CRASH_LINES: usize = 80;
/// `am start -W` answers once the app has drawn, and a big game's first start can take a minute.
const START_LIMIT: Duration = Duration::from_secs(180);

/// Starts the app afresh: the driver reads its settings only when a process starts.
pub async fn start(
    device: &Device,
    activity: &Component,
    user: Option<u32>,
    arguments: &[String],
) -> Result<()> {
    let user = user.map(|user| user.to_string());
    let mut words = vec!["am", "start", "-W", "-S"];
    words.extend(user.iter().flat_map(|user| ["--user", user]));
    words.extend(["-n", activity.as_str()]);
    words.extend(arguments.iter().map(String::as_str));
    let limit = START_LIMIT.max(device.timeout());
    match device.run_line(&quote(&words)?, limit, |_| true).await {
        Err(error) if error.kind == ErrorKind::Timeout => Err(Error::new(
            ErrorKind::Timeout,
            format!(
                "{activity} had not finished starting after {} s.",
                limit.as_secs()
            ),
            "Look at the device. If the app is still loading, let it finish: a second start is often quicker. Otherwise unlock or restart the device, and try again.",
        )),
        reply => parse_start(&reply?, activity),
    }
}

pub async fn stop(device: &Device, package: &PackageName, user: Option<u32>) -> Result<()> {
    let user = user.map(|user| user.to_string());
    let mut words = vec!["am", "force-stop"];
    words.extend(user.iter().flat_map(|user| ["--user", user]));
    words.push(package.as_str());
    let reply = device.run(&words).await?;
    if reply.succeeded() {
        Ok(())
    } else {
        Err(reply.unreadable())
    }
}

/// Through Android 14 a failed start exits with 0.
fn parse_start(reply: &Reply, activity: &Component) -> Result<()> {
    // `Starting:` echoes the intent, and with it whatever the user's arguments say.
    let line_with = |phrase| {
        reply
            .all_lines()
            .find(|line| !line.starts_with("Starting:") && line.contains(phrase))
    };
    let refused = |message, remedy: &str| Err(Error::new(ErrorKind::Refused, message, remedy));

    if line_with("not exported").is_some() {
        refused(
            format!("{activity} is not exported, so nothing outside the app may start it."),
            "Choose the app's launcher activity, or set android:exported=\"true\" on this one and install the app again.",
        )
    } else if line_with("does not exist")
        .or(line_with("unable to resolve"))
        .is_some()
    {
        refused(
            format!("The device has no activity {activity} for this user."),
            "Check the activity's name, and unlock the device if it has just restarted.",
        )
    } else if line_with("IllegalArgumentException")
        .or(line_with("NumberFormatException"))
        .is_some()
    {
        Err(Error::bad_input(
            format!(
                "Android did not accept the launch arguments: it said {}.",
                reply.complaint()
            ),
            "Give them as `am start` takes them, such as `--es scene city --ei frames 300`.",
        ))
    } else if let Some(line) = reply
        .all_lines()
        .find(|line| line.starts_with("Error:") || line.contains("SecurityException"))
    {
        refused(
            format!(
                "{activity} did not start: Android said \"{}\".",
                crate::text::first_line(line)
            ),
            "Unlock the device, and see whether the app opens from its icon.",
        )
    } else if reply.exit == 0 && line_with("Status: ").or(line_with("Complete")).is_some() {
        Ok(())
    } else {
        Err(reply.unreadable())
    }
}

/// The end of Android's crash log. It is empty on a handset that doesn't let us read it.
pub async fn crash_log(device: &Device) -> Result<String> {
    let reply = device
        .run_keeping(&["logcat", "-b", "crash", "-d", "-t", "400"], |_| false)
        .await?;
    Ok(if reply.exit == 0 {
        reply.stdout
    } else {
        String::new()
    })
}

/// What was logged between two readings of the crash log, if it is about this app.
pub fn new_crash(before: &str, after: &str, package: &PackageName) -> Option<String> {
    let lines: Vec<&str> = after
        .lines()
        .filter(|line| !line.starts_with("---------"))
        .collect();
    let last_old = before
        .lines()
        .last()
        .and_then(|last| lines.iter().rposition(|line| *line == last));
    let new = &lines[last_old.map_or(0, |index| index + 1)..];
    let names_app = |line: &&str| {
        let mut words = line.split(|c: char| !(c.is_alphanumeric() || "._".contains(c)));
        words.any(|word| word == package.as_str())
    };
    new.iter()
        .any(names_app)
        .then(|| new[..new.len().min(MAX_CRASH_LINES)].join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::android::noise::assert_withstands_noise;

    const STARTING: &str = "Stopping: com.x\nStarting: Intent { cmp=com.x/.Main }\n";

    fn start(stdout: &str, stderr: &str, exit: u8) -> Result<()> {
        let activity = Component::parse(&"com.x".parse().unwrap(), ".Main").unwrap();
        parse_start(
            &Reply::made_up(&format!("{STARTING}{stdout}"), stderr, exit),
            &activity,
        )
    }

    #[test]
    fn started_also_when_slow_or_without_the_optional_lines() {
        assert_eq!(
            start(
                "Status: ok\nLaunchState: COLD\nActivity: com.x/.Main\nTotalTime: 412\nWaitTime: 420\nComplete\n",
                "",
                0
            ),
            Ok(())
        );
        assert_eq!(
            start(
                "Status: timeout\nLaunchState: UNKNOWN (0)\nWaitTime: 10020\nComplete\n",
                "",
                0
            ),
            Ok(())
        );
    }

    #[test]
    fn brought_to_the_front_is_started() {
        let warning =
            "Warning: Activity not started, its current task has been brought to the front\n";
        assert_eq!(
            start(&format!("{warning}Status: ok\nComplete\n"), "", 0),
            Ok(())
        );
    }

    #[test]
    fn a_missing_class_fails_with_either_exit_code_on_either_stream() {
        let text = "Error type 3\nError: Activity class {com.x/com.x.Main} does not exist.\n";
        for result in [start(text, "", 0), start("", text, 0), start(text, "", 1)] {
            assert!(result.unwrap_err().message.contains("has no activity"));
        }
    }

    #[test]
    fn an_unresolved_intent_fails_with_exit_0() {
        let text = "Error: Activity not started, unable to resolve Intent { flg=0x10000000 }\n";
        assert_eq!(start(text, "", 0).unwrap_err().kind, ErrorKind::Refused);
    }

    #[test]
    fn not_exported() {
        let text = "java.lang.SecurityException: Permission Denial: starting Intent { } not exported from uid 10123\n";
        assert!(
            start("", text, 255)
                .unwrap_err()
                .remedy
                .contains("android:exported")
        );
    }

    #[test]
    fn a_bad_argument_is_the_callers_fault() {
        let text = "\nException occurred while executing 'start':\njava.lang.IllegalArgumentException: Unknown option: --fast\n";
        let error = start("", text, 255).unwrap_err();
        assert!(error.kind == ErrorKind::BadInput && error.message.contains("--fast"));
    }

    #[test]
    fn no_word_of_success_is_not_success() {
        assert_eq!(start("", "", 0).unwrap_err().kind, ErrorKind::Unreadable);
    }

    #[test]
    fn only_a_new_crash_of_this_app_counts() {
        let package = "com.x".parse().unwrap();
        let old = "--------- beginning of crash\n10:00 E AndroidRuntime: Process: com.x, PID: 1\n";
        let new = "10:05 F DEBUG: pid: 2, name: Render  >>> com.x <<<";
        assert_eq!(new_crash(old, old, &package), None);
        assert_eq!(
            new_crash(
                old,
                &format!("{old}10:05 Process: com.xy, PID: 2\n"),
                &package
            ),
            None
        );
        assert_eq!(
            new_crash(old, &format!("{old}{new}\n"), &package).unwrap(),
            new
        );
    }

    #[test]
    fn noise_changes_no_answer() {
        assert_withstands_noise(&format!("{STARTING}Status: ok\nComplete\n"), |reply| {
            parse_start(reply, &Component::parse(&"com.x".parse().unwrap(), "Main")?)
        });
        assert_withstands_noise("E AndroidRuntime: Process: com.x, PID: 1\n", |reply| {
            new_crash("", &reply.stdout, &"com.x".parse().unwrap())
        });
    }
}
