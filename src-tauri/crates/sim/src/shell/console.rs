//! Where a command line's output waits before it leaves the handset.

use std::sync::Mutex;

use tokio::sync::mpsc;

use crate::{Channel, Handset, Request, When, lock};

/// More output than this is let go while the command still runs.
const MOST_HELD: usize = 1 << 20;

/// Holds output back until the command ends or waits, so that there is a moment at which it has
/// run and has not answered: [`When::After`].
pub struct Console {
    handset: Handset,
    /// Taken when the interceptor has seen it.
    unanswered: Mutex<Option<Request>>,
    held: Mutex<Vec<(Channel, Vec<u8>)>>,
    wire: mpsc::Sender<(Channel, Vec<u8>)>,
}

impl Console {
    pub fn new(
        handset: &Handset,
        request: Request,
        wire: mpsc::Sender<(Channel, Vec<u8>)>,
    ) -> Self {
        let unanswered = Mutex::new(Some(request));
        Self {
            handset: handset.clone(),
            unanswered,
            held: Mutex::default(),
            wire,
        }
    }

    pub async fn write(&self, channel: Channel, bytes: Vec<u8>) {
        let size = {
            let mut held = lock(&self.held);
            held.push((channel, bytes));
            held.iter().map(|(_, bytes)| bytes.len()).sum::<usize>()
        };
        if size > MOST_HELD {
            self.finish().await;
        }
    }

    /// Lets the output go, if there is any.
    pub async fn flush(&self) {
        if !lock(&self.held).is_empty() {
            self.finish().await;
        }
    }

    /// Passes [`When::After`], once, and lets the output go.
    pub async fn finish(&self) {
        let request = lock(&self.unanswered).take();
        if let Some(request) = request {
            self.handset.pass(When::After, &request).await;
        }
        let held = std::mem::take(&mut *lock(&self.held));
        for output in held {
            // If the client has gone, the command is about to be ended.
            let _ = self.wire.send(output).await;
        }
    }
}
