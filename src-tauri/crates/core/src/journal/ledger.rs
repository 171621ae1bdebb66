//! Both copies of a handset's journal, read together and kept in step.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use super::{
    Journals,
    backups::{BackupFile, backup_id},
    format::{Entry, Fault, HandsetMark, Journal},
    on_handset,
    standing::Source,
    twins::without_twins,
};
use crate::{
    Error, ErrorKind, Result,
    android::{Device, Identity},
};

/// A journal file that can't be used. It is never overwritten or guessed at.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS, JsonSchema)]
pub struct Damage {
    pub path: String,
    pub is_on_handset: bool,
    pub finding: String,
    pub remedy: String,
    /// Whether the other copy is whole, so that a forced restore can use it.
    pub has_other_copy: bool,
}

impl Damage {
    pub(super) fn new(
        path: String,
        is_on_handset: bool,
        fault: &Fault,
        has_other_copy: bool,
    ) -> Self {
        let (this, other) = match is_on_handset {
            true => ("on the handset", "This computer's backup"),
            false => ("on this computer", "The handset's own copy"),
        };
        let update = if matches!(fault, Fault::Newer(_)) {
            "Update NX Ready if you can. "
        } else {
            ""
        };
        let remedy = match has_other_copy {
            true => format!(
                "{update}{other} is whole: restore from it (`nxready restore --force`), or set both aside and restore nothing (`nxready changes --forget`)."
            ),
            false => format!(
                "{update}There is no other copy here. Restore from the computer that prepared the handset, or by hand from what the file still shows, then set the file aside (`nxready changes --forget`)."
            ),
        };
        Self {
            finding: format!("The journal {this}, {path}, {fault}."),
            path,
            is_on_handset,
            remedy,
            has_other_copy,
        }
    }

    pub fn to_error(&self) -> Error {
        let message = format!(
            "{} The file is untouched, and NX Ready changes nothing on this handset until that is settled.",
            self.finding
        );
        Error::new(ErrorKind::DamagedJournal, message, &self.remedy)
    }
}

/// A backup, as it is on the disk and as it should be.
pub(super) struct HostCopy {
    pub path: PathBuf,
    stored: Option<Journal>,
    /// The entries that the handset's journal lacks.
    strays: Vec<Entry>,
}

pub(super) struct Ledger {
    /// The handset's journal, or a new one.
    pub journal: Journal,
    /// What the handset holds. `None` if it has no usable journal.
    pub on_handset: Option<Journal>,
    /// The first is the backup of `journal`; any others are of earlier journals.
    pub copies: Vec<HostCopy>,
    pub damage: Vec<Damage>,
}

impl Ledger {
    pub async fn load(journals: &Journals, device: &Device, identity: &Identity) -> Result<Self> {
        let mark = HandsetMark::new(identity, &device.row().serial);
        let found = on_handset::read(device).await?;
        let on_handset = found.clone().and_then(Result::ok);
        let journal = match &on_handset {
            Some(journal) => Journal::clone(journal).on(mark.clone()),
            None => Journal::new(mark.clone(), journals.stamp()),
        };
        let own_path = journals.backups.path(&mark, &journal.id);
        let files = without_twins(journals.backups.of(&mark)?, &own_path, device, identity).await;

        let mut damage = Vec::new();
        if let Some(Err(fault)) = &found {
            let has_backup = files.iter().any(|file| file.journal.is_ok());
            damage.push(Damage::new(
                on_handset::FILE.into(),
                true,
                fault,
                has_backup,
            ));
        }
        let mut copies = vec![HostCopy {
            path: own_path,
            stored: None,
            strays: Vec::new(),
        }];
        for BackupFile {
            path,
            journal: stored,
        } in files
        {
            match stored {
                Err(fault) => damage.push(Damage::new(
                    path.display().to_string(),
                    false,
                    &fault,
                    on_handset.is_some(),
                )),
                Ok(stored) => {
                    let is_stray =
                        |entry: &&Entry| journal.entries.iter().all(|own| own.id != entry.id);
                    let strays = stored.entries.iter().filter(is_stray).cloned().collect();
                    let copy = HostCopy {
                        path,
                        stored: Some(stored),
                        strays,
                    };
                    if copy.path == copies[0].path {
                        copies[0] = copy
                    } else {
                        copies.push(copy)
                    }
                }
            }
        }
        let mut ledger = Self {
            journal,
            on_handset,
            copies,
            damage,
        };
        ledger.drop_superseded();
        Ok(ledger)
    }

