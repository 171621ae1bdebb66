#![no_main]

use nxready_adb::{Result, ShellEvent, ShellSession};
use tokio::io::{AsyncWriteExt, duplex};

/// Every packet up to the first error, when at most `chunk` bytes arrive at a time.
async fn packets(bytes: &[u8], chunk: usize) -> Vec<Result<ShellEvent>> {
    let (ours, mut theirs) = duplex(chunk);
    let send = async move { theirs.write_all(bytes).await };
    let receive = async {
        let mut session = ShellSession::new(Box::new(ours));
        let mut packets = Vec::new();
        while packets.last().is_none_or(Result::is_ok) {
            packets.push(session.next().await);
        }
        packets
    };
    tokio::join!(send, receive).1
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    runtime.block_on(async { assert_eq!(packets(bytes, 3).await, packets(bytes, 1 << 16).await) });
});
