//! The `adb` and `connection` checks: each of adb's states has a remedy for each host system.

use std::path::PathBuf;

use nxready_adb::{DeviceRow, DeviceState};

use super::{Check, CheckId};
use crate::{
    Error, ErrorKind,
    android::{Evidence, Identity, Reading},
    host::HostSystem,
};

pub const PLATFORM_TOOLS_DOWNLOAD: &str =
    "https://developer.android.com/tools/releases/platform-tools";

/// The `adb` program on this computer. Streamline needs it even though a server is running.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AdbProgram {
    OnPath(PathBuf),
    OffPath(PathBuf),
    Missing,
    /// The server is the simulated one.
    NotNeeded,
}

/// `server` is the server's address, or why there is none.
pub fn adb(server: Result<&str, &Error>, program: &AdbProgram, system: HostSystem) -> Check {
    let id = CheckId::Adb;
    match (server, program) {
        (Err(error), _) => id.fail(&error.message, &error.remedy),
        (Ok(_), AdbProgram::NotNeeded) => id.pass("Simulated handsets need no adb."),
        (Ok(address), AdbProgram::OnPath(_)) => id.pass(format!("adb is working, through {address}.")),
        // An app opened from the Finder gets no shell's PATH, so no profile could clear a warning.
        (Ok(address), AdbProgram::OffPath(path)) if system == HostSystem::Macos => id.pass(format!(
            "adb is working, through {address}. Open Streamline from NX Ready, which tells it of {}.",
            path.display()
        )),
        (Ok(_), AdbProgram::OffPath(path)) => id.warn(
            format!("adb works, but {} is not on PATH, where Streamline looks for it.", path.display()),
            format!("Open Streamline from the wizard, which passes the folder on, or {}", add_to_path(system)),
        ),
        (Ok(address), AdbProgram::Missing) => id.warn(
            format!("An adb server answers at {address}, but the adb program, which Streamline needs, was not found."),
            install_adb(system),
        ),
    }
}

pub fn no_adb(address: &str, system: HostSystem) -> Error {
    let message = format!(
        "adb, the tool that talks to Android handsets, was not found, and no server answers at {address}."
    );
    Error::new(ErrorKind::NoServer, message, install_adb(system))
}

fn install_adb(system: HostSystem) -> String {
    format!(
        "Download Android's Platform Tools from {PLATFORM_TOOLS_DOWNLOAD}, unpack them, and {} If \
         you have adb already, choose it in the wizard or name it in NXREADY_ADB.",
        add_to_path(system)
    )
}

fn add_to_path(system: HostSystem) -> &'static str {
    match system {
        HostSystem::Windows => {
            "add adb's folder to Path under \"Edit environment variables for your account\"."
        }
        HostSystem::Macos => "add adb's folder to PATH in ~/.zprofile.",
        HostSystem::Linux => "add adb's folder to PATH in ~/.profile.",
    }
}

pub fn no_handset(system: HostSystem) -> Error {
    let on_this_system = match system {
        HostSystem::Windows => "install the maker's USB driver",
        HostSystem::Macos => "allow the accessory if macOS asks",
        HostSystem::Linux => "plug it in without a hub",
    };
    Error::new(
        ErrorKind::NoHandset,
        "No handset is connected.",
        format!(
            "On the handset, tap Build number in Settings seven times, turn on USB debugging in \
             Developer options, and plug it in. If it doesn't appear, unlock it, try a cable that \
             carries data, and {on_this_system}."
        ),
    )
}

pub fn connection(
    row: &DeviceRow,
    identity: Option<&Reading<Identity>>,
    system: HostSystem,
) -> Check {
    let id = CheckId::Connection;
    let listed = Evidence::of_request(
        "adb devices -l".into(),
        Ok(&format!("{}  {}", row.serial, row.state)),
    );
    let check = match (obstacle(row, system), identity) {
        (Some(error), _) => id.from_error(&error),
        (
            None,
            Some(Reading {
                value: Err(error),
                evidence,
            }),
        ) if error.kind.is_out_of_reach() => id.from_error(error).with_evidence(evidence),
        (None, _) => {
            let route = if row.is_wireless() {
                "the network"
            } else {
                "USB"
            };
            id.pass(format!(
                "The handset is connected over {route} and trusts this computer."
            ))
        }
    };
    check.with_evidence(&[listed])
}

