//! `run-as`: Streamline's way into an app, and so the proof that the app can be profiled.

use std::time::Duration;

use tokio::time::sleep;

use super::{
    Device, PackageName, Reply, packages,
    users::{self, User},
};
use crate::Result;

/// Just after an install the app's data folder may not be there yet.
const RETRIES: u32 = 3;
const RETRY_AFTER: Duration = Duration::from_millis(400);

const BROKEN_SYSTEM: [&str; 7] = [
    "setegid",
    "packagelist_parse",
    "SELinux security context",
    "couldn't chdir",
    "set capabilities",
    "exec failed",
    "can run this program",
];

/// A variant with a `String` carries the handset's own words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RunAs {
    Works,
    NotInstalled,
    NotDebuggable,
    SystemApp,
    /// The app has no data folder for this user, who may not have unlocked the handset yet.
    NoData {
        installed_for: Vec<User>,
        has_secure_folder: bool,
    },
    DamagedInstall(String),
    /// `/data` itself is wrong, which says nothing of the app.
    DamagedStorage(String),
    Disabled,
    BadUser(String),
    BrokenSystem(String),
}

pub async fn probe(device: &Device, package: &PackageName, user: u32) -> Result<RunAs> {
    for _ in 0..RETRIES {
        match try_once(device, package, user).await? {
            RunAs::NoData { .. } => sleep(RETRY_AFTER).await,
            answer => return Ok(answer),
        }
    }
    let mut others = users::list(device).await?;
    others.retain(|other| other.id != user);
    let has_secure_folder = others.iter().any(User::is_secure_folder);
    let mut installed_for = Vec::new();
    for other in others.into_iter().filter(|other| !other.is_secure_folder()) {
        if packages::installed(device, other.id)
            .await
            .is_ok_and(|list| list.contains_key(package))
        {
            installed_for.push(other);
        }
    }
    Ok(RunAs::NoData {
        installed_for,
        has_secure_folder,
    })
}

pub async fn try_once(device: &Device, package: &PackageName, user: u32) -> Result<RunAs> {
    parse(&run(device, package, user, &["id"]).await?, package)
}

/// Runs `words` as the app, for one of Android's users.
pub async fn run(
    device: &Device,
    package: &PackageName,
    user: u32,
    words: &[&str],
) -> Result<Reply> {
    let words = self::words(package, user, words);
    device
        .run(&words.iter().map(String::as_str).collect::<Vec<_>>())
        .await
}

pub fn words(package: &PackageName, user: u32, command: &[&str]) -> Vec<String> {
    let mut words = vec!["run-as".into(), package.to_string()];
    // `--user` goes after the package, and the default is the owner, not the current user.
    if user != users::OWNER {
        words.extend(["--user".into(), user.to_string()]);
    }
    words.extend(command.iter().map(ToString::to_string));
    words
}

