//! Preparing or restoring several handsets at once, so that a slow one delays no other.

use futures_util::future::join_all;
use serde::Deserialize;
use specta::Type;

use super::Live;
use crate::{Action, Error, ErrorKind, Exit, Result, text, workflow::RestoreOptions};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
pub enum Chore {
    Prepare,
    Restore,
}

impl Live {
    /// Spares what someone else prepared, unless it is for `everyone`. Says what was done, and
    /// fails unless that is all of it. Each row has its own reason.
    pub async fn do_on_each(&self, chore: Chore, ids: &[String], everyone: bool) -> Result<String> {
        let spare_others = !everyone;
        let failure = async |id: &String| {
            let name = self.state().name_of(id);
            let is_done = match chore {
                Chore::Prepare => self.change(id, Action::Prepare, spare_others).await.is_ok(),
                Chore::Restore => {
                    let options = RestoreOptions {
                        spare_others,
                        ..RestoreOptions::default()
                    };
                    self.restore(id, options)
                        .await
                        .is_ok_and(|it| it.restore_exit() == Exit::Done)
                }
            };
            (!is_done).then_some(name)
        };
        let failed = join_all(ids.iter().map(failure)).await;
        let failed: Vec<String> = failed.into_iter().flatten().collect();
        let all = format!(
            "{} handset{}",
            ids.len(),
            if ids.len() == 1 { "" } else { "s" }
        );
        match failed.len() {
            0 => Ok(format!("{chore:?}d {all}.")),
            count => Err(Error::new(
                ErrorKind::Refused,
                format!("{chore:?}d {} of {all}.", ids.len() - count),
                format!("Open {} from the Bench to see why.", text::list(&failed)),
            )),
        }
    }
}
