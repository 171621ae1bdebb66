//! Showing and setting the NX statistics mode on its own.

use serde::Serialize;

use super::{Engine, Handset, read::read_statistics};
use crate::{
    Result,
    checks::Mode,
    journal::{Applied, Change, Setting},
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
        let device = handset.device()?;
        let (mut applied, mut warnings) = (None, Vec::new());
        if let Some(mode) = wanted {
            let mut session = self
                .journals()
                .open(device, handset.identity().await?)
                .await?;
            applied = session
                .set(Setting::StatisticsMode, Some(mode.to_string()))
                .await?;
            warnings = session.take_warnings();
        }
        let value = read_statistics(device).await?;
        Ok(StatisticsReport {
            id: handset.id.clone(),
            serial: handset.row().serial.clone(),
            mode: Mode::of_value(&value).map(|mode| mode as u8),
            value,
            changes: applied.iter().map(Applied::to_change).collect(),
            warnings,
        })
    }
}
