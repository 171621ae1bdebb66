//! Splits a stream into records: a little-endian `u32`, then that many bytes.
//!
//! A record is passed on in pieces as it comes, so its length never decides what is allocated.

use super::Garbled;
use crate::capture::limits::MAX_RECORD_BYTES;

const LENGTH_BYTES: usize = size_of::<u32>();

pub struct Piece<'a> {
    pub bytes: &'a [u8],
    pub record_length: usize,
    pub is_last: bool,
}

#[derive(Default)]
pub struct Records {
    length: Head<LENGTH_BYTES>,
    /// How much of the current record has been passed on.
    taken: usize,
    start: u64,
}

impl Records {
    pub fn feed<E: From<Garbled>>(
        &mut self,
        mut bytes: &[u8],
        mut take: impl FnMut(Piece) -> Result<(), E>,
    ) -> Result<(), E> {
        while !bytes.is_empty() {
            self.length.fill(&mut bytes);
            let record_length = match self.length.bytes().try_into().map(u32::from_le_bytes) {
                Ok(length @ ..=MAX_RECORD_BYTES) => length as usize,
                Ok(_) => return Err(Garbled.into()),
                Err(_) => break,
            };
            let (piece, rest) = bytes.split_at(bytes.len().min(record_length - self.taken));
            bytes = rest;
            self.taken += piece.len();
            let is_last = self.taken == record_length;
            take(Piece {
                bytes: piece,
                record_length,
                is_last,
            })?;
            if is_last {
                *self = Self {
                    start: self.start + (LENGTH_BYTES + record_length) as u64,
                    ..Self::default()
                };
            }
        }
        Ok(())
    }

    /// Where the current record starts.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// How much has come of a record that has not ended.
    pub fn unfinished_bytes(&self) -> Option<u64> {
        let bytes = self.length.bytes().len() + self.taken;
        (bytes > 0).then_some(bytes as u64)
    }
}

/// The first `N` bytes of something that comes in pieces.
#[derive(Clone, Copy)]
pub struct Head<const N: usize> {
    bytes: [u8; N],
    filled: usize,
}

impl<const N: usize> Default for Head<N> {
    fn default() -> Self {
        Self {
            bytes: [0; N],
            filled: 0,
        }
    }
}

impl<const N: usize> Head<N> {
    /// Takes what it has room for from the front of `piece`.
    pub fn fill(&mut self, piece: &mut &[u8]) {
        let (taken, rest) = piece.split_at(piece.len().min(N - self.filled));
        self.bytes[self.filled..][..taken.len()].copy_from_slice(taken);
        self.filled += taken.len();
        *piece = rest;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.filled]
    }

    pub fn is_full(&self) -> bool {
        self.filled == N
    }
}
