//! Keeps a reader's failures apart from a file's faults.
//!
//! The zip and deflate libraries report both as `io::Error`, and try again after some.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

use super::Fault;

pub struct Source<R> {
    reader: R,
    length: u64,
    /// Seeks wait for the next read, so a wild offset in a garbled file never reaches the reader.
    position: u64,
    reader_position: Option<u64>,
    failure: Option<io::Error>,
}

impl<R: Read + Seek> Source<R> {
    pub fn new(mut reader: R) -> Result<Self, Fault> {
        let length = reader.seek(SeekFrom::End(0)).map_err(Fault::Io)?;
        Ok(Self {
            reader,
            length,
            position: 0,
            reader_position: None,
            failure: None,
        })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// Runs `work`. If the reader failed meanwhile, that is the outcome, whatever `work` made of it.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Fault> {
        let outcome = work(self);
        self.failure.take().map(Fault::Io).map_or(Ok(outcome), Err)
    }

    /// Fewer than `count` only where the file ends.
    pub fn bytes_at(&mut self, offset: u64, count: usize) -> Result<Vec<u8>, Fault> {
        self.position = offset;
        let mut bytes = Vec::with_capacity(count);
        self.attempt(|source| source.take(count as u64).read_to_end(&mut bytes))?
            .map_err(Fault::Io)?;
        Ok(bytes)
    }

    fn read_within_file(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.reader_position.take() != Some(self.position) {
            self.reader.seek(SeekFrom::Start(self.position))?;
        }
        let count = self.reader.read(buffer)?;
        if count == 0 {
            let message = "it ended before its stated length";
            return Err(io::Error::new(ErrorKind::UnexpectedEof, message));
        }
        self.position += count as u64;
        self.reader_position = Some(self.position);
        Ok(count)
    }
}

impl<R: Read + Seek> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() || self.position >= self.length {
            return Ok(0);
        }
        while self.failure.is_none() {
            match self.read_within_file(buffer) {
                Ok(count) => return Ok(count),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.failure = Some(error),
            }
        }
        Err(ErrorKind::Other.into())
    }
}

impl<R> Seek for Source<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
