//! A zip, opened from its directory alone, whose entries are streamed on demand.

use std::{
    io::{Read, Seek},
    sync::Arc,
};

use zip::{
    CompressionMethod::{Deflated, Stored},
    ZipArchive, ZipReadOptions,
    read::{ArchiveOffset, Config, ZipArchiveMetadata},
    unstable::read::ZipIterable,
};

use super::{BadBuild, Fault, FileKind, Limit, source::Source};

/// Entries are streamed in pieces of this size, which stay in the processor's cache.
pub const PIECE_BYTES: usize = 256 << 10;

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const DIRECTORY_END_64: &[u8] = b"PK\x06\x06";
const DIRECTORY_END: &[u8] = b"PK\x05\x06";
const LOCAL_HEADER_BYTES: u64 = 30;

#[derive(Debug, Clone)]
pub struct Entry {
    pub path: String,
    /// Inflated.
    pub size: u64,
    pub packed_size: u64,
    pub is_stored: bool,
    pub header_offset: u64,
    index: usize,
}

impl Entry {
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.path
            .rsplit_once('.')
            .is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// The bytes that reading it all goes through. Deflate can take any length to say nothing.
    pub fn cost(&self) -> u64 {
        self.size.max(self.packed_size)
    }
}

pub struct Archive<R> {
    pub name: String,
    source: Source<R>,
    directory: Arc<ZipArchiveMetadata>,
}

impl<R: Read + Seek> Archive<R> {
    pub fn open(name: &str, reader: R) -> Result<Self, BadBuild> {
        let mut source = Source::new(reader).map_err(|fault| fault.of(name))?;
        let directory = read_directory(&mut source).map_err(|fault| fault.of(name))?;
        Ok(Self {
            name: name.to_owned(),
            source,
            directory,
        })
    }

    pub fn size(&self) -> u64 {
        self.source.length()
    }

    /// Every entry but the folders.
    pub fn files(&self) -> impl Iterator<Item = Entry> {
        (0..self.directory.len()).filter_map(|index| {
            let entry = self.directory.entry(index).ok()?;
            (!entry.is_dir()).then(|| Entry {
                path: String::from_utf8_lossy(entry.name_raw()).into_owned(),
                size: entry.size(),
                packed_size: entry.compressed_size(),
                is_stored: entry.compression() == Stored,
                header_offset: entry.header_start(),
                index,
            })
        })
    }

    pub fn find(&self, path: &str) -> Option<Entry> {
        self.files().find(|entry| entry.path == path)
    }

    /// Of every entry's name and checksum, so it differs if any file does.
    pub fn digest(&self) -> u32 {
        let mut digest = crc32fast::Hasher::new();
        for entry in (0..self.directory.len()).filter_map(|index| self.directory.entry(index).ok())
        {
            digest.update(entry.name_raw());
            digest.update(&entry.crc32().to_le_bytes());
        }
        digest.finalize()
    }

    pub fn has_duplicate_names(&self) -> bool {
        self.directory.has_duplicate_names()
    }

    /// The first `count` bytes, or all of a shorter entry.
    pub fn head(&mut self, entry: &Entry, count: u64) -> Result<Vec<u8>, BadBuild> {
        let mut head = Vec::new();
        self.stream(entry, count, |piece| {
            head.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(head)
    }

    /// Gives `consume` the first `count` bytes, each piece but the last being [`PIECE_BYTES`] long.
    /// If that is the whole entry, its checksum is verified. Returns the offset of its data.
    pub fn stream(
        &mut self,
        entry: &Entry,
        count: u64,
        mut consume: impl FnMut(&[u8]) -> Result<(), BadBuild>,
    ) -> Result<u64, BadBuild> {
        let Self {
            name,
            source,
            directory,
        } = self;
        let path = || entry.path.clone();
        let garbled = || Fault::GarbledEntry { path: path() }.of(name);

        let listed = directory.entry(entry.index).map_err(|_| garbled())?;
        if listed.encrypted() || !matches!(listed.compression(), Stored | Deflated) {
            return Err(Fault::UnsupportedEntry { path: path() }.of(name));
        }
        // The directory has no checksum. A name's second copy is all that can vouch for it.
        let name_offset = entry.header_offset.saturating_add(LOCAL_HEADER_BYTES);
        let local_name = source.bytes_at(name_offset, listed.name_raw().len());
        if local_name.map_err(|fault| fault.of(name))? != listed.name_raw() {
            return Err(garbled());
        }

        let outcome = source.attempt(|source| {
            let mut file = listed
                .with_reader(source, ZipReadOptions::new())
                .map_err(|_| garbled())?;
            let mut left = count.min(entry.size);
            let mut buffer = vec![0; left.min(PIECE_BYTES as u64) as usize];
            while left > 0 {
                let piece = &mut buffer[..left.min(PIECE_BYTES as u64) as usize];
                file.read_exact(piece).map_err(|_| garbled())?;
                consume(piece)?;
                left -= piece.len() as u64;
            }
            // The checksum is compared by the read that meets the end.
            if count >= entry.size && !matches!(file.read(&mut [0]), Ok(0)) {
                return Err(garbled());
            }
            file.data_start().ok_or_else(garbled)
        });
        outcome.map_err(|fault| fault.of(name))?
    }
}

fn read_directory<R: Read + Seek>(
    source: &mut Source<R>,
) -> Result<Arc<ZipArchiveMetadata>, Fault> {
    let magic = source.bytes_at(0, LOCAL_HEADER.len())?;
    if magic.is_empty() {
        return Err(Fault::WrongKind(FileKind::Empty));
    }
    if !LOCAL_HEADER.starts_with(&magic) && magic != DIRECTORY_END {
        return Err(Fault::WrongKind(FileKind::NotZip));
    }

    let config = Config {
        archive_offset: ArchiveOffset::Known(0),
    };
    let cut_off = || Fault::WrongKind(FileKind::CutOffZip);
    // `ZipArchive` would allocate for the entries before it said how many there are.
    let count =
        source.attempt(|source| ZipIterable::try_new(source, config).map(|zip| zip.len()))?;
    Limit::Entries.check(count.map_err(|_| cut_off())? as u64)?;

    let (offset, directory) = source
        .attempt(|source| {
            ZipArchive::with_config(config, source).map(|zip| (zip.offset(), zip.metadata()))
        })?
        .map_err(|_| Fault::GarbledDirectory)?;
    if offset != 0 {
        // This is the directory of a zip stored inside one that has lost its own.
        return Err(cut_off());
    }
    // A count that is too low would hide the last entries, and a wrong length spoil the last name.
    let next = source.bytes_at(source.position(), DIRECTORY_END.len())?;
    if next != DIRECTORY_END && next != DIRECTORY_END_64 {
        return Err(Fault::GarbledDirectory);
    }
    Ok(directory)
}
