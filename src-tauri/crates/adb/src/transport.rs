//! Services of one handset, reached through the server.

use std::{sync::Arc, time::Duration};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    sync::{Semaphore, SemaphorePermit},
};

use crate::{
    Client, DeviceRow, Error, MAX_REPLY_BYTES, Output, Result, ShellSession, Stream,
    wire::{request, within},
};

/// Each command is a process on the handset; more at once only slow each other down.
const MAX_COMMANDS_AT_ONCE: usize = 8;
/// Carries the exit code where the protocol doesn't.
const EXIT_MARK: &str = ":exit-code:";

#[derive(Clone)]
pub struct Transport {
    client: Client,
    row: DeviceRow,
    lanes: Arc<Semaphore>,
}

impl Transport {
    pub(crate) fn new(client: Client, row: &DeviceRow) -> Self {
        Self {
            client,
            row: row.clone(),
            lanes: Arc::new(Semaphore::new(MAX_COMMANDS_AT_ONCE)),
        }
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Runs a command line to its end. Quote it with [`crate::command_line`].
    pub async fn shell(&self, command: &str) -> Result<Output> {
        self.shell_within(command, self.client.timeout()).await
    }

    pub async fn shell_within(&self, command: &str, limit: Duration) -> Result<Output> {
        let _turn = self.turn().await;
        let mut output = Output::default();
        match within(limit, self.run(command, &mut output)).await {
            Ok(()) => Ok(output),
            Err(Error::Timeout { after, .. }) => Err(Error::Timeout {
                after,
                heard: output.excerpt(),
            }),
            Err(error) => Err(error),
        }
    }

    /// Starts a command that the caller feeds and reads. It takes no turn, as it may live long.
    pub async fn spawn(&self, command: &str) -> Result<ShellSession> {
        within(self.client.timeout(), self.open_shell(command)).await
    }

    /// Feeds exactly `size` bytes to a command and returns all that it printed, both streams mixed.
    ///
    /// The transfer times out only when it stalls. `finish_limit` bounds the wait for the answer.
    pub async fn exec_with_input(
        &self,
        command: &str,
        input: impl AsyncRead + Unpin,
        size: u64,
        finish_limit: Duration,
        mut on_progress: impl FnMut(u64),
    ) -> Result<Vec<u8>> {
        let _turn = self.turn().await;
        let limit = self.client.timeout();
        let mut stream = within(limit, self.open(&format!("exec:{command}"))).await?;
        let (mut reader, mut writer) = tokio::io::split(&mut stream);

        let feed = async {
            let mut input = input.take(size);
            let mut chunk = vec![0; 64 << 10];
            let mut sent = 0;
            while sent < size {
                let count = match input.read(&mut chunk).await {
                    Ok(0) => {
                        return Err(Error::Source(format!(
                            "it ended after {sent} of {size} bytes"
                        )));
                    }
                    Ok(count) => count,
                    Err(error) => return Err(Error::Source(error.to_string())),
                };
                within(limit, async {
                    Ok(writer.write_all(&chunk[..count]).await?)
                })
                .await?;
                sent += count as u64;
                on_progress(sent);
            }
            Ok(())
        };
        // A command that refuses early says why and stops reading, so listen while feeding.
        let mut reply = Vec::new();
        let ended = {
            let mut listen = std::pin::pin!(read_to_end(&mut reader, &mut reply));
            tokio::select! {
                ended = &mut listen => ended,
                fed = feed => match fed {
                    Ok(()) | Err(Error::Disconnected) => within(finish_limit, listen).await,
                    Err(error) => return Err(error),
                },
            }
        };
        match ended {
            Ok(()) | Err(Error::Disconnected) if reply.is_empty() => Err(Error::Disconnected),
            Ok(()) | Err(Error::Disconnected) => Ok(reply),
            Err(error) => Err(error),
        }
    }

    async fn run(&self, command: &str, output: &mut Output) -> Result<()> {
        match self.open_shell(command).await {
            Ok(mut session) => session.collect(output).await,
            Err(Error::Refused(why)) if why == "closed" && self.lacks_shell_v2().await => {
                self.run_without_v2(command, output).await
            }
            Err(error) => Err(error),
        }
    }

    /// Before Android 7 there is no exit code, and stderr arrives inside stdout.
    async fn run_without_v2(&self, command: &str, output: &mut Output) -> Result<()> {
        let mut stream = self
            .open(&format!("shell:{command}; echo {EXIT_MARK}$?"))
            .await?;
        read_to_end(&mut stream, &mut output.stdout).await?;
        let mark = EXIT_MARK.as_bytes();
        let at = output
            .stdout
            .windows(mark.len())
            .rposition(|window| window == mark);
        let tail = output.stdout.split_off(at.ok_or(Error::Disconnected)?);
        let code = String::from_utf8_lossy(&tail[mark.len()..]).trim().parse();
        output.exit = code.map_err(|_| Error::Disconnected)?;
        Ok(())
    }

    /// True only when the server says so: Android 6 and older.
    pub async fn lacks_shell_v2(&self) -> bool {
        let service = match self.row.transport_id {
            Some(id) => format!("host-transport-id:{id}:features"),
            None => format!("host-serial:{}:features", self.row.serial),
        };
        let features = self.client.ask(&service).await;
        features.is_ok_and(|list| !list.split(',').any(|feature| feature == "shell_v2"))
            && self.confirm_row().await.is_ok()
    }

    async fn open_shell(&self, command: &str) -> Result<ShellSession> {
        Ok(ShellSession::new(
            self.open(&format!("shell,v2,raw:{command}")).await?,
        ))
    }

    pub(crate) async fn open(&self, service: &str) -> Result<Box<dyn Stream>> {
        // A serial may repeat or hold anything, so it serves only where the server has no ids.
        let switch = match self.row.transport_id {
            Some(id) => format!("host:transport-id:{id}"),
            None => format!("host:transport:{}", self.row.serial),
        };
        let switched = self.client.open(&switch).await;
        // Even a refusal may be another handset's. Nothing has reached any handset so far.
        if matches!(switched, Ok(_) | Err(Error::Refused(_))) {
            self.confirm_row().await?;
        }
        let mut stream = switched?;
        request(&mut stream, service).await?;
        Ok(stream)
    }

    /// Fails unless the sockets opened so far reached the server that gave us our transport id.
    async fn confirm_row(&self) -> Result<()> {
        let Some(run) = &self.row.run else {
            return Ok(());
        };
        // A relay that dials the server anew for each request hides a restart from `run`.
        let has_our_id = |other: &DeviceRow| {
            other.transport_id.is_some()
                && other.transport_id == self.row.transport_id
                && other.serial != self.row.serial
        };
        match run.list().await?.iter().any(has_our_id) {
            true => Err(Error::ServerRestarted),
            false => Ok(()),
        }
    }

    /// Waits for room on this handset and at the server. Deadlines start after this wait.
    pub(crate) async fn turn(&self) -> [Option<SemaphorePermit<'_>>; 2] {
        [
            self.lanes.acquire().await.ok(),
            self.client.sockets.acquire().await.ok(),
        ]
    }
}

async fn read_to_end(stream: &mut (impl AsyncRead + Unpin), into: &mut Vec<u8>) -> Result<()> {
    stream
        .take(MAX_REPLY_BYTES as u64 + 1)
        .read_to_end(into)
        .await?;
    match into.len() > MAX_REPLY_BYTES {
        true => Err(Error::TooLarge {
            limit: MAX_REPLY_BYTES,
        }),
        false => Ok(()),
    }
}
