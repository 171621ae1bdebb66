//! A simulated handset on a real adb server, behaving as one on a cable does.
//!
//! A server keeps the row of a network handset that has gone, and calls it back only every ten
//! seconds. So a task removes the row when the handset goes, and connects when it is back.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nxready_adb::{
    Client, ConnectOutcome, Connector, DeviceRow, DeviceState, ServerAddress, Transport,
};
use nxready_sim::{Device, Handset, Link};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::watch;
use tokio::time::sleep;

use crate::{AdbServer, wait_for};

const RETRY: Duration = Duration::from_millis(50);

/// A handset on a server's list. Dropping this takes it off.
///
/// The row follows `unplug`, `replug`, `reboot` and `authorise` on the handset, and comes back
/// after a restart of the server.
pub struct Attached {
    handset: Handset,
    serial: String,
    client: Client,
    /// The state of the handset's link that the cable last acted on.
    followed: watch::Receiver<Option<Link>>,
}

impl AdbServer {
    /// Connects a handset, and waits until the server lists it as usable or unauthorised.
    pub async fn attach(&self, handset: &Handset) -> Result<Attached> {
        let device = Device::listen(handset).await?;
        let serial = device.address().to_string();
        let cable = Cable {
            device,
            server: self.address(),
            client: self.client(),
        };
        let (progress, followed) = watch::channel(None);
        tokio::spawn(cable.serve(handset.clone(), progress));
        let attached = Attached {
            handset: handset.clone(),
            serial,
            client: self.client(),
            followed,
        };
        attached.settle().await?;
        Ok(attached)
    }
}

impl Attached {
    /// adb's serial for it, which is its loopback address.
    pub fn serial(&self) -> &str {
        &self.serial
    }

    /// Waits until the server's list has caught up with the handset. Returns its row, if any.
    pub async fn settle(&self) -> Result<Option<DeviceRow>> {
        wait_for(
            &format!("the server to catch up with {}", self.serial),
            || async {
                // The row from before a reboot lingers for a moment, and looks as good as new.
                let link = *self.handset.link().borrow();
                self.followed
                    .borrow()
                    .filter(|followed| *followed == link)?;
                let rows = self.client.devices().await.ok()?;
                let row = rows.into_iter().find(|row| row.serial == self.serial);
                let is_current = match (&row, self.handset.read(|state| state.authorised)) {
                    (None, _) => !link.plugged,
                    (Some(row), false) => row.state == DeviceState::Unauthorized,
                    (Some(row), true) => row.state == DeviceState::Device,
                };
                is_current.then_some(row)
            },
        )
        .await
    }

    /// Our own client's way to it.
    pub async fn transport(&self) -> Result<Transport> {
        let row = self.settle().await?;
        Ok(self
            .client
            .transport(&row.context("the device is unplugged")?))
    }
}

struct Cable {
    device: Device,
    server: ServerAddress,
    client: Client,
}

impl Cable {
    async fn serve(self, handset: Handset, progress: watch::Sender<Option<Link>>) {
        tokio::select! {
            () = progress.closed() => {}
            () = self.follow(&handset, &progress) => {}
        }
        let _ = self.disconnect().await;
    }

    async fn follow(&self, handset: &Handset, progress: &watch::Sender<Option<Link>>) {
        let mut links = handset.link();
        loop {
            let link = *links.borrow();
            tokio::select! {
                () = async { drop(links.wait_for(|now| *now != link).await) } => {}
                _ = self.hold(link, progress) => sleep(RETRY).await,
            }
        }
    }

    /// Makes the server's list agree with `link`. Ends when it no longer does.
    async fn hold(&self, link: Link, progress: &watch::Sender<Option<Link>>) -> Result<()> {
        progress.send_replace(None);
        self.disconnect().await?;
        if link.plugged {
            self.connect().await?;
        }
        progress.send_replace(Some(link));
        match link.plugged {
            true => self.device.alone().await,
            false => std::future::pending().await,
        }
        Ok(())
    }

    async fn connect(&self) -> Result<()> {
        let reply = self
            .client
            .connect(&self.device.address().to_string())
            .await?;
        ensure!(match reply {
            // "Already connected" is about the old row, which has yet to go.
            ConnectOutcome::Connected(text) => !text.starts_with("already"),
            other => matches!(other, ConnectOutcome::AwaitingAuthorization(_)),
        });
        Ok(())
    }

    async fn disconnect(&self) -> Result<()> {
        let request = format!("host:disconnect:{}", self.device.address());
        let mut server = self.server.connect().await?;
        server
            .write_all(format!("{:04x}{request}", request.len()).as_bytes())
            .await?;
        server.read_to_end(&mut Vec::new()).await?;
        Ok(())
    }
}
