//! Wireless debugging: the handsets on a make-believe network. An address is only ever text.

use super::{Inner, Route, Server};
use crate::Handset;

const CONNECT_TYPE: &str = "_adb-tls-connect._tcp";
const PAIRING_TYPE: &str = "_adb-tls-pairing._tcp";

/// How a release of the server treats `host:pair`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PairingSupport {
    /// Before platform tools 30, which have no `host:mdns` either.
    TooOld,
    /// Up to the Android 13 tree, a failure is text like any other.
    FailsInText,
    /// From the Android 14 tree, a failure is `OKAY` and then `FAIL`.
    FailsAfterOkay,
}

/// A handset's open pairing dialog.
#[derive(Clone, Debug)]
pub struct Pairing {
    /// Its port is not the one to connect to.
    pub address: String,
    pub code: String,
    /// The name from a scanned QR code. With a typed code the handset picks its own.
    pub name: Option<String>,
}

#[derive(Default)]
pub struct Network {
    peers: Vec<Peer>,
    are_hosts_unresolved: bool,
    is_auto_connect_off: bool,
}

struct Peer {
    handset: Handset,
    address: String,
    paired: bool,
    /// It has just paired, and the server has yet to connect to it.
    is_awaited: bool,
    pairing: Option<Pairing>,
}

impl Peer {
    fn guid(&self) -> String {
        format!("adb-{}-Ab12Cd", self.handset.prop("ro.serialno"))
    }
}

impl Server {
    /// Turns on wireless debugging for a handset that is paired already, at `address`.
    pub fn put_on_network(&self, handset: &Handset, address: &str) {
        self.add_peer(handset, address, None);
    }

    /// Turns on wireless debugging at `address` for a handset that is not yet paired, and opens
    /// its pairing dialog.
    pub fn offer_pairing(&self, handset: &Handset, address: &str, pairing: Pairing) {
        self.add_peer(handset, address, Some(pairing));
    }

    /// While hosts are unresolved, discovery lists only `:PORT` and the server connects to none.
    pub fn resolve_hosts(&self, are_resolved: bool) {
        self.edit(|inner| {
            inner.network.are_hosts_unresolved = !are_resolved;
            inner.auto_connect();
        });
    }

    /// Off as after `ADB_MDNS_AUTO_CONNECT=0`. Turning it on later stands for a slow handshake.
    pub fn connect_by_itself(&self, is_on: bool) {
        self.edit(|inner| {
            inner.network.is_auto_connect_off = !is_on;
            inner.auto_connect();
        });
    }

    fn add_peer(&self, handset: &Handset, address: &str, pairing: Option<Pairing>) {
        let (handset, address) = (handset.clone(), address.to_owned());
        self.edit(|inner| {
            inner.network.peers.retain(|peer| peer.handset != handset);
            inner.network.peers.push(Peer {
                handset,
                address,
                paired: pairing.is_none(),
                is_awaited: false,
                pairing,
            });
        });
    }
}

impl Inner {
    /// Failures are ordinary replies too.
    pub(super) fn connect(&mut self, typed: &str) -> String {
        let address = if typed.contains(':') {
            typed.to_owned()
        } else {
            format!("{typed}:5555")
        };
        let peers = &self.network.peers;
        let is_pairing_port = |peer: &Peer| peer.pairing.iter().any(|it| it.address == address);
        match peers
            .iter()
            .find(|peer| peer.address == address || is_pairing_port(peer))
        {
            _ if self.rows.handset(&address).is_some() => format!("already connected to {address}"),
            Some(peer) if peer.paired && peer.address == address => {
                self.rows.add(&peer.handset, Route::WiFi, &address);
                match peer.handset.read(|state| state.authorised) {
                    true => format!("connected to {address}"),
                    false => format!("failed to authenticate to {address}"),
                }
            }
            Some(_) => format!("failed to connect to {address}"),
            None if address.starts_with(char::is_alphabetic) => {
                let host = address.split(':').next().unwrap_or_default();
                format!("failed to resolve host: '{host}': Name or service not known")
            }
            None => format!("failed to connect to '{address}': Connection refused"),
        }
    }

    pub(super) fn pair(&mut self, code: &str, address: &str) -> Result<String, String> {
        if address
            .rsplit_once(':')
            .is_none_or(|(_, port)| port.parse::<u16>().is_err())
        {
            return Err(format!(
                "Failed to parse address for pairing: bad port in '{address}'"
            ));
        }
        let mut peers = self.network.peers.iter_mut();
        let peer = peers.find(|peer| peer.pairing.iter().any(|it| it.address == address));
        let peer = peer.ok_or("Failed: Unable to start pairing client.")?;
        if peer
            .pairing
            .take_if(|pairing| pairing.code == code)
            .is_none()
        {
            return Err("Failed: Wrong password or connection was dropped.".to_owned());
        }
        (peer.paired, peer.is_awaited) = (true, true);
        let guid = peer.guid();
        self.auto_connect();
        Ok(format!("Successfully paired to {address} [guid={guid}]"))
    }

    /// With discovery on, the server connects to what it has paired with, whatever other row the
    /// handset has by then.
    fn auto_connect(&mut self) {
        let network = &mut self.network;
        if !self.options.mdns || network.is_auto_connect_off || network.are_hosts_unresolved {
            return;
        }
        for peer in network.peers.iter_mut().filter(|peer| peer.is_awaited) {
            peer.is_awaited = false;
            let serial = format!("{}.{CONNECT_TYPE}", peer.guid());
            self.rows.add(&peer.handset, Route::WiFi, &serial);
        }
    }

    pub(super) fn mdns_services(&self) -> String {
        let line = |name: &str, kind: &str, address: &str| match address.rsplit_once(':') {
            Some((_, port)) if self.network.are_hosts_unresolved => {
                format!("{name}\t{kind}\t:{port}\n")
            }
            _ => format!("{name}\t{kind}\t{address}\n"),
        };
        let mut lines = String::new();
        for peer in self.network.peers.iter().filter(|_| self.options.mdns) {
            lines += &line(&peer.guid(), CONNECT_TYPE, &peer.address);
            if let Some(Pairing { address, name, .. }) = &peer.pairing {
                let name = name.clone().unwrap_or_else(|| peer.guid());
                lines += &line(&name, PAIRING_TYPE, address);
            }
        }
        lines
    }
}
