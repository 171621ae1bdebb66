use std::ops::ControlFlow;

use super::BadBuild;

/// In inflated bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ScanProgress {
    pub done: u64,
    pub total: u64,
}

/// Tells a caller how far the work is, and stops it when the caller says so.
pub(super) struct Meter<'a> {
    progress: ScanProgress,
    report: &'a mut dyn FnMut(ScanProgress) -> ControlFlow<()>,
}

impl<'a> Meter<'a> {
    pub fn start(
        total: u64,
        report: &'a mut dyn FnMut(ScanProgress) -> ControlFlow<()>,
    ) -> Result<Self, BadBuild> {
        let progress = ScanProgress { done: 0, total };
        let mut meter = Self { progress, report };
        meter.advance(0)?;
        Ok(meter)
    }

    pub fn advance(&mut self, bytes: u64) -> Result<(), BadBuild> {
        self.progress.done += bytes;
        match (self.report)(self.progress) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(BadBuild::Cancelled),
        }
    }
}
