//! Keeps a demo handset in a file, so that several processes share it and it outlasts them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

use crate::State;

/// Raise this when old files no longer make sense. A demo handset then starts afresh.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    version: u32,
    at: SystemTime,
    state: S,
}

pub struct Store {
    path: PathBuf,
}

impl Store {
    pub fn new(folder: &Path, serial: &str) -> Self {
        Self {
            path: folder.join(serial).with_extension("json"),
        }
    }

    /// Saves `fresh`, unless a usable handset is there already.
    pub fn create(&self, fresh: &State) -> io::Result<()> {
        let _turn = self.take_turn()?;
        match self.load() {
            Some(_) => Ok(()),
            None => self.save(fresh),
        }
    }

    /// Loads, changes and saves in one turn. A change that can't be saved is lost, so that the
    /// engine's read-back sees it as refused.
    pub fn edit<T>(&self, state: &mut State, change: impl FnOnce(&mut State) -> T) -> T {
        let turn = self.take_turn();
        if let Some(saved) = self.load() {
            *state = saved;
        }
        let before = state.clone();
        let result = change(state);
        if *state != before
            && let Err(error) = turn.and_then(|_turn| self.save(state))
        {
            log::warn!(
                "could not save the demo handset {}: {error}",
                self.path.display()
            );
            *state = before;
        }
        result
    }

    /// Stands in for every `flock` on the handset.
    pub fn try_flock(&self) -> Option<File> {
        self.lock_file("flock")
            .ok()
            .filter(|file| file.try_lock().is_ok())
    }

    fn take_turn(&self) -> io::Result<File> {
        let file = self.lock_file("turn")?;
        file.lock()?;
        Ok(file)
    }

    fn lock_file(&self, extension: &str) -> io::Result<File> {
        let path = self.path.with_extension(extension);
        File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(path)
    }

    fn load(&self) -> Option<State> {
        let Saved::<State> {
            version,
            at,
            mut state,
        } = serde_json::from_slice(&fs::read(&self.path).ok()?).ok()?;
        state.advance(at.elapsed().unwrap_or_default());
        (version == VERSION).then_some(state)
    }

    fn save(&self, state: &State) -> io::Result<()> {
        let saved = Saved {
            version: VERSION,
            at: SystemTime::now(),
            state,
        };
        let mut file = AtomicWriteFile::open(&self.path)?;
        file.write_all(&serde_json::to_vec(&saved)?)?;
        file.commit()
    }
}
