//! Showing and setting the NX statistics mode on its own.

use serde::Serialize;

use super::{Attempt, Engine, Handset, Plan, read::read_statistics};
use crate::{
    Result,
    checks::Mode,
    journal::{Applied, Change, Setting, Term},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct StatisticsReport {
    pub id: String,
    pub serial: String,
    /// The property's value, which may be blank or anything else.
    pub value: String,
    /// 0, 1 or 2. Null if `value` is none of them.
    pub mode: Option<u8>,
    /// The write that was made, if any.
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
}

impl Engine {
    /// Sets the mode through the journal if `wanted` is given, and reads it in any case.
    pub async fn statistics(
        &self,
        handset: &Handset,
        wanted: Option<Mode>,
    ) -> Result<StatisticsReport> {
        let mut attempt = Attempt::default();
        if let Some(mode) = wanted {
            let plan = Plan::to_set(
                Setting::StatisticsMode,
                &mode.to_string(),
                Term::UntilRestored,
            );
            attempt = self.apply(handset, &plan).await;
        }
        attempt.error.map_or(Ok(()), Err)?;
        let value = read_statistics(handset.device()?).await?;
        Ok(StatisticsReport {
            id: handset.id.clone(),
            serial: handset.row().serial.clone(),
            mode: Mode::of_value(&value).map(|mode| mode as u8),
            value,
            changes: attempt.applied.iter().map(Applied::to_change).collect(),
            warnings: attempt.warnings,
        })
    }
}
