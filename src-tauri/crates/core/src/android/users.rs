//! Android's users: the owner, work profiles, guests and Samsung's Secure Folder.

use super::Device;
use crate::Result;

pub const OWNER: u32 = 0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct User {
    pub id: u32,
    pub name: String,
}

impl User {
    /// Samsung numbers these from 150, and keeps adb out of them.
    pub fn is_secure_folder(&self) -> bool {
        (150..=160).contains(&self.id)
    }
}

/// The user in the foreground. A handset that can't say has only its owner.
pub async fn current(device: &Device) -> Result<u32> {
    let reply = device.run(&["am", "get-current-user"]).await?;
    Ok(reply.stdout.trim().parse().unwrap_or(OWNER))
}

/// The user that was asked for, else the one in the foreground.
pub async fn chosen_or_current(device: &Device, chosen: Option<u32>) -> Result<u32> {
    match chosen {
        Some(user) => Ok(user),
        None => current(device).await,
    }
}

pub async fn list(device: &Device) -> Result<Vec<User>> {
    Ok(parse_list(
        &device.run(&["pm", "list", "users"]).await?.stdout,
    ))
}

// `\tUserInfo{10:Work profile:1030} running`
fn parse_list(list: &str) -> Vec<User> {
    let parse = |line: &str| {
        let (id, rest) = line.trim().strip_prefix("UserInfo{")?.split_once(':')?;
        Some(User {
            id: id.parse().ok()?,
            name: rest.rsplit_once(':')?.0.into(),
        })
    };
    list.lines().filter_map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::android::noise::assert_withstands_noise;

    #[test]
    fn names_may_hold_colons() {
        let users =
            parse_list("Users:\n\tUserInfo{0:Owner:c13} running\n\tUserInfo{150:A: B:10021030}\n");
        let found: Vec<_> = users
            .iter()
            .map(|u| (u.id, u.name.as_str(), u.is_secure_folder()))
            .collect();
        assert_eq!(found, [(0, "Owner", false), (150, "A: B", true)]);
    }

    #[test]
    fn noise_changes_no_answer() {
        assert_withstands_noise("Users:\n\tUserInfo{10:Work:1030} running\n", |reply| {
            parse_list(&reply.stdout)
        });
    }
}
