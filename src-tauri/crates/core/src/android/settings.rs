//! `settings`: Android's settings database. Absent and blank differ, and both survive a reboot.

use super::{Device, Reply};
use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub namespace: &'static str,
    pub name: &'static str,
    /// `None` is the user in the foreground.
    pub user: Option<u32>,
}

pub const SCREEN_TIMEOUT: Key = Key {
    namespace: "system",
    name: "screen_off_timeout",
    user: None,
};

impl Key {
    pub const fn global(name: &'static str) -> Self {
        Self {
            namespace: "global",
            name,
            user: None,
        }
    }

    async fn run(self, device: &Device, verb: &str, value: Option<&str>) -> Result<Reply> {
        let user = self.user.map(|user| user.to_string());
        let mut words = vec!["settings"];
        words.extend(user.iter().flat_map(|user| ["--user", user]));
        words.extend([verb, self.namespace, self.name]);
        words.extend(value);
        device.run(&words).await
    }
}

/// `None` if the setting is absent.
pub async fn get(device: &Device, key: Key) -> Result<Option<String>> {
    let reply = key.run(device, "get", None).await?;
    parse(&reply, device.value_in(&reply).await?)
}

/// Only the journal may call this. `put KEY null` would leave a row, so absence is a `delete`.
pub(crate) async fn set(device: &Device, key: Key, value: Option<&str>) -> Result<Reply> {
    key.run(
        device,
        if value.is_some() { "put" } else { "delete" },
        value,
    )
    .await
}

fn parse(reply: &Reply, value: String) -> Result<Option<String>> {
    // Without shell protocol v2, or behind a vendor's wrapper, a failure looks like a value.
    let failures = [
        "cmd: ",
        "Error while accessing settings provider",
        "Security exception: ",
        "Exception occurred while executing",
    ];
    if failures
        .iter()
        .any(|failure| reply.stdout.trim_start().starts_with(failure))
    {
        return Err(reply.unreadable());
    }
    Ok(Some(value).filter(|value| value != "null"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::android::noise::assert_withstands_noise;

    fn read(stdout: &str, stderr: &str, exit: u8) -> Result<Option<String>> {
        let reply = Reply::made_up(stdout, stderr, exit);
        parse(
            &reply,
            reply.exact_value(crate::android::reply::LineEnds::Lf)?,
        )
    }

    #[test]
    fn absent_blank_and_a_value_are_three_things() {
        assert_eq!(read("null\n", "", 0), Ok(None));
        assert_eq!(read("\n", "", 0), Ok(Some(String::new())));
        assert_eq!(read("30000\n", "", 0), Ok(Some("30000".into())));
    }

    #[test]
    fn a_missing_service_is_not_a_value_on_either_stream() {
        let text = "cmd: Can't find service: settings\n";
        assert!(read("", text, 20).is_err());
        assert!(read(text, "", 0).is_err());
    }

    #[test]
    fn noise_changes_no_answer() {
        assert_withstands_noise("30000\n", |reply| {
            parse(reply, reply.exact_value(reply.line_ends())?)
        });
    }
}
