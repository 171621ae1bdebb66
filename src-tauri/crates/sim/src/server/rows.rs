//! The server's list of devices (adb's `transport.cpp`).

use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{Handset, Link, services};

const DEVICE: &str = "device";
const NO_PERMISSIONS: &str = "no permissions";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Usb,
    WiFi,
}

/// Names a row for as long as it is plugged, whatever becomes of its transport id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowId(u64);

/// How a request picks a row.
#[derive(Clone, Copy)]
pub enum Selector<'a> {
    Any,
    Serial(&'a str),
    TransportId(&'a str),
}

/// The way to a handset that is ready for commands.
pub struct Transport {
    pub id: u64,
    pub handset: Handset,
    /// Cancelled when the row goes or changes state.
    pub streams: CancellationToken,
}

#[derive(Default)]
pub struct Rows {
    rows: Vec<Row>,
    last_row_id: u64,
    last_transport_id: u64,
}

struct Row {
    id: RowId,
    handset: Handset,
    route: Route,
    serial: String,
    state: String,
    transport_id: u64,
    /// The link that the transport id was given for.
    link: Option<Link>,
    streams: CancellationToken,
}

impl Rows {
    pub fn add(&mut self, handset: &Handset, route: Route, serial: &str) -> RowId {
        self.last_row_id += 1;
        let id = RowId(self.last_row_id);
        self.rows.push(Row {
            id,
            handset: handset.clone(),
            route,
            serial: serial.to_owned(),
            state: DEVICE.to_owned(),
            transport_id: 0,
            link: None,
            streams: CancellationToken::new(),
        });
        id
    }

    pub fn remove(&mut self, id: RowId) {
        self.rows
            .extract_if(.., |row| row.id == id)
            .for_each(|row| row.streams.cancel());
    }

    pub fn set_state(&mut self, id: RowId, state: &str) {
        if let Some(row) = self.rows.iter_mut().find(|row| row.id == id) {
            row.state = state.to_owned();
            std::mem::take(&mut row.streams).cancel();
        }
    }

    pub fn handset(&self, serial: &str) -> Option<Handset> {
        self.rows
            .iter()
            .find(|row| row.serial == serial)
            .map(|row| row.handset.clone())
    }

    pub fn links(&self) -> Vec<watch::Receiver<Link>> {
        self.rows.iter().map(|row| row.handset.link()).collect()
    }

    /// A new server counts from 1 again and meets the handsets in another order, so an id from
    /// the old one can name the wrong handset.
    pub fn forget_transport_ids(&mut self) {
        self.last_transport_id = 0;
        self.rows.reverse();
        self.rows.iter_mut().for_each(|row| row.link = None);
    }

    pub fn short_list(&mut self) -> String {
        self.present()
            .map(|row| format!("{}\t{}\n", row.shown_serial(), row.shown_state()))
            .collect()
    }

    pub fn long_list(&mut self, with_ids: bool) -> String {
        self.present()
            .map(|row| row.long_form(with_ids) + "\n")
            .collect()
    }

    /// The error is the text of adb's `FAIL`.
    pub fn select(&mut self, selector: Selector) -> Result<Transport, String> {
        let (locked_out, usable): (Vec<_>, Vec<_>) = self
            .present()
            .partition(|row| row.state.starts_with(NO_PERMISSIONS));
        let mut found = usable.into_iter().filter(|row| match selector {
            Selector::Any => true,
            Selector::Serial(serial) => row.serial == serial,
            Selector::TransportId(id) => row.transport_id.to_string() == id,
        });
        Err(match (found.next(), found.next(), selector) {
            (Some(row), None, _) => return row.transport(),
            (Some(_), _, Selector::Serial(serial)) => {
                format!("more than one device with serial {serial}")
            }
            (Some(_), ..) => "more than one device/emulator".to_owned(),
            // Any row without permission is blamed, whichever was asked for.
            _ if !locked_out.is_empty() => "insufficient permissions for device\n\
                See [http://developer.android.com/tools/device.html] for more information"
                .to_owned(),
            (.., Selector::Any) => "no devices/emulators found".to_owned(),
            (.., Selector::Serial(serial)) => format!("device '{serial}' not found"),
            (.., Selector::TransportId(id)) => format!("no device with transport id '{id}'"),
        })
    }

    /// The rows whose handsets are there. One that has been away gets a new transport id.
    fn present(&mut self) -> impl Iterator<Item = &Row> {
        for row in &mut self.rows {
            let link = *row.handset.link().borrow();
            if row.link.replace(link) != Some(link) && link.plugged {
                self.last_transport_id += 1;
                row.transport_id = self.last_transport_id;
            }
        }
        self.rows
            .iter()
            .filter(|row| row.link.is_some_and(|link| link.plugged))
    }
}

impl Row {
    fn shown_serial(&self) -> &str {
        if self.serial.is_empty() {
            "(no serial number)"
        } else {
            &self.serial
        }
    }

    fn shown_state(&self) -> &str {
        let is_waiting = self.state == DEVICE && !self.handset.read(|state| state.authorised);
        if is_waiting {
            "unauthorized"
        } else {
            &self.state
        }
    }

    fn long_form(&self, with_id: bool) -> String {
        let state = self.shown_state();
        let mut fields = vec![format!("{:<22} {state}", self.shown_serial())];
        if self.route == Route::Usb {
            fields.push(format!("usb:1-{}", self.id.0));
        }
        if matches!(state, DEVICE | "recovery") {
            let [product, model, device] = self.handset.read(services::names);
            let model = model.bytes().map(|b| {
                if b.is_ascii_alphanumeric() {
                    b.into()
                } else {
                    '_'
                }
            });
            let names = [
                ("product", product),
                ("model", model.collect()),
                ("device", device),
            ];
            let known = names.into_iter().filter(|(_, name)| !name.is_empty());
            fields.extend(known.map(|(key, name)| format!("{key}:{}", name.replace('\n', "_"))));
        }
        if with_id {
            fields.push(format!("transport_id:{}", self.transport_id));
        }
        fields.join(" ")
    }

    fn transport(&self) -> Result<Transport, String> {
        match self.shown_state() {
            "offline" => Err("device offline".to_owned()),
            state @ ("connecting" | "authorizing") => Err(format!("device still {state}")),
            "unauthorized" => Err("device unauthorized.\n\
                This adb server's $ADB_VENDOR_KEYS is not set\n\
                Try 'adb kill-server' if that seems wrong.\n\
                Otherwise check for a confirmation dialog on your device."
                .to_owned()),
            DEVICE => Ok(Transport {
                id: self.transport_id,
                handset: self.handset.clone(),
                streams: self.streams.clone(),
            }),
            // Android isn't running, so there is no shell to reach.
            _ => Err("closed".to_owned()),
        }
    }
}
