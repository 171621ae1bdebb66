//! Profiling settings that are on, and not ours. Restore leaves them, but must not call that clean.

use serde::Serialize;
use specta::Type;

use super::{ChangesReport, Engine, Handset};
use crate::{
    Result,
    android::{gatord::RecordingState, properties::STATISTICS_MODE},
    checks::{
        Facts, Request, Topic,
        layers::LEFTOVERS,
        recording::{self, GATORD},
        statistics::MODE,
    },
    journal::{Change, Seal, Setting},
};

const DAEMON: &str = "gatord";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Leftover {
    /// A setting, named as in a change, or `gatord`.
    pub name: String,
    pub value: String,
}

impl Leftover {
    /// Of what has been read so far.
    pub(crate) fn all_in(facts: &Facts, changes: &[Change]) -> Vec<Self> {
        let mode = facts
            .known(&MODE)
            .filter(|mode| !matches!(mode.trim(), "" | "0"));
        let mode = mode.map(|value| (STATISTICS_MODE.into(), value.clone()));
        let layers = facts.known(&LEFTOVERS).into_iter().flatten();
        let layers =
            layers.filter_map(|it| Some((Setting::of_layer_key(it.key)?.name(), it.value.clone())));
        let gatord = recording::state(facts).and_then(|state| match state {
            RecordingState::None => None,
            RecordingState::Waiting => Some("waiting"),
            RecordingState::Recording => Some("recording"),
            RecordingState::Stale => Some("stale"),
        });
        let all = mode
            .into_iter()
            .chain(layers)
            .chain(gatord.map(|state| (DAEMON.into(), state.into())));
        let is_ours = |name: &String| {
            changes
                .iter()
                .any(|it| it.name == *name && it.outcome.is_open())
        };
        all.filter(|(name, _)| !is_ours(name))
            .map(|(name, value)| Self { name, value })
            .collect()
    }
}

impl Engine {
    /// Adds them to a report. One that can't be looked for gets a note.
    pub async fn with_leftovers(
        &self,
        handset: &Handset,
        mut report: ChangesReport,
    ) -> ChangesReport {
        if report.error.is_none() {
            let facts = self.read_for_leftovers(handset).await;
            report.leftovers = Leftover::all_in(&facts, &report.changes);
            let unread = facts
                .readings
                .values()
                .find_map(|fact| fact.error())
                .filter(|_| self.replay().is_none());
            report.notes.extend(unread.map(|error| {
                format!("Not every setting could be looked at for leftovers. {error}")
            }));
        }
        report
    }

    /// Switches them off for good, and gives those that it did. It never ends a recording.
    pub async fn clear_leftovers(
        &self,
        handset: &Handset,
        seen: Option<Seal>,
    ) -> Result<Vec<Leftover>> {
        let mut session = self
            .journals()
            .open(handset.device()?, handset.identity().await?)
            .await?;
        let (facts, journal) =
            tokio::join!(self.read_for_leftovers(handset), self.view_journal(handset));
        let leftovers = Leftover::all_in(&facts, &journal?.changes);
        seen.map_or(Ok(()), |seen| seen.confirm(Seal::of(&leftovers)))?;
        super::run::refuse_while_recording(recording::state(&facts))?;
        if leftovers.iter().any(|it| it.name == DAEMON) {
            self.stop_capture(handset).await?;
        }
        for setting in [Setting::StatisticsMode].into_iter().chain(Setting::LAYERS) {
            if let Some(Leftover { name, value }) =
                leftovers.iter().find(|it| it.name == setting.name())
            {
                log::info!(
                    "{}: switching off the leftover {name}, which was {value:?}",
                    handset.id
                );
                session.switch_off(setting).await?;
            }
        }
        Ok(leftovers)
    }

    async fn read_for_leftovers(&self, handset: &Handset) -> Facts {
        let mut facts = Facts::default();
        self.read_into(
            &mut facts,
            handset,
            vec![Topic(&MODE), Topic(&LEFTOVERS), Topic(&GATORD)],
            &Request::default(),
        )
        .await;
        facts
    }
}
