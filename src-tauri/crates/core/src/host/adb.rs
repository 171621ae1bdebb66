//! Finding the `adb` program, which NX Ready runs for one thing only: to start a server.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use nxready_adb::ServerAddress;
use tokio::process::Command;

use super::{
    HostSystem,
    computer::{Computer, is_program},
    program,
};
use crate::{Error, ErrorKind, Result, text::first_line};

const START_LIMIT: Duration = Duration::from_secs(20);

/// `NXREADY_ADB` alone if it is set; else `chosen`, then PATH, then this system's usual places.
/// The first two may name the program or its folder.
pub fn find_adb(chosen: Option<&Path>) -> Option<PathBuf> {
    // It is run from other folders than ours, and its own goes on PATH.
    std::path::absolute(find_on(&Computer::this(), chosen)?).ok()
}

/// Streamline looks for it there.
pub fn is_adb_on_path() -> bool {
    which::which("adb").is_ok()
}

/// Whether a file or folder that the user picks leads to adb, rather than to some other program.
pub fn is_adb(chosen: &Path) -> bool {
    let is_named_adb = |path: &Path| {
        path.file_stem()
            .is_some_and(|stem| stem.to_string_lossy().to_lowercase().starts_with("adb"))
    };
    let alone = Computer {
        roots: Vec::new(),
        variables: Vec::new(),
        ..Computer::this()
    };
    find_on(&alone, Some(chosen)).is_some_and(|path| is_named_adb(&path))
}

fn find_on(computer: &Computer, chosen: Option<&Path>) -> Option<PathBuf> {
    let in_folder = |folder: &Path| {
        computer
            .program(folder, "adb")
            .or_else(|| computer.program(&folder.join("platform-tools"), "adb"))
    };
    let named = |path: &Path| {
        if is_program(path) {
            Some(path.into())
        } else {
            in_folder(path)
        }
    };
    if let Some(path) = computer.variable("NXREADY_ADB") {
        return named(&path);
    }
    chosen.and_then(named).or_else(|| {
        let folders = [computer.path_folders(), usual_folders(computer)].concat();
        folders.iter().find_map(|folder| in_folder(folder))
    })
}

/// Folders that hold `adb` or `platform-tools`.
fn usual_folders(computer: &Computer) -> Vec<PathBuf> {
    let (sdk, home, shared): (_, _, &[&str]) = match computer.system {
        HostSystem::Windows => (
            computer.under("LOCALAPPDATA", "Android/Sdk"),
            "USERPROFILE",
            &[
                "",
                "Android",
                "Android/Sdk",
                "Program Files (x86)/Android/android-sdk",
            ],
        ),
        // An app opened from the Finder has none of the shell's PATH, so not Homebrew's folders.
        HostSystem::Macos => (
            computer.under("HOME", "Library/Android/sdk"),
            "HOME",
            &["opt/homebrew/bin", "usr/local/bin", "opt/local/bin"],
        ),
        HostSystem::Linux => (
            computer.under("HOME", "Android/Sdk"),
            "HOME",
            &[
                "usr/bin",
                "usr/local/bin",
                "usr/lib/android-sdk",
                "opt/android-sdk",
                "opt",
            ],
        ),
    };
    let own = [
        computer.variable("ANDROID_HOME"),
        computer.variable("ANDROID_SDK_ROOT"),
        sdk,
        // Where the Platform Tools download is most often unpacked.
        computer.variable(home),
        computer.under(home, "Downloads"),
    ];
    own.into_iter()
        .flatten()
        .chain(computer.rooted(shared))
        .collect()
}

