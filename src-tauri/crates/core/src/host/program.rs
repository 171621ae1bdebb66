//! Running a program of this computer in the background, with a deadline.

use std::{
    ffi::OsStr,
    io,
    path::PathBuf,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::Command,
    time::timeout,
};

use super::HostSystem;

const MAX_OUTPUT_BYTES: u64 = 64 << 10;
/// How long the pipes are read after the program has exited.
const GRACE: Duration = Duration::from_millis(200);

pub(super) struct Finished {
    pub status: ExitStatus,
    /// Stdout, then stderr.
    pub output: String,
}

/// Makes a program outlive us: it gets no pipes, which would break, and no Ctrl-C of our terminal.
pub fn detached(mut command: std::process::Command) -> std::process::Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// What to start for a command's first word. Windows by itself finds only `.exe` files, not
/// scripts such as `npm.cmd` and `gradlew.bat`, which its shells do.
pub fn program_named(name: &OsStr) -> PathBuf {
    match HostSystem::CURRENT {
        HostSystem::Windows => which::which(name).unwrap_or_else(|_| name.into()),
        _ => name.into(),
    }
}

/// Ends the program and fails with [`io::ErrorKind::TimedOut`] if it outlasts `limit`.
pub(super) async fn run(command: &mut Command, limit: Duration) -> io::Result<Finished> {
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        command.creation_flags(CREATE_NO_WINDOW);
    }
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.kill_on_drop(true).spawn()?;
    let (stdout_pipe, stderr_pipe) = (child.stdout.take(), child.stderr.take());
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());

    // A daemon that the program leaves behind may hold the pipes open for good, so it is the exit
    // that ends the wait, not the end of the output.
    let reading = async {
        tokio::join!(
            read(stdout_pipe, &mut stdout),
            read(stderr_pipe, &mut stderr)
        )
    };
    let finishing = async {
        tokio::pin!(reading);
        tokio::select! {
            status = child.wait() => {
                timeout(GRACE, reading).await.ok();
                status
            }
            _ = &mut reading => child.wait().await,
        }
    };
    let status = timeout(limit, finishing).await??;
    let output = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
    Ok(Finished { status, output })
}

async fn read(pipe: Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>) {
    if let Some(pipe) = pipe {
        let mut pipe = pipe.take(MAX_OUTPUT_BYTES);
        while pipe.read_buf(into).await.is_ok_and(|count| count > 0) {}
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    async fn shell(script: &str, limit: Duration) -> io::Result<Finished> {
        run(Command::new("sh").args(["-c", script]), limit).await
    }

    #[tokio::test]
    async fn a_child_that_keeps_the_pipes_does_not_hold_up_the_result() {
        // The background loop ends by itself once nobody reads its pipe.
        let script = "echo started >&2; (while sleep 1 && echo; do :; done) & exit 3";
        let finished = shell(script, Duration::from_secs(60)).await.unwrap();
        assert_eq!(
            (finished.status.code(), finished.output.trim()),
            (Some(3), "started")
        );
    }

    #[tokio::test]
    async fn a_program_that_hangs_times_out() {
        let error = shell("exec sleep 60", Duration::from_millis(50))
            .await
            .err()
            .unwrap();
        assert_eq!(error.kind(), io::ErrorKind::TimedOut);
    }
}