fn parse(reply: &Reply, package: &PackageName) -> Result<RunAs> {
    let Some(text) = reply
        .all_lines()
        .find_map(|line| line.strip_prefix("run-as: "))
    else {
        let has_uid = reply.stdout.lines().any(|line| line.starts_with("uid="));
        return if has_uid && reply.exit == 0 {
            Ok(RunAs::Works)
        } else {
            Err(reply.unreadable())
        };
    };
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    let is_about_a_folder = says(&[
        "has wrong owner",
        "readable or writable by others",
        "not a directory",
    ]);
    Ok(if says(&["unknown package", "is unknown"]) {
        RunAs::NotInstalled
    } else if says(&["not debuggable"]) {
        RunAs::NotDebuggable
    } else if says(&["not an application"]) {
        RunAs::SystemApp
    } else if says(&["couldn't stat"]) && says(&["No such file", "Required key not available"]) {
        RunAs::NoData {
            installed_for: Vec::new(),
            has_secure_folder: false,
        }
    } else if says(&["corrupt installation"])
        || is_about_a_folder && says(&[&format!("/{package}")])
    {
        RunAs::DamagedInstall(text.into())
    } else if is_about_a_folder {
        RunAs::DamagedStorage(text.into())
    } else if says(&["is disabled"]) {
        RunAs::Disabled
    } else if says(&["negative user id", "user id too big"]) {
        RunAs::BadUser(text.into())
    } else if says(&BROKEN_SYSTEM) {
        RunAs::BrokenSystem(text.into())
    } else {
        return Err(reply.unreadable());
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::android::noise::assert_withstands_noise;

    fn read(stdout: &str, stderr: &str, exit: u8) -> Result<RunAs> {
        parse(
            &Reply::made_up(stdout, stderr, exit),
            &"com.x".parse().unwrap(),
        )
    }

    /// Each error is tried as Android 8 gives it, and on stdout with exit 0 as older ones do.
    macro_rules! errors {
        ($($name:ident: $text:literal => $answer:pat,)*) => {$(
            #[test]
            fn $name() {
                let line = concat!("run-as: ", $text, "\n");
                assert!(matches!(read("", line, 1), Ok($answer)));
                assert!(matches!(read(line, "", 0), Ok($answer)));
            }
        )*};
    }

    errors! {
        unknown_package: "unknown package: com.x" => RunAs::NotInstalled,
        unknown_package_on_android_7: "Package 'com.x' is unknown" => RunAs::NotInstalled,
        not_debuggable: "package not debuggable: com.x" => RunAs::NotDebuggable,
        not_debuggable_on_android_7: "Package 'com.x' is not debuggable" => RunAs::NotDebuggable,
        system_uid: "package not an application: com.x" => RunAs::SystemApp,
        no_data_for_the_user: "couldn't stat /data/user/0/com.x: No such file or directory" => RunAs::NoData { .. },
        apps_folder_has_wrong_owner: "/data/user/0/com.x has wrong owner: 0/0, not 10123" => RunAs::DamagedInstall(_),
        apps_folder_is_open: "/data/user/0/com.x readable or writable by others: 40777" => RunAs::DamagedInstall(_),
        apps_folder_is_a_file: "/data/user/0/com.x not a directory: 100600" => RunAs::DamagedInstall(_),
        corrupt_installation: "package has corrupt installation: com.x" => RunAs::DamagedInstall(_),
        data_itself_has_wrong_owner: "/data has wrong owner: 0/0, not 1000" => RunAs::DamagedStorage(_),
        disabled_by_the_kernel: "run-as is disabled from the kernel commandline" => RunAs::Disabled,
        setegid_fails: "setegid(AID_PACKAGE_INFO) failed: Operation not permitted" => RunAs::BrokenSystem(_),
        package_list_unreadable: "packagelist_parse failed" => RunAs::BrokenSystem(_),
        selinux_context: "couldn't set SELinux security context: Permission denied" => RunAs::BrokenSystem(_),
        chdir_fails: "couldn't chdir to package's data directory: Permission denied" => RunAs::BrokenSystem(_),
        samsung_capabilities: "Could not set capabilities: Operation not permitted" => RunAs::BrokenSystem(_),
        exec_fails: "exec failed for id: Permission denied" => RunAs::BrokenSystem(_),
        wrong_caller: "only 'shell' or 'root' users can run this program" => RunAs::BrokenSystem(_),
        negative_user: "negative user id: -1" => RunAs::BadUser(_),
        huge_user: "user id too big: 99999" => RunAs::BadUser(_),
    }

    #[test]
    fn a_complaint_that_we_do_not_know_blames_nobody() {
        assert!(
            read(
                "",
                "run-as: couldn't stat /data/user/0/com.x: Permission denied\n",
                1
            )
            .is_err()
        );
    }

    #[test]
    fn only_a_uid_is_proof() {
        assert_eq!(
            read("uid=10123(u0_a123) gid=10123(u0_a123)\n", "", 0),
            Ok(RunAs::Works)
        );
        assert!(read("", "", 0).is_err());
    }

    #[test]
    fn noise_changes_no_answer() {
        assert_withstands_noise("uid=10123(u0_a123)\n", |reply| {
            parse(reply, &"com.x".parse().unwrap())
        });
        assert_withstands_noise("run-as: unknown package: com.x\n", |reply| {
            parse(reply, &"com.x".parse().unwrap())
        });
    }
}
