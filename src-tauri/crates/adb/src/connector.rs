//! How a client reaches a server: TCP for a real one, memory for a simulated one.

use std::{io, pin::Pin};

use tokio::io::{AsyncRead, AsyncWrite};

use crate::{Error, Result};

/// One connection to the server, good for one service.
pub trait Stream: AsyncRead + AsyncWrite + Send + Sync + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin> Stream for T {}

pub type Connecting<'a> = Pin<Box<dyn Future<Output = io::Result<Box<dyn Stream>>> + Send + 'a>>;

pub trait Connector: Send + Sync {
    fn connect(&self) -> Connecting<'_>;

    /// Where the server is, for messages.
    fn describe(&self) -> String;
}

pub(crate) async fn connect(connector: &dyn Connector) -> Result<Box<dyn Stream>> {
    connector.connect().await.map_err(|cause| Error::NoServer {
        address: connector.describe(),
        cause: cause.kind().to_string(),
    })
}
