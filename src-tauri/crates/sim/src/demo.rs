//! The handsets behind `--demo`.

use std::path::Path;
use std::{fs, io};

use crate::store::Store;
use crate::{Costs, Handset, Route, Server, State, profiles};

/// The serial of the handset that the demo starts with.
pub const NX_PHONE: &str = "DEMO-NX-PHONE";
/// The serial of the handset that shows its "Allow USB debugging?" prompt.
pub const WAITING_PHONE: &str = "DEMO-WAITING";

/// A server with the six demo handsets, whose state lives in `folder`.
///
/// Any number of processes can have one folder open. A handset whose file is missing, damaged or
/// of another version starts afresh.
pub fn open(folder: &Path) -> io::Result<Server> {
    fs::create_dir_all(folder)?;
    let server = Server::default();
    for profile in profiles::DEMO {
        let state = State {
            costs: Costs::MODELLED,
            ..profile()
        };
        let serial = state.serial().to_owned();
        let store = Store::new(folder, &serial);
        store.create(&state)?;
        server.plug(&Handset::create(state, Some(store)), Route::Usb, &serial);
    }
    Ok(server)
}

/// Taps "Allow" on the demo handset with this serial. False if there is no such handset.
pub fn accept_prompt(server: &Server, serial: &str) -> bool {
    server.handset(serial).inspect(Handset::authorise).is_some()
}
