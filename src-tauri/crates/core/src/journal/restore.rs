//! Putting settings back: all of them, or only what one run changed.

use std::path::Path;

use serde::Deserialize;
use ts_rs::TS;

use super::{
    Applied, Change, Outcome, Session,
    format::Entry,
    on_handset,
    standing::{Source, judge},
};
use crate::Result;

/// What to do where the present value is not plainly ours (rule 9).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OnConflict {
    /// Leave the change open.
    #[default]
    Ask,
    /// Restore anyway. This also takes the whole copy in place of a damaged one.
    Force,
    Keep,
}

impl Session<'_> {
    /// Restores every change, or those of the setting named `only`, newest first.
    ///
    /// One that is refused doesn't stop the others. Files that are set aside go into `notes`.
    pub async fn restore(
        &mut self,
        on_conflict: OnConflict,
        only: Option<&str>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Change>> {
        let can_take_other_copy = self
            .ledger
            .damage
            .iter()
            .all(|damage| damage.has_other_copy);
        if on_conflict == OnConflict::Force && can_take_other_copy {
            notes.extend(self.set_aside_damage().await?);
        }
        self.refuse_if_damaged()?;
        // A computer that can't keep its backup doesn't write to the handset.
        self.ledger.save_backups(self.journals)?;

        let mut entries = self.ledger.entries();
        entries.extend(self.expired.drain(..).map(|entry| (entry, Source::Handset)));
        entries.retain(|(entry, _)| only.is_none_or(|name| entry.setting.name() == name));
        let mut changes: Vec<Change> = Vec::new();
        for (entry, source) in entries {
            // An older entry means nothing until the newer one for its setting is settled.
            let is_covered =
                |change: &Change| change.name == entry.setting.name() && change.outcome.is_open();
            if source == Source::Handset || !changes.iter().any(is_covered) {
                let unread = Change::unread(&entry, Outcome::Refused);
                changes.push(or_refused(
                    self.restore_entry(entry, source, on_conflict).await,
                    unread,
                )?);
            }
        }
        self.finish().await?;
        Ok(changes)
    }

    async fn restore_entry(
        &mut self,
        mut entry: Entry,
        source: Source,
        on_conflict: OnConflict,
    ) -> Result<Change> {
        let change = self.judge(&entry, source).await?;
        match (change.outcome, on_conflict) {
            (Outcome::Open, _) | (Outcome::Conflict, OnConflict::Force) => {
                let original = entry.before.clone();
                let moved = self.move_to(&mut entry, &original).await;
                or_refused(
                    moved.map(|()| change.clone().ending(Outcome::Restored)),
                    change,
                )
            }
            (Outcome::Conflict, OnConflict::Keep) => {
                self.ledger.remove(&entry.id);
                Ok(change.ending(Outcome::Kept))
            }
            (Outcome::Already, _) => {
                self.ledger.remove(&entry.id);
                Ok(change)
            }
            _ => Ok(change),
        }
    }

    /// Rule 10: gives back what these writes found, newest first, where their values still stand.
    ///
    /// Changes that were open before them stay open. The session may be a later one.
    pub async fn set_back(&mut self, applied: &[Applied]) -> Result<Vec<Change>> {
        self.refuse_if_damaged()?;
        let mut changes = Vec::new();
        for applied in applied.iter().rev() {
            changes.push(or_refused(
                self.set_back_one(applied).await,
                applied.to_change(),
            )?);
        }
        self.finish().await?;
        Ok(changes)
    }

    async fn set_back_one(&mut self, applied: &Applied) -> Result<Change> {
        let Applied {
            setting,
            found,
            written,
            ..
        } = applied;
        let open = self.ledger.journal.entry(*setting).cloned();
        let own = open.clone().filter(|entry| entry.id == applied.entry.id);
        // Writing the original closed the entry, so there is none to find.
        let closed_its_entry = *written == applied.entry.before && open.is_none();
        let source = if own.is_some() || closed_its_entry {
            Source::Handset
        } else {
            Source::BackupOnly
        };
        let this_write = Entry {
            before: found.clone(),
            ours: vec![written.clone()],
            ..applied.entry.clone()
        };
        let change = self.judge(&this_write, source).await?;

        match (change.outcome, own) {
            (Outcome::Open, Some(mut entry)) => self.move_to(&mut entry, found).await?,
            (Outcome::Open, None) => drop(self.set(*setting, found.clone()).await?),
            (Outcome::Already, Some(mut entry)) if !applied.is_in_doubt => {
                self.settle(&mut entry, found);
                return Ok(change);
            }
            (Outcome::Conflict, _) if open.is_some_and(|entry| entry.is_ours(&change.present)) => {
                return Ok(change
                    .ending(Outcome::Kept)
                    .because("Another NX Ready has set it since, and that change stays open."));
            }
            (Outcome::Conflict, None)
                if self
                    .ledger
                    .entries()
                    .iter()
                    .all(|(entry, _)| entry.setting != *setting) =>
            {
                return Ok(change
                    .ending(Outcome::Kept)
                    .because("It has been restored and set again since, so it is left alone."));
            }
            _ => return Ok(change),
        }
        Ok(change.ending(Outcome::Restored))
    }

    /// Gives up every change without restoring it. The files are set aside, not deleted.
    pub async fn forget(mut self) -> Result<Vec<String>> {
        let mut notes = self.set_aside_damage().await?;
        for copy in self
            .ledger
            .copies
            .iter()
            .filter(|copy| copy.stored().is_some())
        {
            notes.push(self.journals.set_aside(&copy.path)?);
        }
        if self.ledger.on_handset.is_some() {
            notes.push(self.set_aside_on_handset().await?);
        }
        self.remove_leftovers().await?;
        Ok(notes)
    }

    async fn judge(&self, entry: &Entry, source: Source) -> Result<Change> {
        let (present, is_capturing) =
            tokio::try_join!(self.read(entry.setting), self.is_capturing(entry.setting))?;
        Ok(judge(
            entry,
            source,
            present,
            &self.identity.boot_id,
            is_capturing,
        ))
    }

    /// Our files go last (rule 5).
    async fn finish(&mut self) -> Result<()> {
        self.commit().await?;
        match self.ledger.on_handset {
            None => self.remove_leftovers().await,
            Some(_) => Ok(()),
        }
    }

    async fn remove_leftovers(&mut self) -> Result<()> {
        if on_handset::has_folder(self.device).await? {
            self.confirm_lock().await?;
            on_handset::remove(self.device).await?;
        }
        Ok(())
    }

    async fn set_aside_damage(&mut self) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for damage in std::mem::take(&mut self.ledger.damage) {
            notes.push(match damage.is_on_handset {
                true => self.set_aside_on_handset().await?,
                false => self.journals.set_aside(Path::new(&damage.path))?,
            });
        }
        Ok(notes)
    }

    async fn set_aside_on_handset(&mut self) -> Result<String> {
        self.confirm_lock().await?;
        let path = on_handset::set_aside(self.device).await?;
        Ok(format!(
            "The handset's journal is set aside, on the handset, as {path}."
        ))
    }
}

/// A failure of one setting becomes its outcome. Losing the handset ends the whole attempt.
fn or_refused(result: Result<Change>, change: Change) -> Result<Change> {
    match result {
        Err(error) if !error.kind.is_out_of_reach() => Ok(change
            .ending(Outcome::Refused)
            .because(format!("{} {}", error.message, error.remedy))),
        result => result,
    }
}
