//! The packets between an adb server and adbd (adb's `protocol.txt`).

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt};

pub const VERSION: u32 = 0x0100_0001;
pub const LARGEST_PAYLOAD: u32 = 1 << 18;

pub const AUTH: [u8; 4] = *b"AUTH";
pub const CLSE: [u8; 4] = *b"CLSE";
pub const CNXN: [u8; 4] = *b"CNXN";
pub const OKAY: [u8; 4] = *b"OKAY";
pub const OPEN: [u8; 4] = *b"OPEN";
pub const WRTE: [u8; 4] = *b"WRTE";

pub struct Packet {
    pub command: [u8; 4],
    /// On a stream, the sender's id for it and then the receiver's.
    pub args: [u32; 2],
    pub payload: Vec<u8>,
}

impl Packet {
    pub fn new(command: [u8; 4], args: [u32; 2], payload: impl Into<Vec<u8>>) -> Self {
        Self {
            command,
            args,
            payload: payload.into(),
        }
    }

    pub async fn read(source: &mut (impl AsyncRead + Unpin)) -> io::Result<Self> {
        let mut header = [0; 6];
        for word in &mut header {
            *word = source.read_u32_le().await?;
        }
        let [command, first, second, length, _checksum, magic] = header;
        if magic != !command || length > LARGEST_PAYLOAD {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let mut payload = vec![0; length as usize];
        source.read_exact(&mut payload).await?;
        Ok(Self::new(command.to_le_bytes(), [first, second], payload))
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let Self {
            command,
            args: [first, second],
            payload,
        } = self;
        let command = u32::from_le_bytes(command);
        // From this version on, nobody looks at the checksum.
        let header = [command, first, second, payload.len() as u32, 0, !command];
        [header.map(u32::to_le_bytes).as_flattened(), &payload].concat()
    }
}
