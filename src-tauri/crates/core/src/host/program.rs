//! Running a program of this computer in the background, with a deadline.

use std::{
    io,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::Command,
    time::timeout,
};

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
    #[cfg(windows)]
    keep_from_console(&mut command);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// Windows hands a program our standard streams besides its own. An adb server would then hold our
/// stdout for good, and `$x = nxready ...` would wait for it.
///
/// A command that is meant to share our streams still does, as it is given copies.
#[cfg(windows)]
#[expect(
    unsafe_code,
    reason = "std has no stable way to limit what is inherited"
)]
fn keep_from_console(command: &mut std::process::Command) {
    use std::os::windows::{io::AsRawHandle, process::CommandExt};

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    command.creation_flags(CREATE_NO_WINDOW);
    for stream in [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ] {
        // SAFETY: it only clears a flag, and fails harmlessly on a stream that we don't have.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// Ends the program and fails with [`io::ErrorKind::TimedOut`] if it outlasts `limit`.
pub(super) async fn run(command: &mut Command, limit: Duration) -> io::Result<Finished> {
    #[cfg(windows)]
    keep_from_console(command.as_std_mut());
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
