//! Counts the records of Arm's timeline layer: `TimelineRecord` in libGPULayers' `timeline.proto`.
//!
//! A record has one field set, whose number says what it is. So only its first bytes are kept.

use prost::encoding::{WireType, decode_key, decode_varint};

use super::{
    Garbled,
    records::{Head, Piece, Records},
};
use crate::capture::Layer;

const FRAME_FIELD: u32 = 3;
const DATA_GRAPH_DISPATCH_FIELD: u32 = 13;
/// A field's key and length take up to five bytes each.
const HEAD_BYTES: usize = 10;

#[derive(Default)]
pub struct LayerStream {
    records: Records,
    head: Head<HEAD_BYTES>,
    counts: Layer,
}

impl LayerStream {
    /// Once the stream is garbled, the rest is passed over.
    pub fn feed(&mut self, bytes: &[u8]) {
        if self.counts.is_damaged {
            return;
        }
        let fed = self.records.feed(
            bytes,
            |Piece {
                 mut bytes,
                 record_length,
                 is_last,
             }| {
                self.head.fill(&mut bytes);
                if is_last && record_length > 0 {
                    match field_of(std::mem::take(&mut self.head).bytes(), record_length)
                        .ok_or(Garbled)?
                    {
                        FRAME_FIELD => self.counts.frames += 1,
                        DATA_GRAPH_DISPATCH_FIELD => self.counts.graph_dispatches += 1,
                        _ => {}
                    }
                }
                Ok(())
            },
        );
        self.counts.is_damaged = fed == Err(Garbled);
    }

    pub fn add_to(&self, all: &mut Layer) {
        all.frames += self.counts.frames;
        all.graph_dispatches += self.counts.graph_dispatches;
        all.is_damaged |= self.counts.is_damaged;
    }
}

/// `None` unless the record opens with a message that fits inside it.
fn field_of(head: &[u8], record_length: usize) -> Option<u32> {
    let mut rest = head;
    let (field, wire_type) = decode_key(&mut rest).ok()?;
    let length = decode_varint(&mut rest).ok()?;
    let room = record_length - (head.len() - rest.len());
    (wire_type == WireType::LengthDelimited && length <= room as u64).then_some(field)
}
