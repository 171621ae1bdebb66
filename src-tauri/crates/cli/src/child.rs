//! Runs the user's command for `prepare -- COMMAND`, and outlives it whatever happens, so that
//! the handset can be set back.

use std::{
    ffi::OsString,
    io::{self, IsTerminal},
    time::Duration,
};

use nxready_core::host;
use tokio::{process::Command, time::sleep};

use crate::{
    exit::Exit,
    signals::{Signal, Signals, exit_of},
};

/// How long a command has to end after a signal that nobody typed. Build servers kill a job ten
/// seconds after asking it to stop, and the restore has to fit in too.
const GRACE: Duration = Duration::from_secs(5);

/// Gives the command's exit code. Like a shell, gives 127 or 126 if it could not be started.
pub async fn run(words: &[OsString], serial: &str, signals: &mut Signals) -> Exit {
    if let Some(signal) = signals.received() {
        return signal.exit();
    }
    let Some((program, arguments)) = words.split_first() else {
        return Exit::DONE;
    };
    let mut command = Command::new(host::program_named(program));
    command.args(arguments).env("ANDROID_SERIAL", serial);
    supervise(&mut command, signals)
        .await
        .unwrap_or_else(|error| {
            log::error!("Could not run {}: {error}.", program.display());
            Exit(if error.kind() == io::ErrorKind::NotFound {
                127
            } else {
                126
            })
        })
}

async fn supervise(command: &mut Command, signals: &mut Signals) -> io::Result<Exit> {
    let mut child = command.spawn()?;
    let signal = tokio::select! {
        status = child.wait() => return status.map(exit_of),
        signal = signals.next() => signal,
    };
    // A terminal sends Ctrl-C to the command too, which may take a while to save its capture.
    let typed = signal == Signal::Interrupt && io::stderr().is_terminal();
    if typed {
        log::warn!("Waiting for the command to end. Press Ctrl-C again to stop it now.");
    } else {
        signal.pass_to(&child);
    }
    tokio::select! {
        status = child.wait() => return status.map(exit_of),
        _ = signals.next() => {}
        () = sleep(GRACE), if !typed => {}
    }
    child.kill().await?;
    Ok(signal.exit())
}
