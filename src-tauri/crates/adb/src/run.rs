//! One run of the server, from its start to its end.
//!
//! Transport ids mean something only within a run: the next server on the same port counts from 1
//! again, and gives them to other handsets. No request tells two runs apart, so a chain of sockets
//! does. Each list is asked for over a socket that was opened before the last list was answered,
//! and a server that answers was still the one listening when any earlier socket was opened.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
    time::Duration,
};

use tokio::sync::{mpsc, oneshot};

use crate::{
    Connector, DeviceRow, Error, Result, Stream,
    connector::connect,
    parse_devices,
    wire::{read_reply, request, within},
};

type Listing = Result<Arc<[DeviceRow]>>;
type Asker = oneshot::Sender<Listing>;

/// Clones are handles on the same run.
#[derive(Debug, Clone)]
pub(crate) struct Run(mpsc::UnboundedSender<Asker>);

impl Run {
    /// Follows whichever server answers first.
    pub fn follow(connector: Arc<dyn Connector>, timeout: Duration) -> Self {
        let (sender, askers) = mpsc::unbounded_channel();
        // A task of its own, because a caller that gives up half-way would break the chain.
        tokio::spawn(answer(askers, connector, timeout));
        Self(sender)
    }

    /// The rows now. Success proves that every socket opened before this call reached this run.
    pub async fn list(&self) -> Listing {
        let (asker, listing) = oneshot::channel();
        self.0.send(asker).map_err(|_| Error::ServerRestarted)?;
        listing.await.map_err(|_| Error::ServerRestarted)?
    }

    pub async fn ended(&self) {
        self.0.closed().await;
    }

    /// Marks rows as this run's.
    pub fn claim(&self, rows: &[DeviceRow]) -> Vec<DeviceRow> {
        let claim = |row: &DeviceRow| DeviceRow {
            run: Some(self.clone()),
            ..row.clone()
        };
        rows.iter().map(claim).collect()
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_channel(&other.0)
    }
}

impl Eq for Run {}

impl Hash for Run {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// One list serves all who were waiting when it was asked for. Ends with the run.
async fn answer(
    mut askers: mpsc::UnboundedReceiver<Asker>,
    connector: Arc<dyn Connector>,
    timeout: Duration,
) {
    let (mut link, mut waiting) = (None, Vec::new());
    while askers.recv_many(&mut waiting, usize::MAX).await > 0 {
        let listing = within(timeout, next_list(&*connector, &mut link)).await;
        for asker in waiting.drain(..) {
            asker.send(listing.clone()).ok();
        }
        if link.is_none() {
            return;
        }
    }
}

/// Spends `link` on a list, and leaves its successor there. None is left if the chain broke.
async fn next_list(connector: &dyn Connector, link: &mut Option<Box<dyn Stream>>) -> Listing {
    let is_first = link.is_none();
    if is_first {
        *link = Some(connect(connector).await?);
    }
    let successor = connect(connector).await?;
    let mut spent = link.take().ok_or(Error::Disconnected)?;
    let list = async {
        request(&mut spent, "host:devices-l").await?;
        read_reply(&mut spent).await
    };
    match list.await {
        Ok(list) => {
            *link = Some(successor);
            Ok(parse_devices(&list).into())
        }
        Err(Error::Disconnected) if !is_first => Err(Error::ServerRestarted),
        Err(error) => Err(error),
    }
}
