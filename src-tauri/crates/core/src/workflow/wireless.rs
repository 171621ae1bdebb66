//! Wireless debugging. A handset pairs once, on one port, and then connects on another.

use std::{num::NonZeroU16, time::Duration};

use nxready_adb::{ConnectOutcome, MdnsService, PairOutcome, ServiceKind};
use qrcode::{Color, QrCode};
use serde::Serialize;
use tokio::time::{Instant, sleep};
use ts_rs::TS;

use super::Engine;
use crate::{Error, ErrorKind, Result, text::shorten};

const SCAN_PATIENCE: Duration = Duration::from_secs(180);
const DISCOVERY_POLL: Duration = Duration::from_millis(500);

const TWO_PORTS: &str = "The port for connecting is the one on the Wireless debugging page itself, not the one beside the pairing code.";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct WirelessReport {
    pub address: String,
    /// Whether adb now has a connection. Pairing alone makes none.
    pub connected: bool,
    pub finding: String,
    /// The next step, if there is one.
    pub remedy: Option<String>,
}

/// A handset that advertises itself on the network.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Discovered {
    pub name: String,
    pub address: String,
    /// It is showing a pairing code. Otherwise `address` is for connecting.
    pub is_pairing: bool,
}

/// A secret for one pairing, and the QR code that carries it to the handset.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct QrPairing {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub password: String,
    /// Modules along one side, without the quiet zone.
    pub size: usize,
    /// An SVG path of the dark modules, one unit each.
    pub path: String,
}

impl QrPairing {
    pub fn new() -> Result<Self> {
        let failed = |why: String| {
            Error::new(
                ErrorKind::Unreadable,
                format!("Could not make a QR code: {why}."),
                "Pair with a code instead.",
            )
        };
        let secret = || getrandom::u64().map_err(|error| failed(error.to_string()));
        let (name, password) = (
            format!("nxready-{:08x}", secret()? as u32),
            format!("{:016x}", secret()?),
        );
        let code = QrCode::new(format!("WIFI:T:ADB;S:{name};P:{password};;"))
            .map_err(|error| failed(error.to_string()))?;
        let size = code.width();
        let dark = code
            .to_colors()
            .into_iter()
            .enumerate()
            .filter(|(_, color)| *color == Color::Dark);
        let path = dark
            .map(|(index, _)| format!("M{} {}h1v1h-1z", index % size, index / size))
            .collect();
        Ok(Self {
            name,
            password,
            size,
            path,
        })
    }
}

impl Engine {
    pub async fn discover(&self) -> Result<Vec<Discovered>> {
        let found = |service: MdnsService| Discovered {
            name: service.name,
            address: service.address,
            is_pairing: service.kind == ServiceKind::Pairing,
        };
        Ok(self.services().await?.into_iter().map(found).collect())
    }

    /// Pairs with the six digits that the handset shows.
    pub async fn pair(&self, address: &str, code: &str) -> Result<WirelessReport> {
        let address = checked(address, false)?;
        let digits: String = code.split_whitespace().collect();
        if digits.len() != 6 || !digits.chars().all(|c| c.is_ascii_digit()) {
            let message = format!("{:?} is not a pairing code.", shorten(code, 40));
            return Err(Error::bad_input(
                message,
                "Type the six digits under \"Pair device with pairing code\" on the handset.",
            ));
        }
        self.ensure_server().await?;
        self.pair_with(address, &digits).await
    }

    /// Waits for a handset to scan the code, then pairs with it.
    pub async fn pair_by_qr(&self, qr: &QrPairing) -> Result<WirelessReport> {
        let deadline = Instant::now() + SCAN_PATIENCE;
        while Instant::now() < deadline {
            let has_scanned = |service: &MdnsService| {
                service.kind == ServiceKind::Pairing && service.name == qr.name
            };
            if let Some(service) = self.services().await?.into_iter().find(has_scanned) {
                return self.pair_with(&service.address, &qr.password).await;
            }
            sleep(DISCOVERY_POLL).await;
        }
        Err(Error::new(
            ErrorKind::Timeout,
            format!(
                "No handset announced that it had scanned the code within {} minutes.",
                SCAN_PATIENCE.as_secs() / 60
            ),
            "Put the handset on this computer's Wi-Fi and scan from \"Pair device with QR code\", not the camera. Office networks often block the announcement: pair with a code instead.",
        ))
    }

