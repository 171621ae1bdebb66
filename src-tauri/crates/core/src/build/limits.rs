//! The most that is read. Each limit is checked against a stated size, before the work is done.

use super::Fault;

/// Three times what a zip holds without its 64-bit extensions.
pub const MAX_ENTRIES: u64 = 200_000;
/// An app's manifest is some tens of kilobytes.
pub const MAX_MANIFEST_BYTES: u64 = 8 << 20;
/// Libraries and models of one build together, or the APKs and OBBs of one container.
pub const MAX_OPENED_FILES: u64 = 4096;
/// All arm64 libraries together. An engine with its debug information can pass 2 GB.
pub const MAX_SCANNED_BYTES: u64 = 8 << 30;
/// All that comes out of one container.
pub const MAX_EXTRACTED_BYTES: u64 = 32 << 30;
/// How far into an ExecuTorch model its back end's name is looked for. Past this, the answer is
/// "unknown" and not an error: a model may rightly be larger.
pub const MAX_PROGRAM_SEARCH_BYTES: u64 = 4 << 20;

/// Each reads on from "has".
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("more than {MAX_ENTRIES} entries")]
    Entries,
    #[error("a manifest of more than {} MB", MAX_MANIFEST_BYTES >> 20)]
    ManifestBytes,
    #[error("more than {MAX_OPENED_FILES} libraries, models or packages")]
    OpenedFiles,
    #[error("more than {} GB of libraries and models to inflate", MAX_SCANNED_BYTES >> 30)]
    ScannedBytes,
    #[error("more than {} GB to unpack", MAX_EXTRACTED_BYTES >> 30)]
    ExtractedBytes,
}

impl Limit {
    pub(super) fn check(self, amount: u64) -> Result<(), Fault> {
        let most = match self {
            Self::Entries => MAX_ENTRIES,
            Self::ManifestBytes => MAX_MANIFEST_BYTES,
            Self::OpenedFiles => MAX_OPENED_FILES,
            Self::ScannedBytes => MAX_SCANNED_BYTES,
            Self::ExtractedBytes => MAX_EXTRACTED_BYTES,
        };
        if amount > most {
            return Err(Fault::PastLimit(self));
        }
        Ok(())
    }
}