/// Why a row can't take commands, if it can't.
pub fn obstacle(row: &DeviceRow, system: HostSystem) -> Option<Error> {
    const START_ANDROID: &str = "Restart it into Android: choose Start or \"Reboot system now\" on its screen, or hold its power button.";
    let blocked =
        |finding: &str, remedy: &str| Some(Error::new(ErrorKind::Blocked, finding, remedy));
    match &row.state {
        DeviceState::Device => None,
        DeviceState::Unauthorized => blocked(
            "The handset does not trust this computer yet.",
            "Unlock it and accept \"Allow USB debugging?\", ticking \"Always allow\". If there is no prompt, tap \"Revoke USB debugging authorisations\" in Developer options and reconnect it.",
        ),
        DeviceState::Offline => blocked(
            "The handset is offline: adb sees it, but it does not answer.",
            offline_remedy(row, system),
        ),
        DeviceState::Authorizing | DeviceState::Connecting => Some(Error::new(
            ErrorKind::Disconnected,
            "adb is still setting up the connection.",
            "Wait a few seconds, and look at the handset for a prompt. If nothing changes, reconnect it.",
        )),
        DeviceState::NoPermissions { reason } => blocked(
            "This computer does not let your user open the handset's USB connection.",
            permission_remedy(reason.as_deref().unwrap_or_default(), system),
        ),
        DeviceState::Bootloader => blocked(
            "The handset is in its bootloader, not in Android.",
            START_ANDROID,
        ),
        DeviceState::Recovery | DeviceState::Rescue => blocked(
            &format!("The handset is in {} mode, not in Android.", row.state),
            START_ANDROID,
        ),
        DeviceState::Sideload => blocked(
            "The handset is waiting for a system update, or installing one.",
            "Let any update finish, then restart it into Android.",
        ),
        DeviceState::Host => blocked(
            "What answers here is another computer's adb, not a handset.",
            "Disconnect it (`adb disconnect`). To use the handsets on another computer, give its address as the adb server (ADB_SERVER_SOCKET).",
        ),
        DeviceState::Detached => blocked(
            "The handset is detached from this adb server, perhaps so that another can use it.",
            "Attach it again with `adb attach`, or replug it.",
        ),
        DeviceState::Other(word) => Some(Error::new(
            ErrorKind::Unreadable,
            format!(
                "adb gives the handset's state as \"{word}\", which says nothing of whether it can be used."
            ),
            "Make sure that it has started Android, then reconnect it.",
        )),
    }
}

fn offline_remedy(row: &DeviceRow, system: HostSystem) -> &'static str {
    match system {
        _ if row.is_wireless() => {
            "Wake it and check that it is on this computer's network. Then connect again to the address under Wireless debugging, whose port changes often."
        }
        HostSystem::Windows => {
            "If it is starting up, wait. Otherwise replug it, turn USB debugging off and on, and update its USB driver in Device Manager."
        }
        HostSystem::Macos | HostSystem::Linux => {
            "If it is starting up, wait. Otherwise replug it, turn USB debugging off and on, and try another cable or port."
        }
    }
}

fn permission_remedy(reason: &str, system: HostSystem) -> &'static str {
    match system {
        HostSystem::Linux if reason.contains("is not in the plugdev group") => {
            "Join the plugdev group (`sudo usermod -aG plugdev $USER`), log out and in again, and replug the handset."
        }
        HostSystem::Linux => {
            "Install Android's udev rules (on Debian and Ubuntu, `sudo apt install android-sdk-platform-tools-common`), then replug the handset. If that isn't enough, set its USB mode to File transfer."
        }
        HostSystem::Macos => {
            "Quit other programs that use the handset, such as Android File Transfer, allow the accessory in Privacy & Security, and replug it."
        }
        HostSystem::Windows => {
            "Quit other programs that use the handset, reinstall its USB driver in Device Manager, and replug it."
        }
    }
}
