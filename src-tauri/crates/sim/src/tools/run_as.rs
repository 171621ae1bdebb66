//! `run-as` (system/core `run-as/run-as.cpp`).

use crate::shell::Io;
use crate::state::FIRST_APP_ID;
use crate::{Reply, RunAsFault, State};

/// Above this, a user's uids would overflow.
const HIGHEST_USER: i64 = 42_948;

pub async fn run(io: &Io, args: &[&str]) -> Reply {
    let (package, user, command) = match args {
        [package, "--user", user, command @ ..] => (package, user.parse().unwrap_or(0), command),
        [package, command @ ..] => (package, 0, command),
        [] => return failure("usage: run-as <package-name> [--user <uid>] <command> [<args>]"),
    };
    let uid = match io.handset.read(|state| uid_of(state, package, user)) {
        Ok(uid) => uid,
        Err(why) => return failure(&why),
    };
    let Some(program) = command.first() else {
        // It opens a shell, which waits for input.
        io.read(u64::MAX).await;
        return Reply::default();
    };
    super::run(command, &io.as_user(uid))
        .await
        .unwrap_or_else(|| {
            failure(&format!(
                "exec failed for {program}: No such file or directory"
            ))
        })
}

fn failure(why: &str) -> Reply {
    Reply::error(1, format!("run-as: {why}"))
}

fn uid_of(state: &State, name: &str, user: i64) -> Result<u32, String> {
    let user = match u32::try_from(user) {
        Ok(id) if user <= HIGHEST_USER => id,
        _ if user < 0 => return Err(format!("negative user id: {user}")),
        _ => return Err(format!("user id too big: {user}")),
    };
    let is_old = state.android <= 7;
    match (state.package(name), state.quirks.run_as) {
        (_, Some(fault)) => Err(describe(fault, state.android, name, user)),
        (None, _) if is_old => Err(format!("Package '{name}' is unknown")),
        (None, _) => Err(format!("unknown package: {name}")),
        (Some(app), _) if app.app_id < FIRST_APP_ID => {
            Err(format!("package not an application: {name}"))
        }
        (Some(app), _) if !app.debuggable => Err(match is_old {
            true => format!("Package '{name}' is not debuggable"),
            false => format!("package not debuggable: {name}"),
        }),
        (Some(app), _) if !app.users.contains(&user) => Err(describe(
            RunAsFault::NoDataFolder,
            state.android,
            name,
            user,
        )),
        (Some(app), _) => Ok(app.uid(user)),
    }
}

fn describe(fault: RunAsFault, android: u8, name: &str, user: u32) -> String {
    use RunAsFault::*;
    let folder = format!("/data/user/{user}/{name}");
    match fault {
        NoDataFolder | WrongOwner | OpenToOthers | NotADirectory if android < 10 => {
            format!("package has corrupt installation: {name}")
        }
        NoDataFolder => format!("couldn't stat {folder}: No such file or directory"),
        WrongOwner => "/data has wrong owner: 0/1000, not 1000".to_owned(),
        OpenToOthers => format!("{folder} readable or writable by others: 40777"),
        NotADirectory => format!("{folder} not a directory: 120777"),
        Disabled => "run-as is disabled from the kernel commandline".to_owned(),
        Setegid => "setegid(AID_PACKAGE_INFO) failed: Operation not permitted".to_owned(),
        PackageListParse => "packagelist_parse failed: Permission denied".to_owned(),
        SelinuxContext => "couldn't set SELinux security context: Permission denied".to_owned(),
        Chdir => {
            format!("couldn't chdir to package's data directory '{folder}': Permission denied")
        }
        Capabilities => "Could not set capabilities: Operation not permitted".to_owned(),
    }
}
