//! One pass over a library, for its structure and its marks together.

use super::{
    archive::PIECE_BYTES,
    elf::{BadElf, Elf, ElfReader},
    marks::{MarkFinder, Marks},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LibraryContents {
    pub elf: Result<Elf, BadElf>,
    /// These count even in a file that is no ELF library.
    pub(super) marks: Marks,
}

impl LibraryContents {
    /// For a library that is in memory already.
    pub fn of(bytes: &[u8]) -> Self {
        let mut reader = LibraryReader::default();
        for piece in bytes.chunks(PIECE_BYTES) {
            reader.feed(piece);
        }
        reader.finish()
    }
}

/// Takes the pieces that an archive gives.
#[derive(Default)]
pub(super) struct LibraryReader {
    elf: Option<Result<ElfReader, BadElf>>,
    marks: MarkFinder,
}

impl LibraryReader {
    pub fn feed(&mut self, piece: &[u8]) {
        self.marks.feed(piece);
        match &mut self.elf {
            None => self.elf = Some(ElfReader::start(piece)),
            Some(Ok(elf)) => elf.feed(piece),
            Some(Err(_)) => {}
        }
    }

    pub fn finish(self) -> LibraryContents {
        let elf = self.elf.unwrap_or(Err(BadElf::NotElf));
        LibraryContents {
            elf: elf.and_then(ElfReader::finish),
            marks: self.marks.finish(),
        }
    }
}
