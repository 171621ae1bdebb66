//! Remembering that a handset let adb write its settings, so that the user is not asked to test it daily.

use std::{fs, path::PathBuf};

use super::Engine;
use crate::{android::Identity, host};

impl Engine {
    pub(super) fn has_passed_settings_test(&self, identity: &Identity) -> bool {
        self.mark_of(identity).is_some_and(|mark| mark.exists())
    }

    /// Losing the mark costs only another test.
    pub(super) fn note_settings_test(&self, identity: &Identity, has_passed: bool) {
        match self.mark_of(identity) {
            Some(mark) if has_passed => host::store(&mark, b"").ok(),
            Some(mark) => fs::remove_file(mark).ok(),
            None => None,
        };
    }

    /// An empty file, whose name is all that it says. A system update may bring the guard back.
    fn mark_of(
        &self,
        Identity {
            serial,
            model,
            build,
            ..
        }: &Identity,
    ) -> Option<PathBuf> {
        let digest = crc32fast::hash(format!("{serial} {model} {build}").as_bytes());
        (!serial.is_empty()).then(|| self.data().path().join(format!("tested/{digest:08x}")))
    }
}
