//! The commands that mksh runs itself.

use std::time::Duration;

use super::io::Io;
use super::run::Shell;
use crate::Reply;

/// mksh ends a `read` that timed out as if by SIGALRM.
const READ_TIMED_OUT: u8 = 142;

impl Shell {
    /// None if this is not a builtin.
    pub(super) async fn builtin(&mut self, argv: &[&str], io: &Io) -> Option<Reply> {
        let exit = match argv {
            ["echo", "-n", words @ ..] => return Some(Reply::bytes(unescape(&words.join(" ")))),
            ["echo", words @ ..] => return Some(Reply::line(unescape(&words.join(" ")))),
            ["true" | ":", ..] => 0,
            ["false", ..] => 1,
            ["exit", code @ ..] => {
                self.exited = true;
                code.first()
                    .map_or(self.status, |code| code.parse().unwrap_or(1))
            }
            ["read", "-t", seconds, name] => {
                let limit = Duration::try_from_secs_f64(seconds.parse().ok()?).ok()?;
                tokio::time::timeout(limit, self.read(name, io))
                    .await
                    .unwrap_or(READ_TIMED_OUT)
            }
            ["read", name] | ["read", "-r", name] => self.read(name, io).await,
            ["sleep", seconds] => {
                let time = Duration::try_from_secs_f64(seconds.parse().ok()?).ok()?;
                io.flush().await;
                tokio::time::sleep(time).await;
                0
            }
            _ => return None,
        };
        Some(Reply::default().with_exit(exit))
    }

    async fn read(&mut self, name: &str, io: &Io) -> u8 {
        let line = io.read_line().await;
        self.variables.insert(
            name.to_owned(),
            String::from_utf8_lossy(&line).trim().to_owned(),
        );
        u8::from(!line.ends_with(b"\n"))
    }
}

/// mksh's `echo` reads backslashes, which is why it can't be trusted with a value.
fn unescape(text: &str) -> String {
    let pieces = text
        .split("\\\\")
        .map(|piece| piece.replace("\\n", "\n").replace("\\t", "\t"));
    pieces.collect::<Vec<_>>().join("\\")
}