    pub async fn connect(&self, address: &str) -> Result<WirelessReport> {
        let address = checked(address, true)?;
        self.ensure_server().await?;
        let (reply, remedy) = match self.client().connect(address).await.map_err(|error| self.server_error(&error))? {
            ConnectOutcome::Connected(_) => return Ok(WirelessReport { address: address.into(), connected: true, finding: format!("Connected to {address}."), remedy: None }),
            ConnectOutcome::AwaitingAuthorization(_) => {
                let message = format!("The handset at {address} does not trust this computer yet.");
                return Err(Error::new(ErrorKind::Blocked, message, "Unlock it and accept its debugging prompt. adb then finishes connecting by itself."));
            }
            ConnectOutcome::UnknownHost(reply) => (reply, "Check the spelling, or use the IP address on the handset's Wireless debugging page.".into()),
            ConnectOutcome::PortClosed(reply) => (reply, format!("Make sure that Wireless debugging is on, and read the port again: it changes. {TWO_PORTS}")),
            ConnectOutcome::Failed(reply) => (reply, format!("Pair with the handset first, and check that it is on this computer's network. {TWO_PORTS}")),
        };
        Err(Error::new(
            ErrorKind::Refused,
            format!("Could not connect to {address}: adb says \"{reply}\"."),
            remedy,
        ))
    }

    async fn pair_with(&self, address: &str, password: &str) -> Result<WirelessReport> {
        let (message, remedy) = match self
            .client()
            .pair(address, password)
            .await
            .map_err(|error| self.server_error(&error))?
        {
            PairOutcome::Paired { guid, .. } => {
                return Ok(self.connect_after_pairing(address, guid).await);
            }
            PairOutcome::ServerTooOld(_) => return Err(too_old()),
            PairOutcome::WrongCode(_) => (
                "The code was wrong, or the handset's pairing dialog closed.".into(),
                "Open \"Pair device with pairing code\" again and keep it open. Its code and port are new each time.",
            ),
            PairOutcome::BadAddress(reply) | PairOutcome::Failed(reply) => (
                format!("Could not pair with {address}: adb says \"{reply}\"."),
                "Use the address and port beside the pairing code, not those on the Wireless debugging page itself, and check that the handset is on this computer's network.",
            ),
        };
        Err(Error::new(ErrorKind::Refused, message, remedy))
    }

    /// Only the handset's own announcement tells which port to connect to.
    async fn connect_after_pairing(&self, address: &str, guid: Option<String>) -> WirelessReport {
        for _ in 0..6 {
            let Ok(services) = self.services().await else {
                break;
            };
            let is_it = |service: &MdnsService| {
                service.kind == ServiceKind::Connect && Some(&service.name) == guid.as_ref()
            };
            if let Some(service) = services.into_iter().find(is_it)
                && let Ok(report) = self.connect(&service.address).await
            {
                return WirelessReport {
                    finding: format!("Paired, and connected to {}.", report.address),
                    ..report
                };
            }
            sleep(DISCOVERY_POLL).await;
        }
        WirelessReport {
            address: address.into(),
            connected: false,
            finding: format!("Paired with {address}."),
            remedy: Some(format!(
                "If the handset doesn't appear by itself, connect to it (`nxready connect`). {TWO_PORTS}"
            )),
        }
    }

    async fn services(&self) -> Result<Vec<MdnsService>> {
        self.client().mdns_services().await.map_err(|error| self.server_error(&error))?.ok_or_else(|| {
            Error::new(
                ErrorKind::Blocked,
                "This adb server does not discover handsets on the network: it is too old, or its discovery is switched off.",
                "Type the handset's address and pair with a code, or install the latest Platform Tools and restart the server (`adb kill-server`).",
            )
        })
    }
}

fn too_old() -> Error {
    Error::new(
        ErrorKind::Blocked,
        "This adb server is too old to pair: that takes Platform Tools 30 or later.",
        "Install the latest Platform Tools and restart the server (`adb kill-server`), or use a USB cable.",
    )
}

/// `HOST:PORT` or `[IPv6]:PORT`. The port may be left out where adb has a default.
fn checked(address: &str, is_port_optional: bool) -> Result<&str> {
    let address = address.trim();
    let (host, is_port_fine) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
        Some((host, port)) => (host, port.parse::<NonZeroU16>().is_ok()),
        None => (address, is_port_optional),
    };
    let is_bracketed = host.starts_with('[') && host.ends_with(']');
    let is_allowed = |c: char| {
        c.is_ascii_alphanumeric() || "-._".contains(c) || is_bracketed && "[]:%".contains(c)
    };
    if (1..=255).contains(&host.len()) && host.chars().all(is_allowed) && is_port_fine {
        return Ok(address);
    }
    Err(Error::bad_input(
        format!("{:?} is not an address with a port.", shorten(address, 80)),
        "Copy it from the handset's Wireless debugging page. It looks like 192.0.2.7:41235.",
    ))
}