/// Starts a server on this computer, at the port of `address`. It outlives this process.
///
/// Call it only when no server answers: an adb of another version would kill the running one,
/// and Streamline's connection with it.
pub async fn start_adb_server(adb: &Path, address: &ServerAddress) -> Result<()> {
    let mut command = start_command(HostSystem::CURRENT, adb, address);
    let cause = match program::run(&mut command, START_LIMIT).await {
        Ok(finished) if finished.status.success() => return Ok(()),
        Ok(finished) => {
            // Lines such as `* daemon not running; starting now` come before the cause.
            let complaint = finished
                .output
                .lines()
                .find(|line| line.contains("error") || line.contains("could not"));
            match first_line(complaint.unwrap_or(&finished.output)) {
                silence if silence.is_empty() => finished.status.to_string(),
                complaint => complaint.into_owned(),
            }
        }
        Err(error) => error.to_string(),
    };
    Err(Error::new(
        ErrorKind::NoServer,
        format!(
            "{} could not start a server on port {} ({cause}).",
            adb.display(),
            address.port
        ),
        "Close any other program that uses that port, such as a device maker's desktop tool. If \
         there is none, install the latest Android SDK Platform Tools.",
    ))
}

fn start_command(system: HostSystem, adb: &Path, address: &ServerAddress) -> Command {
    let mut command = Command::new(adb);
    command.args(["-P", &address.port.to_string(), "start-server"]);
    // adb takes a server that these name for a remote one, and refuses to start it.
    command
        .env_remove("ADB_SERVER_SOCKET")
        .env_remove("ANDROID_ADB_SERVER_ADDRESS");
    // Windows won't delete or rename the folder that a program works in. adb's own is held anyway.
    if let (HostSystem::Windows, Some(folder)) = (system, adb.parent()) {
        command.current_dir(folder);
    }
    command
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::computer::made_up::Tree;

    #[test]
    fn each_systems_usual_places_are_searched() {
        for (system, file) in [
            (
                HostSystem::Windows,
                "me/AppData/Android/Sdk/platform-tools/adb.exe",
            ),
            (HostSystem::Windows, "platform-tools/adb.exe"),
            (HostSystem::Windows, "me/Downloads/platform-tools/adb.exe"),
            (
                HostSystem::Macos,
                "me/Library/Android/sdk/platform-tools/adb",
            ),
            (HostSystem::Macos, "opt/homebrew/bin/adb"),
            (HostSystem::Linux, "me/Android/Sdk/platform-tools/adb"),
            (HostSystem::Linux, "sdk/platform-tools/adb"),
        ] {
            let mut tree = Tree::new(system);
            tree.set("HOME", "me");
            tree.set("UserProfile", "me");
            tree.set("LOCALAPPDATA", "me/AppData");
            tree.set("ANDROID_HOME", "sdk");
            assert_eq!(find_on(&tree.computer, None), None);
            let adb = tree.add(file, "");
            assert_eq!(find_on(&tree.computer, None), Some(adb));
        }
    }

    #[test]
    fn the_variable_beats_the_choice_which_beats_path() {
        let mut tree = Tree::new(HostSystem::Linux);
        let [_, on_path, chosen, named] =
            ["usr/bin/adb", "bin/adb", "chosen/adb", "named/my-adb"].map(|file| tree.add(file, ""));
        tree.set("PATH", "bin");
        assert_eq!(
            find_on(&tree.computer, Some(&tree.at("deleted"))),
            Some(on_path)
        );
        assert_eq!(
            find_on(&tree.computer, Some(&tree.at("chosen"))).as_ref(),
            Some(&chosen)
        );
        tree.set("NXREADY_ADB", "named/my-adb");
        assert_eq!(find_on(&tree.computer, Some(&chosen)), Some(named));
        tree.set("NXREADY_ADB", "deleted");
        assert_eq!(find_on(&tree.computer, Some(&chosen)), None);
    }

    #[test]
    fn on_windows_the_server_does_not_work_in_our_folder() {
        let address = "tcp:1".parse().unwrap();
        let command = start_command(HostSystem::Windows, "/sdk/adb.exe".as_ref(), &address);
        assert_eq!(command.as_std().get_current_dir(), Some("/sdk".as_ref()));
    }

    #[tokio::test]
    async fn a_program_that_cannot_run_is_named() {
        let missing = Tree::new(HostSystem::CURRENT).at("no-adb-here");
        let error = start_adb_server(&missing, &"tcp:1".parse().unwrap())
            .await
            .unwrap_err();
        assert_eq!(error.kind, ErrorKind::NoServer);
        assert!(error.message.contains("no-adb-here"), "{}", error.message);
    }
}
