//! Tells from its head what a model among the assets is.

use std::io::{Read, Seek};

use memchr::memmem;

use super::{
    BadBuild,
    archive::{Archive, Entry},
    limits::MAX_PROGRAM_SEARCH_BYTES,
    little_endian::u64_at,
};

const VGF_HEADER_BYTES: u64 = 128;
/// The second is that of files from before the format had letters.
const VGF_MAGICS: [[u8; 4]; 2] = [*b"VGF1", 0xf0e1_d2c3_u32.to_le_bytes()];
/// Where the offset and size of each section are: modules, sequence, resources and constants.
const VGF_SECTIONS: [usize; 4] = [16, 32, 48, 64];

const PTE_HEADER_BYTES: u64 = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Vgf,
    ExecuTorch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Model {
    Vgf,
    ExecuTorchForVgf,
    ExecuTorchForOthers,
    /// The part that was searched names no VGF back end.
    ExecuTorchTooLong,
    Unrecognised,
}

impl Format {
    /// By name, because looking into every asset would fetch most of the APK.
    pub fn of(entry: &Entry) -> Option<Self> {
        if entry.has_extension("vgf") {
            Some(Self::Vgf)
        } else {
            entry.has_extension("pte").then_some(Self::ExecuTorch)
        }
    }

    /// The most that [`Self::read`] inflates.
    pub fn head_bytes(self) -> u64 {
        match self {
            Self::Vgf => VGF_HEADER_BYTES,
            Self::ExecuTorch => MAX_PROGRAM_SEARCH_BYTES,
        }
    }

    pub fn read<R: Read + Seek>(
        self,
        archive: &mut Archive<R>,
        entry: &Entry,
    ) -> Result<Model, BadBuild> {
        match self {
            Self::Vgf if is_vgf(&archive.head(entry, VGF_HEADER_BYTES)?, entry.size) => {
                Ok(Model::Vgf)
            }
            Self::Vgf => Ok(Model::Unrecognised),
            Self::ExecuTorch => read_executorch(archive, entry),
        }
    }
}

fn is_vgf(header: &[u8], file_size: u64) -> bool {
    let end_of = |at| u64_at(header, at)?.checked_add(u64_at(header, at + 8)?);
    file_size >= VGF_HEADER_BYTES
        && VGF_MAGICS.iter().any(|magic| header.starts_with(magic))
        && VGF_SECTIONS
            .into_iter()
            .all(|at| end_of(at).is_some_and(|end| end <= file_size))
}

fn read_executorch<R: Read + Seek>(
    archive: &mut Archive<R>,
    entry: &Entry,
) -> Result<Model, BadBuild> {
    let header = archive.head(entry, PTE_HEADER_BYTES)?;
    if header.get(4..8) != Some(b"ET12") {
        return Ok(Model::Unrecognised);
    }
    // The optional extended header says where the program ends and the weights begin.
    let program_bytes = u64_at(&header, 16)
        .filter(|_| header.get(8..12) == Some(b"eh00"))
        .unwrap_or(entry.size);
    if !(PTE_HEADER_BYTES..=entry.size).contains(&program_bytes) {
        return Ok(Model::Unrecognised);
    }
    let program = archive.head(entry, program_bytes.min(MAX_PROGRAM_SEARCH_BYTES))?;
    Ok(if memmem::find(&program, b"VgfBackend").is_some() {
        Model::ExecuTorchForVgf
    } else if program_bytes > MAX_PROGRAM_SEARCH_BYTES {
        Model::ExecuTorchTooLong
    } else {
        Model::ExecuTorchForOthers
    })
}
