//! Preparing or restoring several handsets at once, so that a slow one delays no other.

use futures_util::future::join_all;
use serde::Deserialize;
use specta::Type;

use super::{Live, shelf::Shelf};
use crate::{
    Action, Error, ErrorKind, Exit, Result, journal::Seal, text, workflow::RestoreOptions,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
pub enum Chore {
    Prepare,
    Restore,
}

impl Live {
    /// `rows` are ids, each with the seal of what was shown for it. One with none is out of reach,
    /// and is named as left out. What someone else prepared is spared, unless it is for `everyone`.
    ///
    /// Says what was done, and fails unless that is all of it. Each row has its own reason.
    pub async fn do_on_each(
        &self,
        chore: Chore,
        rows: &[(String, Option<Seal>)],
        everyone: bool,
    ) -> Result<String> {
        let label = |id: &String| Shelf::new(&self.state()).label_of(id);
        let due = rows.iter().filter_map(|(id, seen)| Some((id, (*seen)?)));
        let tries = due.map(|(id, seen)| {
            let name = label(id);
            async move { Some((self.do_on(chore, id, seen, !everyone).await.err()?, name)) }
        });
        let tried = join_all(tries).await;
        let all = format!(
            "{} device{}",
            tried.len(),
            if tried.len() == 1 { "" } else { "s" }
        );
        let done = tried.iter().filter(|failure| failure.is_none()).count();
        let left_out: Vec<_> = rows
            .iter()
            .filter(|(_, seen)| seen.is_none())
            .map(|(id, _)| label(id))
            .collect();
        let left_out = match left_out.is_empty() {
            true => String::new(),
            false => format!(" Out of reach, and left out: {}.", text::list(&left_out)),
        };
        let (kinds, names): (Vec<ErrorKind>, Vec<String>) = tried.into_iter().flatten().unzip();
        let (kind, remedy) = match text::list(&names) {
            _ if names.is_empty() => return Ok(format!("{chore:?}d {all}.{left_out}")),
            names if kinds.iter().all(|kind| *kind == ErrorKind::Outdated) => (
                ErrorKind::Outdated,
                format!("{names} changed after the list was shown. Look again before you go on."),
            ),
            names => (
                ErrorKind::Refused,
                format!("Open {names} from the Bench to see why."),
            ),
        };
        Err(Error::new(
            kind,
            format!("{chore:?}d {done} of {all}.{left_out}"),
            remedy,
        ))
    }

    async fn do_on(
        &self,
        chore: Chore,
        id: &str,
        seen: Seal,
        spare_others: bool,
    ) -> Result<(), ErrorKind> {
        let is_done = match chore {
            Chore::Prepare => self
                .change(id, Action::Prepare, Some(seen), spare_others)
                .await
                .map(|()| true),
            Chore::Restore => {
                let options = RestoreOptions {
                    spare_others,
                    seen: Some(seen),
                    ..RestoreOptions::default()
                };
                self.restore(id, options)
                    .await
                    .map(|it| it.restore_exit() == Exit::Done)
            }
        };
        is_done
            .map_err(|error| error.kind)?
            .then_some(())
            .ok_or(ErrorKind::Refused)
    }
}
