//! Tests wait for a condition, never for a length of time.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::time::{sleep, timeout};

/// Long enough for a loaded machine. A test that passes never waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(10);

/// Asks `probe` again and again until it has an answer.
pub async fn wait_for<T, F>(what: &str, mut probe: impl FnMut() -> F) -> Result<T>
where
    F: Future<Output = Option<T>>,
{
    let poll = async {
        loop {
            match probe().await {
                Some(answer) => return answer,
                None => sleep(PAUSE).await,
            }
        }
    };
    timeout(PATIENCE, poll)
        .await
        .with_context(|| format!("gave up waiting for {what}"))
}

pub async fn wait_until(what: &str, mut holds: impl FnMut() -> bool) -> Result<()> {
    wait_for(what, || std::future::ready(holds().then_some(()))).await
}
