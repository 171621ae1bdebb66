//! Files on the handset as `Read + Seek`, fetched only where they are read.

use std::{
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    panic, thread,
};

use nxready_adb::Output;
use tokio::{
    sync::{mpsc, oneshot},
    task::spawn_blocking,
};

use super::{Device, Reply, quote, reply::is_chatter};
use crate::{Error, ErrorKind, Result};

/// Small, as a build can have dozens of splits, each read at both ends.
const BLOCK_BYTES: u64 = 16 << 10;
/// Two seconds over poor Wi-Fi, so well within a command's deadline.
const MAX_FETCH_BYTES: u64 = 4 << 20;

/// Serves the reads of its [`RemoteFile`]s.
pub struct Ranges {
    device: Device,
    sender: mpsc::UnboundedSender<Option<Fetch>>,
    /// Gets `None` when the work has ended.
    fetches: Option<mpsc::UnboundedReceiver<Option<Fetch>>>,
    has_dd: bool,
}

struct Fetch {
    path: String,
    range: Range<u64>,
    reply: oneshot::Sender<Result<Vec<u8>>>,
}

/// Can be read only within [`Ranges::serve`]. Its I/O errors hold an [`Error`].
pub struct RemoteFile {
    path: String,
    size: u64,
    position: u64,
    /// The last fetch, and where that starts.
    held: (u64, Vec<u8>),
    /// How much has been fetched with no jump.
    run_bytes: u64,
    fetches: mpsc::UnboundedSender<Option<Fetch>>,
}

/// In bytes, in the order of `paths`.
pub async fn sizes(device: &Device, paths: &[String]) -> Result<Vec<u64>> {
    let words: Vec<&str> = ["stat", "-c", "%s"]
        .into_iter()
        .chain(paths.iter().map(String::as_str))
        .collect();
    let reply = device.run(&words).await?;
    let sizes: Vec<u64> = reply
        .stdout
        .lines()
        .filter_map(|line| line.trim().parse().ok())
        .collect();
    if sizes.len() == paths.len() {
        Ok(sizes)
    } else {
        Err(refusal(&reply.complaint()))
    }
}

impl Ranges {
    pub fn new(device: &Device) -> Self {
        let (sender, fetches) = mpsc::unbounded_channel();
        Self {
            device: device.clone(),
            sender,
            fetches: Some(fetches),
            has_dd: true,
        }
    }

    pub fn file(&self, path: &str, size: u64) -> RemoteFile {
        RemoteFile {
            path: path.into(),
            size,
            position: 0,
            held: Default::default(),
            run_bytes: 0,
            fetches: self.sender.clone(),
        }
    }

    /// Runs `work` on a thread of its own. If this future is dropped, its next fetch fails.
    pub async fn serve<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> T {
        let ended = self.sender.clone();
        let worker = thread::spawn(move || {
            let outcome = panic::catch_unwind(panic::AssertUnwindSafe(work));
            ended.send(None).ok();
            outcome
        });
        // The wait blocks, so that a paused clock stands still for the work but not for a fetch.
        while let Some(mut fetches) = self.fetches.take()
            && let Ok((next, fetches)) =
                spawn_blocking(move || (fetches.blocking_recv(), fetches)).await
        {
            self.fetches = Some(fetches);
            let Some(Fetch { path, range, reply }) = next.flatten() else {
                break;
            };
            reply.send(self.fetch(&path, range).await).ok();
        }
        worker
            .join()
            .flatten()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    }

    async fn fetch(&mut self, path: &str, range: Range<u64>) -> Result<Vec<u8>> {
        let length = range.end - range.start;
        loop {
            let line = match self.has_dd {
                true => {
                    let (skip, count) = (range.start / BLOCK_BYTES, length.div_ceil(BLOCK_BYTES));
                    format!(
                        "dd {} bs={BLOCK_BYTES} skip={skip} count={count}",
                        quote(&[&format!("if={path}")])?
                    )
                }
                false => format!(
                    "tail -c +{} {} | head -c {length}",
                    range.start + 1,
                    quote(&[path])?
                ),
            };
            let output = self.device.transport().shell(&line).await;
            match output.map_err(|error| Error::from_adb(&error, &format!("`{line}`")))? {
                Output { exit: 127, .. } if self.has_dd => self.has_dd = false,
                output => return exactly(output, length as usize),
            }
        }
    }
}

/// Takes off what some handsets add: the linker's warnings, and a CR before each LF.
fn exactly(
    Output {
        mut stdout,
        stderr,
        exit,
    }: Output,
    length: usize,
) -> Result<Vec<u8>> {
    while stdout.len() > length && is_chatter(&stdout) {
        let end = memchr::memchr(b'\n', &stdout).unwrap_or(0);
        stdout.drain(..=end);
    }
    if stdout.len() > length {
        let kept = (0..stdout.len()).filter(|at| !stdout[*at..].starts_with(b"\r\n"));
        stdout = kept.map(|at| stdout[at]).collect();
    }
    match (stdout.len(), exit) {
        (count, _) if count == length => Ok(stdout),
        (0, _) | (_, 1..) => Err(refusal(
            &Reply::new(
                "",
                Output {
                    stdout: Vec::new(),
                    stderr,
                    exit,
                },
            )
            .complaint(),
        )),
        (count, _) => Err(refusal(&format!(
            "{count} bytes where {length} were asked for"
        ))),
    }
}

fn refusal(said: &str) -> Error {
    Error::new(
        ErrorKind::Unreadable,
        format!("The device would not hand over the app's APK: it said {said}."),
        "Inspect the APK on this computer instead.",
    )
}

impl Read for RemoteFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        let held_end = self.held.0 + self.held.1.len() as u64;
        if !(self.held.0..held_end).contains(&self.position) {
            let start = self.position - self.position % BLOCK_BYTES;
            let run_bytes = if start == held_end { self.run_bytes } else { 0 };
            // Reading ahead by a share of the run so far wastes little on what follows it.
            let wanted = (self.position - start + buffer.len() as u64).max(run_bytes / 2);
            let end = self.size.min(
                start
                    + wanted
                        .next_multiple_of(BLOCK_BYTES)
                        .clamp(BLOCK_BYTES, MAX_FETCH_BYTES),
            );
            let (reply, replied) = oneshot::channel();
            self.fetches
                .send(Some(Fetch {
                    path: self.path.clone(),
                    range: start..end,
                    reply,
                }))
                .ok();
            let bytes = replied
                .blocking_recv()
                .map_err(io::Error::other)?
                .map_err(io::Error::other)?;
            (self.held, self.run_bytes) = ((start, bytes), run_bytes + end - start);
        }
        let count = (&self.held.1[(self.position - self.held.0) as usize..]).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for RemoteFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
