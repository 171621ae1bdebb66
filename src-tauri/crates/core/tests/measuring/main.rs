//! The rehearsal and the monitor against simulated handsets, on a paused clock.
//!
//! This is a suite of its own because `memory` replaces the allocator with one that counts.

mod memory;
mod monitor;
mod rehearse;

use std::sync::Arc;

use nxready_core::{
    checks::Target,
    host::DataFolder,
    workflow::{self, DEFAULT_TIMEOUT, Engine},
};
use nxready_sim::{Costs, Handset, Server, State, profiles};
use tempfile::TempDir;

/// One phone, and an engine that has chosen it.
struct Desk {
    phone: Handset,
    engine: Engine,
    chosen: workflow::Handset,
    folder: TempDir,
}

impl Desk {
    /// The NX phone, changed. Its commands take time, as they do on a cable.
    async fn with(change: impl FnOnce(&mut State)) -> Self {
        let phone = Handset::new(profiles::nx_phone());
        phone.edit(|state| state.costs = Costs::MODELLED);
        phone.edit(change);
        let folder = TempDir::new().expect("a scratch folder");
        let data = DataFolder::at(folder.path().join("data"));
        let engine = Engine::with_connector(Arc::new(Server::with(&phone)), data, DEFAULT_TIMEOUT);
        let chosen = engine.select(None).await.expect("the phone is listed");
        Self {
            phone,
            engine,
            chosen,
            folder,
        }
    }
}

fn target(package: &str) -> Target {
    Target::parse(package, None, None).expect("a package name")
}