    /// Newest first. What only a backup has is older than anything on the handset.
    pub fn entries(&self) -> Vec<(Entry, Source)> {
        let strays = self
            .strays()
            .into_iter()
            .map(|entry| (entry.clone(), Source::BackupOnly));
        let own = self
            .journal
            .entries
            .iter()
            .map(|entry| (entry.clone(), Source::Handset));
        strays.chain(own).rev().collect()
    }

    /// What only a backup has, oldest first.
    ///
    /// A backup from another boot may be that of a twin which was wiped and restarted. So it comes
    /// before those from this boot whatever its time, and is passed over where it doesn't lead up
    /// to them.
    fn strays(&self) -> Vec<&Entry> {
        let of_boot = |is_this_boot: bool| {
            let is_of_it = |copy: &&HostCopy| {
                let boot_id = copy.stored().map(|stored| &stored.handset.boot_id);
                is_this_boot == (boot_id == Some(&self.journal.handset.boot_id))
            };
            let copies = self.copies.iter().filter(is_of_it);
            let mut strays: Vec<&Entry> = copies.flat_map(|copy| &copy.strays).collect();
            strays.sort_by_key(|entry| entry.by.at);
            strays
        };
        let (mut doubtful, certain) = (of_boot(false), of_boot(true));
        doubtful.retain(|stray| {
            let next = certain.iter().find(|next| next.setting == stray.setting);
            next.is_none_or(|next| stray.is_ours(&next.before))
        });
        [doubtful, certain].concat()
    }

    /// Makes `entry` the newest, in place of any other for its setting.
    pub fn put(&mut self, entry: Entry) {
        self.journal
            .entries
            .retain(|other| other.setting != entry.setting);
        self.remove(&entry.id);
        self.journal.entries.push(entry);
        self.drop_superseded();
    }

    pub fn remove(&mut self, entry_id: &str) {
        self.journal.entries.retain(|entry| entry.id != entry_id);
        for copy in &mut self.copies {
            copy.strays.retain(|entry| entry.id != entry_id);
        }
    }

    /// Rule 4: once a later entry has found a value that wasn't ours, that value is the original.
    fn drop_superseded(&mut self) {
        let Self {
            journal, copies, ..
        } = self;
        for copy in copies {
            copy.strays.retain(|stray| {
                journal
                    .entry(stray.setting)
                    .is_none_or(|later| stray.is_ours(&later.before))
            });
        }
    }

    pub fn backup_ids(&self) -> Vec<String> {
        let whole = self
            .copies
            .iter()
            .filter(|copy| copy.stored.is_some())
            .map(|copy| copy.path.as_path());
        let damaged = self
            .damage
            .iter()
            .filter(|damage| !damage.is_on_handset)
            .map(|damage| Path::new(&damage.path));
        whole.chain(damaged).map(backup_id).collect()
    }

    pub fn is_handset_stale(&self) -> bool {
        match &self.on_handset {
            Some(stored) => {
                stored.entries != self.journal.entries
                    || stored.entries.is_empty()
                    || stored.settings_writable != self.journal.settings_writable
            }
            None => !self.journal.entries.is_empty(),
        }
    }

    pub fn are_backups_stale(&self) -> bool {
        (0..self.copies.len()).any(|index| self.backup_due(index).is_some())
    }

    pub fn save_backups(&mut self, journals: &Journals) -> Result<()> {
        for index in 0..self.copies.len() {
            if let Some(due) = self.backup_due(index) {
                journals.backups.save(&self.copies[index].path, &due)?;
                self.copies[index].stored = Some(due).filter(|due| !due.entries.is_empty());
            }
        }
        Ok(())
    }

    /// What a backup should hold, if that differs from what it does.
    fn backup_due(&self, index: usize) -> Option<Journal> {
        let copy = &self.copies[index];
        let mut due = if index == 0 {
            self.journal.clone()
        } else {
            copy.stored.clone()?.with_entries(Vec::new())
        };
        due.entries.splice(..0, copy.strays.iter().cloned());
        let is_current = match &copy.stored {
            Some(stored) => {
                !due.entries.is_empty()
                    && stored.entries == due.entries
                    && stored.handset.boot_id == due.handset.boot_id
            }
            None => due.entries.is_empty(),
        };
        (!is_current).then_some(due)
    }
}

impl HostCopy {
    pub fn stored(&self) -> Option<&Journal> {
        self.stored.as_ref()
    }
}
