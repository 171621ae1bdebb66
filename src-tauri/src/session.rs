//! The running engine. It is replaced when the user enters or leaves the demo, or names another
//! adb server; the page just goes on drawing snapshots.

use std::{
    env,
    ops::Deref,
    sync::atomic::{AtomicBool, Ordering},
};

use nxready_adb::ServerAddress;
use nxready_core::{
    Result,
    host::DataFolder,
    live::{Choice, Focus, Live},
    workflow::{DEFAULT_TIMEOUT, Engine, Preferences},
};
use nxready_sim::demo;
use tauri::{
    AppHandle, Emitter, Runtime, State, async_runtime,
    ipc::{CommandArg, CommandItem, InvokeError},
};
use tokio::sync::watch;

pub struct Session {
    /// The user's own data folder, also during the demo.
    pub data: DataFolder,
    running: watch::Sender<Running>,
    /// What is on screen, and whether the window is visible. Each new engine is told.
    attention: watch::Sender<(Focus, bool)>,
    /// The user entered the demo with changes open on a real handset.
    has_left_changes: AtomicBool,
}

/// The engine as of now. A command gets it by naming it as a parameter.
#[derive(Clone)]
pub struct Running {
    live: Live,
    /// The simulated server, during the demo.
    pub demo: Option<nxready_sim::Server>,
}

impl Session {
    pub fn start(app: &AppHandle, data: DataFolder, is_demo: bool) -> Result<Self> {
        let (running, watched) = watch::channel(Running::start(&data, is_demo)?);
        async_runtime::spawn(publish(app.clone(), watched));
        Ok(Self {
            data,
            running,
            attention: watch::Sender::new((Focus::Elsewhere, true)),
            has_left_changes: AtomicBool::new(false),
        })
    }

    pub fn running(&self) -> Running {
        self.running.borrow().clone()
    }

    pub fn restart(&self, is_demo: bool) -> Result<()> {
        let next = Running::start(&self.data, is_demo)?;
        let last = self.running.send_replace(next);
        last.stop();
        if !(last.is_demo() && is_demo) {
            let has_left_changes = is_demo && !last.snapshot().unrestored().is_empty();
            self.has_left_changes
                .store(has_left_changes, Ordering::Relaxed);
        }
        let (focus, is_visible) = *self.attention.borrow();
        self.look_at(focus, is_visible);
        Ok(())
    }

    pub fn has_left_changes(&self) -> bool {
        self.has_left_changes.load(Ordering::Relaxed)
    }

    pub fn look_at(&self, focus: Focus, is_visible: bool) {
        self.attention.send_replace((focus, is_visible));
        let live = self.running();
        live.look_at(focus);
        live.set_visible(is_visible);
    }

    /// For a page that has just begun to listen.
    pub fn publish_again(&self) {
        self.running.send_modify(|_| {});
    }
}

impl Running {
    fn start(data: &DataFolder, is_demo: bool) -> Result<Self> {
        let runtime = async_runtime::handle();
        let _inside = runtime.inner().enter();
        if is_demo {
            return Self::start_demo(data);
        }
        // The engine reports preferences that can't be read.
        let address = match Preferences::load(data).unwrap_or_default().server {
            Some(address) => address.parse()?,
            None => ServerAddress::from_env(|name| env::var(name).ok())?,
        };
        let live = Live::start(Engine::new(address, data.clone(), DEFAULT_TIMEOUT));
        Ok(Self { live, demo: None })
    }

    fn start_demo(data: &DataFolder) -> Result<Self> {
        let (engine, server) = Engine::for_demo(data, DEFAULT_TIMEOUT, demo::open)?;
        let live = Live::start(engine);
        async_runtime::spawn(choose_nx_phone(live.clone()));
        let demo = Some(server);
        Ok(Self { live, demo })
    }

    pub fn is_demo(&self) -> bool {
        self.demo.is_some()
    }
}

async fn choose_nx_phone(live: Live) -> Result<()> {
    let mut snapshots = live.subscribe();
    let listed = snapshots.wait_for(|snapshot| !snapshot.handsets.is_empty());
    if listed.await.is_ok_and(|now| now.chosen.is_none()) {
        live.choose(Choice::Handset(demo::NX_PHONE.into()))?;
    }
    Ok(())
}

/// Sends the page each snapshot, with whether it is the demo's.
async fn publish(app: AppHandle, mut watched: watch::Receiver<Running>) {
    loop {
        let running = watched.borrow_and_update().clone();
        let mut snapshots = running.subscribe();
        let snapshot = snapshots.borrow_and_update().clone();
        if let Err(error) = app.emit("snapshot", (snapshot, running.is_demo())) {
            log::error!("Could not send a snapshot to the window: {error}");
        }
        tokio::select! {
            _ = snapshots.changed() => {}
            replaced = watched.changed() => if replaced.is_err() { return },
        }
    }
}

impl Deref for Running {
    type Target = Live;

    fn deref(&self) -> &Live {
        &self.live
    }
}

impl<'de, R: Runtime> CommandArg<'de, R> for Running {
    fn from_command(command: CommandItem<'de, R>) -> Result<Self, InvokeError> {
        Ok(State::<Session>::from_command(command)?.running())
    }
}
